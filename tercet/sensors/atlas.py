"""The atlas: a folder of templates (`NAME.png`) and taught fonts (`NAME.font.json`)."""

from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from tercet.core.errors import TercetError, did_you_mean
from tercet.core.files import find_ignoring_case, read_bytes
from tercet.core.images import MAX_FILE_BYTES, decode_image
from tercet.perception.font import Font, load_font
from tercet.sensors.templates import Template

TEMPLATE_SUFFIX = ".png"
FONT_SUFFIX = ".font.json"


class Atlas:
    """Reads each file once, when it is first named. `files` holds all that was read, for a recording."""

    def __init__(self, folder: Path | None = None, files: Mapping[str, bytes] | None = None) -> None:
        self.folder = folder
        self.files = dict(files or {})
        self._templates: dict[str, Template] = {}
        self._fonts: dict[str, Font] = {}

    def template(self, name: str) -> Template:
        if name not in self._templates:
            data, place = self._read("template", name, TEMPLATE_SUFFIX)
            self._templates[name] = Template(name, decode_image(data, place))
        return self._templates[name]

    def font(self, name: str) -> Font:
        if name not in self._fonts:
            self._fonts[name] = load_font(name, self._read("font", name, FONT_SUFFIX)[0])
        return self._fonts[name]

    def _read(self, kind: str, name: str, suffix: str) -> tuple[bytes, str]:
        file = name if name.lower().endswith(suffix) else name + suffix
        parts = PurePosixPath(file.replace("\\", "/")).parts
        if ".." in parts or parts[0] == "/" or ":" in file or not file.isprintable() or len(file) > 200:
            raise TercetError(f"{name[:200]!r} is not the name of a {kind} inside the atlas folder")
        if file in self.files:
            return self.files[file], file
        if self.folder is None:
            raise TercetError(f"no {kind} {name!r}: there is no atlas; name the folder that holds {file}")
        path = find_ignoring_case(self.folder.joinpath(*parts))
        if not path.is_file():
            known = [entry.name.removesuffix(suffix) for entry in self.folder.glob(f"*{suffix}")]
            raise TercetError(f"no {kind} {name!r}: {path} does not exist{did_you_mean(name, known)}")
        self.files[file] = read_bytes(path, MAX_FILE_BYTES)
        return self.files[file], str(path)
