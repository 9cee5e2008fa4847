"""What the picker proposes, and what it does to the user's files."""

import codecs
import json
import os
import shutil
from contextlib import ExitStack

import cv2
import pytest

import tercet
from tercet.core.geometry import Rect
from tercet.picker.sensorfile import SensorFile
from tercet.picker.sources import open_source
from tercet.picker.workbench import Workbench
from tercet.sensors.user_functions import load_functions
from tests.commands import FIXTURES, in_process
from tests.picker.pictures import BAR, COUNTER, GREY_BAR, ICON, LABEL, LAMP, TANK, hud


def values(bench, expression):
    return [bench.look(index, 0, [expression])["values"][0].get("plain") for index in (0, 1)]


def by_rectangle(bench, rect):
    return [each for each in bench.propose(rect)["proposals"] if not each["located"]]


def proposal(bench, rect, kind):
    return next(each["expression"] for each in by_rectangle(bench, rect) if each["kind"] == kind)


def test_sensors_call_the_users_functions_and_show_no_secret(bench, tmp_path):
    (tmp_path / "own.py").write_text(
        "def lamps(frame):\n    return [(1, 2, 3, 4)] * (1 + (frame.sum() == FIRST))\n"
        f"def token():\n    return 'swordfish'\nFIRST = {hud('26', 0.75, lit=True)[..., :3].sum()}\n"
    )
    bench.project.path.write_text("lit = count(lamps())\nword = secret(token())\n")
    bench = Workbench(
        bench.source, bench.project.path, bench.project.atlas.folder, load_functions(tmp_path / "own.py")
    )
    assert values(bench, "lit") == [2, 1]
    seen = bench.look(0, 0, ["word", 'word == "swordfish"'])
    assert (seen["errors"], seen["values"][1]["plain"]) == ([], True)
    assert "swordfish" not in json.dumps([seen["sensors"], seen["values"]])


def files(bench):
    return {path: path.read_bytes() for path in bench.project.path.parent.parent.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("rect", "kind", "wanted"),
    [
        (COUNTER, "number", [26, 62]),
        (LABEL, "text", ["Game saved"] * 2),
        (BAR, "bar", [0.75, 0.3]),
        (TANK, "bar", [0.75, 0.3]),
        (GREY_BAR, "bar", [0.75, 0.3]),
        (LAMP, "colour", [1, 0]),
        (ICON, "template", [True, False]),
    ],
)
def test_the_first_proposal_reads_the_thing_on_both_pictures(bench, rect, kind, wanted):
    proposals = by_rectangle(bench, rect)
    assert {each["kind"] for each in proposals} >= {"number", "text", "colour", "bar", "template"}
    assert (proposals[0]["kind"], values(bench, proposals[0]["expression"])) == (kind, wanted)


@pytest.mark.parametrize("rect", [COUNTER, LAMP, ICON])
def test_what_has_no_name_is_proposed_only_by_its_rectangle(bench, rect):
    assert [each for each in bench.propose(rect)["proposals"] if each["located"]] == []


def test_rectangles_and_templates_are_saved_in_the_declared_size(bench):
    bench.project.path.write_text("size = [640, 360]\n")
    bench.look(0, 0, [])
    bench.project.save("lamp", proposal(bench, LAMP, "colour"), None)
    bench.project.save("coin", proposal(bench, ICON, "template"), None)
    assert "[48, 208, 44, 44]" in bench.project.path.read_text()
    assert bench.look(0, 0, [])["sensors"][1]["regions"] == [LAMP]
    assert tercet.Sensors(bench.project.path).read(hud("1", 1, lit=True)) == {"lamp": 1, "coin": True}


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_BE, "utf-16-be"), (b"", "cp1252")],
)
def test_a_save_changes_no_other_byte(bench, mark, encoding, ending):
    def content(*lines):
        return mark + ending.join(lines).encode(encoding)

    first, last = 'Tag  =  (contains("a # b", "#"))   # why: é = 1', "low = 3 # the end"
    bench.project.path.write_bytes(content(first, "", "# Größe", last))
    bench.project.save("tag", "1 < 2", '(contains("a # b", "#"))')
    bench.project.save("café", '"é"', None)
    assert bench.project.path.read_bytes() == content(
        "Tag  =  1 < 2   # why: é = 1", "", "# Größe", last, 'café = "é"', ""
    )
    assert tercet.Sensors(bench.project.path).read(hud("1", 1, lit=True)) == {
        "Tag": True,
        "low": 3,
        "café": "é",
    }


@pytest.mark.parametrize(
    ("name", "expression", "replacing", "message"),
    [
        ("a", "2", None, "now has `a = 1`"),
        ("a", "2", "0", "now has `a = 1`"),
        ("a", '"text"', "1", "sensors.txt:2:"),
        ("a", "b", "1", "cycle"),
        ("c", "1\nd = 2", None, "one line"),
        ("c", "", None, "ends too early"),
        ("c", '"日"', None, "save the file as UTF-8"),
        ("blank", 'template_present("cut 1")', None, "built in"),
        ("../c", 'template_present("cut 1")', None, "one word"),
    ],
)
def test_a_save_that_would_lose_or_break_something_writes_nothing(
    bench, name, expression, replacing, message
):
    bench.project.path.write_bytes(b"a = 1\nb = a + 1 # caf\xe9\n")
    bench.propose(ICON)
    before = files(bench)
    with pytest.raises(tercet.TercetError, match=message):
        bench.project.save(name, expression, replacing)
    assert files(bench) == before


def test_a_full_disk_leaves_the_files_as_they_were(bench, monkeypatch):
    bench.project.path.write_text("a = 1\n")
    expression, before, room = proposal(bench, ICON, "template"), files(bench), [None]

    def fsync(_):
        if not room:
            raise OSError(28, "No space left on device")
        room.pop()

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(tercet.TercetError, match=r"sensors\.txt: cannot be written"):
        bench.project.save("coin", expression, None)
    assert files(bench) == before


def test_a_link_and_permissions_are_respected(bench, tmp_path):
    real = tmp_path / "shared.txt"
    real.write_text("a = 1\n")
    real.chmod(0o640)
    bench.project.path.symlink_to(real)
    bench.project.save("b", "2", None)
    assert (bench.project.path.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "a = 1\nb = 2\n",
        0o640,
    )
    real.chmod(0o440)
    with pytest.raises(tercet.TercetError, match="read-only"):
        bench.project.save("c", "3", None)


def test_no_template_is_replaced_or_written_outside_the_atlas(bench):
    bench.cut("Coin", LAMP)
    before = files(bench)
    for name in ("coin", "../coin", str(bench.project.path.parent / "coin"), "a\\b", "nul", ""):
        with pytest.raises(tercet.TercetError):
            bench.cut(name, LAMP)
    assert files(bench) == before
    saved = bench.project.save("coin", proposal(bench, ICON, "template"), None)
    assert saved["expression"] == 'template_present("coin_2")'
    assert files(bench).items() > before.items()


def test_a_font_keeps_its_glyphs_and_a_wrong_lesson_can_be_taken_back(bench):
    bench.project.atlas.folder.mkdir()
    path = bench.project.atlas.folder / "hud.font.json"
    old = json.loads(shutil.copy(FIXTURES / "fonts" / path.name, path).read_text())["glyphs"]
    cut = bench.propose(COUNTER)["cut"]
    assert "b" in bench.teach("hud", [(cut, "2b")])["characters"]
    assert "b" not in bench.teach("hud", [(cut, "26")])["characters"]
    glyphs = json.loads(path.read_text())["glyphs"]
    assert (glyphs[:-2], [glyph["char"] for glyph in glyphs[-2:]]) == (old, ["2", "6"])


def test_it_follows_an_editor_through_a_broken_file(bench):
    bench.project.path.write_text("a = 1\nb = (\n")
    assert "sensors.txt:2:" in bench.look(0, 0, [])["errors"][0]
    bench.project.path.write_text("a = 1\nb = a + 1\n")
    seen = bench.look(0, 0, [])
    assert (seen["errors"], [each["value"] for each in seen["sensors"]]) == ([], ["1", "2"])
    assert [each.expression for each in SensorFile.read(bench.project.path).definitions()] == ["1", "a + 1"]


def test_a_recording_is_read_at_any_moment(tmp_path):
    path = FIXTURES / "recordings" / "version-1.tercet"
    with ExitStack() as stack:
        recording = stack.enter_context(tercet.open_recording(path))
        bench = Workbench(open_source(path, None, stack), tmp_path / "sensors.txt", tmp_path / "atlas")
        height, width = recording.frame_at(0).shape[:2]
        brightness = f"region_brightness({Rect(0, 0, width, height)})"
        seen = [
            bench.look(index, 0, [brightness])["values"][0]["plain"] for index in (0, bench.source.count - 1)
        ]
        wanted = [tercet.Sensors(f"b = {brightness}").read(recording.frame_at(at))["b"] for at in (0, 1e6)]
    assert seen == wanted and seen[0] != seen[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nothing.png"], "no such file"),
        (["plan.yaml"], "not an image"),
        (["shots", "--sensors", "plan.yaml"], "plan.yaml:1:"),
        (["shots", "--sensors", "shots/1.png"], "not a text file"),
        (["shots", "--atlas", "plan.yaml"], "not a folder"),
        (["shots", "--window", "galculator"], "--window is for the live screen"),
        (["shots", "--port", "70000"], "a port is from"),
        (["shots", "--functions", "nothing.py"], "no such file"),
    ],
)
def test_bad_input_ends_it_at_once(bench, tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "plan.yaml").write_text("steps: []\n")
    ran = in_process(capsys, "pick", *arguments, "--no-browser")
    assert (ran.status, message in ran.err) == (2, True), ran


@pytest.mark.parametrize(
    ("shown", "wanted"),
    [("26", [26]), ("1,000", [1000]), ("2.5", [2.5]), ("3.142", [3.142, 3142]), ("12.00", [12.0, 12])],
)
def test_a_number_is_proposed_in_each_way_that_it_can_be_meant(bench, tmp_path, shown, wanted):
    cv2.imwrite(tmp_path / "shots" / "2.png", hud(shown, 1, lit=True))
    bench.look(1, 0, [])
    proposals = by_rectangle(bench, COUNTER._replace(width=90))
    numbers = [each["expression"] for each in proposals if each["name"] == "number"]
    read = [each["plain"] for each in bench.look(1, 0, numbers)["values"]]
    assert list(map(repr, read)) == list(map(repr, wanted))


def test_a_cut_is_of_the_picture_that_the_page_shows(bench):
    stamp = bench.look(0, 0, [])["stamp"]
    bench.look(1, stamp, [])
    (path,) = bench.cut("score", COUNTER, stamp)["wrote"]
    assert (cv2.imread(path) == hud("26", 0.75, lit=True)[COUNTER.slices]).all()


def test_a_rename_changes_only_what_names_the_sensor(bench):
    lit = f"region_fraction({LAMP}, value>0.5) > value  # value"
    bench.project.path.write_bytes(
        f"\ufeffvalue = 0.5\r\nVALUE = 2\r\nlit = {lit}\r\nb = VALUE + Value".encode()
    )
    bench.project.rename("value", "0.5", "limit", "0.5")
    lit = lit.replace("> value", "> limit")
    assert (
        bench.project.path.read_bytes().decode()
        == f"\ufefflimit = 0.5\r\nVALUE = 2\r\nlit = {lit}\r\nb = VALUE + limit"
    )


@pytest.mark.parametrize(
    ("verb", "arguments", "message"),
    [
        ("rename", ("a", "1", "B", "1"), "has a sensor b already"),
        ("rename", ("a", "1", "blank", "1"), "built in"),
        ("rename", ("a", "1", "not", "1"), "sensors.txt:1:"),
        ("rename", ("a", "0", "c", "1"), "now has `a = 1`"),
        ("delete", ("a", "0"), "now has `a = 1`"),
        ("delete", ("gone", "0"), "no sensor gone"),
        ("save", ("c", "bad + 1", None), "bad has an error, on line 4"),
        ("rename_file", ("template", "coin", "LAMP"), "exists"),
        ("rename_file", ("template", "coin", "../coin"), "a name in the atlas"),
        ("delete_file", ("template", "../../shots/1"), "has no"),
        ("delete_file", ("template", "coin"), "used by rich"),
    ],
)
def test_a_change_that_would_lose_or_break_something_is_refused(bench, verb, arguments, message):
    bench.cut("coin", ICON)
    bench.cut("lamp", LAMP)
    bench.project.path.write_text('a = 1\nb = a\nrich = template_present(name="Coin.png")\nbad = (\n')
    before = files(bench)
    with pytest.raises(tercet.TercetError, match=message):
        getattr(bench.project, verb)(*arguments)
    assert files(bench) == before


def test_it_starts_on_a_file_with_a_bad_line_and_deletes_the_second_of_a_name(bench):
    bench.project.path.write_text("a = 1\na = 2\nb = a + 1\n")
    bench = Workbench(bench.source, bench.project.path, bench.project.atlas.folder)
    assert [each.get("value") for each in bench.look(0, 0, [])["sensors"]] == ["1", None, "2"]
    bench.project.delete("a", "2")
    assert bench.project.path.read_text() == "a = 1\nb = a + 1\n"
