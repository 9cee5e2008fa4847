"""The doctor in environments shared with opencv-python or Airtest, laid out as pip leaves them.

`scripts/test-install` makes the real ones.
"""

import subprocess
import sys

import pytest

import tercet.cli.doctor  # noqa: F401, since the tests hide its libraries
from tercet.doctor.packages import packages
from tests.commands import in_process

NEEDS = ["mss>=10.2", "numpy>=2.0", "opencv-python-headless>=4.10.0.84", "pyobjc>=10; sys_platform == 'none'"]
TERCET = {"tercet": "0.1.0", "mss": "10.2.0", "numpy": "2.4.6", "opencv_python_headless": "5.1.0.95"}
AIRTEST = {"airtest": "1.4.3", "opencv_contrib_python": "4.6.0.66"}
REQUIRES = {
    "tercet": [*NEEDS, "numpy>=9; extra == 'gpu'"],
    "rapidocr": ["numpy>=1.19.5,<3"],
    "airtest": ["mss==6.1.0", "numpy<2.0", "six<=1.16.0", "pytz>dev"],
}


@pytest.fixture
def environment(tmp_path):
    def check(versions, build=("5.1.0.95", False, True), run=packages):
        for name, version in versions.items():
            lines = [f"Name: {name}", f"Version: {version}"]
            lines += [f"Requires-Dist: {each}" for each in REQUIRES.get(name, [])]
            (tmp_path / f"{name}-{version}.dist-info").mkdir()
            (tmp_path / f"{name}-{version}.dist-info" / "METADATA").write_text("\n".join(lines))
        if build:
            (tmp_path / "cv2").mkdir()
            text = 'opencv_version = "{}"\ncontrib = {}\nheadless = {}\nci_build = True'.format(*build)
            (tmp_path / "cv2" / "version.py").write_text(text)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(sys, "path", [str(tmp_path), *(p for p in sys.path if "site-packages" not in p)])
            return run()

    return check


def test_tercet_alone_is_sound(environment):
    assert environment(TERCET).status == "ok"


def test_the_users_opencv_is_sound_if_its_files_are_the_ones_on_disk(environment):
    assert environment(TERCET | {"opencv_python": "5.1.0.95"}, ("5.1.0.95", False, False)).status == "ok"


def test_an_overwritten_opencv_is_named_with_the_command_that_brings_it_back(environment):
    result = environment(TERCET | {"opencv_python": "4.8.0.76"})
    assert result.status == "warning" and "lost cv2.imshow" in result.found
    assert result.fix.endswith("pip install --force-reinstall --no-deps opencv-python==5.1.0.95")


def test_uninstalling_one_opencv_takes_the_other_away(environment):
    result = environment(TERCET, build=None)
    assert result.status == "problem" and result.fix.endswith("opencv-python-headless==5.1.0.95")


def test_an_old_library_that_nothing_pins_is_to_be_upgraded(environment):
    result = environment(TERCET | {"numpy": "1.26.4", "rapidocr": "3.10.0"})
    assert (result.status, result.fix) == ("problem", 'pip install "numpy>=2.0"')


def test_tercet_installed_after_airtest_has_broken_airtest(environment):
    result = environment(TERCET | AIRTEST | {"six": "1.17.0"})
    assert result.status == "warning" and "environment of its own" in result.fix and "six" not in result.found
    assert "airtest needs mss==6.1.0, and 10.2.0 is installed" in result.found


def test_airtest_installed_after_tercet_stops_the_doctor_before_it_imports_them(environment, capsys):
    versions = TERCET | AIRTEST | {"mss": "6.1.0", "numpy": "1.26.4"}
    ran = environment(versions, ("4.6.0.66", True, False), lambda: in_process(capsys, "doctor", "--json"))
    (line,) = ran.lines
    assert (ran.status, line["status"]) == (2, "problem") and "environment of its own" in line["fix"]
    assert "tercet needs mss>=10.2, and 6.1.0 is installed for airtest" in line["found"]
    assert "opencv-contrib-python 4.6.0.66, which is too old" in line["found"]


def test_the_check_needs_none_of_the_libraries_that_it_checks():
    script = "import sys, tercet.cli.doctor; sys.exit(len({'cv2', 'mss', 'numpy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
