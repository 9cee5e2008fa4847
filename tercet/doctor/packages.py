"""Whether other packages in this environment have displaced Tercet's libraries, or Tercet theirs.

It imports none of those libraries, since the check is for environments in which they fail to import.
"""

import re
from collections.abc import Iterator, Mapping
from importlib import metadata
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from tercet.desktop.check_results import Result

OURS = "opencv-python-headless"
# All four install the same files, so the one that was installed last is the one that is imported.
OPENCV = (OURS, "opencv-python", "opencv-contrib-python", "opencv-contrib-python-headless")
APART = "install Tercet in a virtual environment of its own"

Installed = Mapping[str, metadata.Distribution]


def packages() -> Result:
    """The worst finding, with all the others after it."""
    installed: dict[str, metadata.Distribution] = {}
    for each in metadata.distributions():  # in the order of the import path
        installed.setdefault(canonicalize_name((each.metadata.get_all("Name") or [""])[0]), each)
    needs = list(_requirements(installed["tercet"])) if "tercet" in installed else []
    findings = [*_pins(installed, needs), *_opencv(installed, needs)]
    if not findings:
        return Result("ok", "no other package conflicts with Tercet's")
    findings.sort(key=lambda finding: finding.status != "problem")
    return Result(findings[0].status, "; ".join(each.found for each in findings), findings[0].fix)


def _pins(installed: Installed, needs: list[Requirement]) -> Iterator[Result]:
    shared = {canonicalize_name(each.name) for each in needs}
    others = {
        name: [each for each in _requirements(package) if canonicalize_name(each.name) in shared]
        for name, package in installed.items()
    }
    for name, wanted in others.items():
        for each in wanted:
            library = canonicalize_name(each.name)
            if library not in installed or _allows(each, installed[library].version):
                continue
            found = f"{name} needs {each.name}{each.specifier}, and {installed[library].version} is installed"
            if name != "tercet":
                yield Result("warning", found, f"{APART}, and install {name} again here")
                continue
            lowest = [bound.version for bound in each.specifier if bound.operator == ">="]
            pinning = [
                other
                for other, theirs in others.items()
                for pin in theirs
                if canonicalize_name(pin.name) == library and _allows(pin, installed[library].version)
                if not all(_allows(pin, version) for version in lowest)
            ]
            if pinning:
                yield Result("problem", f"{found} for {pinning[0]}", APART)
            else:
                yield Result("problem", found, f'pip install "{each.name}{each.specifier}"')


def _opencv(installed: Installed, needs: list[Requirement]) -> Iterator[Result]:
    if OURS not in installed:
        return
    try:
        text = Path(str(installed[OURS].locate_file("cv2/version.py"))).read_text()
    except OSError:
        found = "OpenCV's files are gone, as happens when one of two OpenCV packages is uninstalled"
        yield Result("problem", found, _reinstall(OURS, installed[OURS].version))
        return
    build = dict(re.findall(r"""^(\w+) = ["']?([\w.]+)""", text, re.MULTILINE))
    contrib, headless = (build.get(flag) == "True" for flag in ("contrib", "headless"))
    loaded = f"opencv{'-contrib' * contrib}-python{'-headless' * headless}"
    version = build.get("opencv_version", installed[OURS].version)
    theirs = [name for name in OPENCV[1:] if name in installed]
    if loaded != OURS and not all(_allows(each, version) for each in needs if each.name == OURS):
        found = f"{loaded} {version}, which is too old for Tercet, has overwritten {OURS}"
        yield Result("problem", found, f"{APART}, or {_reinstall(loaded, installed[OURS].version)}")
    elif loaded == OURS and theirs:
        lost = "its extra modules" if "contrib" in theirs[0] else "cv2.imshow"
        found = f"{OURS} has overwritten {theirs[0]}, so other programs here have lost {lost}"
        yield Result("warning", found, _reinstall(theirs[0], version))


def _requirements(package: metadata.Distribution) -> Iterator[Requirement]:
    """Those that apply here, without extras."""
    for line in package.requires or ():
        try:
            requirement = Requirement(line)
        except InvalidRequirement:  # old packages have some
            continue
        if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
            yield requirement


def _allows(requirement: Requirement, version: str) -> bool:
    return requirement.specifier.contains(version, prereleases=True)


def _reinstall(name: str, version: str) -> str:
    return f"run: pip install --force-reinstall --no-deps {name}=={version}"
