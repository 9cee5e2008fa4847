"""The manual's examples run, and its links lead somewhere."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tercet
from tercet.cli.arguments import build_parser
from tests.commands import FIXTURES, in_process
from tests.commands import tercet as command

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
ELSEWHERE = r'"galculator"|def test_|def frames'  # these examples have tests of their own


def blocks(language, *pages):
    texts = [(ROOT / page).read_text() for page in pages]
    return [block for text in texts for block in re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)]


@pytest.mark.parametrize(
    "code",
    [code for code in blocks("python", *PAGES) if not re.search(ELSEWHERE, code)],
    ids=lambda code: code[-30:],
)
def test_python_examples(code, tmp_path, monkeypatch):
    (tmp_path / "example.py").write_text(code)
    monkeypatch.chdir(tmp_path)
    shutil.copytree(FIXTURES / "recordings", tmp_path / "runs")
    names = runpy.run_path("example.py")
    assert "tercet" in names or {"open_world", "open_gymnasium", "check_world"} & names.keys()


@pytest.mark.live
@pytest.mark.parametrize("page", ["README.md", "docs/from-pyautogui.md", "docs/recordings.md"])
def test_python_examples_on_galculator(page, galculator, tmp_path):
    (code,) = [code for code in blocks("python", page) if "galculator" in code]
    subprocess.run([sys.executable, "-c", code], check=True, cwd=tmp_path)
    assert galculator.display() == "7"


def test_the_pytest_example(tmp_path):
    (code,) = [code for code in blocks("python", *PAGES) if "def test_" in code]
    (tmp_path / "test_example.py").write_text(code)
    shutil.copytree(ROOT / "examples" / "recordings", tmp_path / "recordings")
    ran = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True, text=True)
    assert "1 passed" in ran.stdout


@pytest.mark.live
def test_the_live_plan(galculator, tmp_path):
    (tmp_path / "plan.yaml").write_text(blocks("yaml", "docs/live.md")[0])
    assert command("run", tmp_path / "plan.yaml", "--dry-run").status == 0
    assert (command("run", tmp_path / "plan.yaml").status, galculator.display()) == (0, "7")


@pytest.mark.parametrize("page", ["architecture.md", "causes.md"])
def test_the_source_files_that_a_page_names_exist(page):
    names = re.findall(r"`([\w/]+\.py)`", (ROOT / "docs" / page).read_text())
    assert names
    assert [
        name for name in names if not ((ROOT / name).exists() or any(ROOT.glob(f"tercet/**/{name}")))
    ] == []


def test_every_command_line_parses():
    lines = [line for block in blocks("sh", *PAGES) for line in re.split(r"\n|&&", block.replace("\\\n", ""))]
    model = "--model m --model-url http://127.0.0.1:8080/v1"
    commands = [shlex.split(line.replace("$MODEL", model), comments=True) for line in lines]
    parsed = [build_parser().parse_args(words[1:]) for words in commands if words[:1] == ["tercet"]]
    assert len(parsed) > 20


def test_the_plan_example(tmp_path, capsys):
    (tmp_path / "plan.yaml").write_text(blocks("yaml", "docs/plans.md")[0])
    assert in_process(capsys, "run", tmp_path / "plan.yaml", "--json").verdicts == ["confirmed"] * 2


def test_the_sensor_examples():
    assert tercet.Sensors(blocks("text", "docs/locators.md")[1]).why_undefined() == {}
    sensors, error = blocks("text", "docs/sensors.md")
    assert tercet.Sensors(sensors).why_undefined() == {}
    with pytest.raises(tercet.TercetError) as caught:
        tercet.Sensors("ammo = 1\nlow = amo < 3")
    assert str(caught.value) == error.replace("hud.txt", "<sensors>").rstrip()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


def test_the_rows_example(tmp_path, capsys):
    (tmp_path / "plan.yaml").write_text(blocks("yaml", "docs/rows.md")[0])
    (tmp_path / "people.csv").write_text("First Name\nAnn\nBob\n")
    ran = in_process(capsys, "run", tmp_path / "plan.yaml", "--each", tmp_path / "people.csv", "--json")
    assert (ran.status, ran.verdicts, ran.err) == (0, ["confirmed"] * 6, "")
