"""What goes into the report's file, what it costs, and the labels that come out of it."""

import json
import re
import shutil
import sqlite3
from contextlib import closing

import pytest

import tercet
from tercet.report.page import SizeLimits, build_page
from tercet.review import Review
from tests.commands import FIXTURES, in_process

LABELS, RECORDING = FIXTURES / "labels" / "version-1.json", FIXTURES / "recordings" / "version-1.tercet"


def data_of(html):
    return json.loads(re.search(rb'id="data">(.*?)</script>', html)[1])


def test_ten_thousand_verdicts_are_all_counted_and_keep_to_the_room(runs):
    few = Review.of([runs])
    many = Review(few.runs, tuple(type(case)(case.run, case.entry) for case in few.cases * 1000))
    limits = SizeLimits(whole=700_000, rows=600_000, frames=40_000)
    page = build_page([("many", many)], sample=50, limits=limits)
    data, bare = data_of(page.html), len(build_page([], [], sample=0).html)
    assert data["sets"][0]["outcomes"] == {"confirmed": 4000, "refuted": 5000, "undetermined": 1000}
    assert limits.rows < len(page.html) - bare < limits.whole
    assert 0 < page.filmed < 200 < page.listed < page.verdicts
    assert "confirmed" not in {row["outcome"] for row in data["rows"]}
    filmed = {row.get("cause") or row["reason"] for row in data["rows"] if "film" in row}
    assert filmed == {"action", "grounding", "blank"}
    assert data["sample"] and all(data["rows"][index]["film"]["frames"] for index in data["sample"])
    assert SizeLimits().whole + bare < 30_000_000


def test_a_run_with_little_room_is_still_spanned(runs):
    review = Review.of([runs / "monday.tercet"])
    (whole,) = data_of(build_page([("", review)], sample=0).html)["reels"]
    (thin,) = data_of(build_page([("", review)], sample=0, limits=SizeLimits(frames=1200)).html)["reels"]
    assert thin["every"] > 4 * whole["every"]
    assert thin["frames"][0]["at"] == 0 and thin["frames"][-1]["at"] >= whole["frames"][-1]["at"]


def test_damaged_frames_do_not_hide_the_verdicts(runs, tmp_path):
    path = shutil.copy(runs / "monday.tercet", tmp_path)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE frames SET data = x'00'")
    data = data_of(build_page([("", Review.of([path]))], sample=5).html)
    assert ["damaged" in row["film"]["damage"] for row in data["rows"]] == [True] * 5
    assert "damaged" in data["reels"][0]["damage"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("missing", None, "no such file or folder"),
        ("run.tercet", "text", "not a Tercet recording"),
        ("result.json", "{", "not a battery's result"),
        ("result.json", '{"format": "tercet-battery-result", "version": 1}', "damaged at runs"),
    ],
)
def test_bad_input_leaves_the_last_report(tmp_path, capsys, name, content, message):
    if content is not None:
        (tmp_path / name).write_text(content)
    (tmp_path / "report.html").write_text("the last one")
    ran = in_process(capsys, "report", tmp_path / name, "-o", tmp_path / "report.html")
    assert (ran.status, message in ran.err, name in ran.err) == (2, True, True), ran
    assert (tmp_path / "report.html").read_text() == "the last one"


def test_a_recording_is_never_taken_for_the_output(runs, capsys):
    assert in_process(capsys, "report", runs, "-o", runs / "monday.tercet").status == 2


def test_the_version_1_labels_follow_a_renamed_recording(tmp_path, capsys):
    moved = shutil.copy(RECORDING, tmp_path / "moved.tercet")
    (line,) = in_process(capsys, "blame", moved, "--labels", LABELS, "--json").lines
    assert line["agreement"] == {"action": {"agreed": 1, "labelled": 2}}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:-9], "not JSON"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "up to version 1"),
        (lambda text: re.sub(r'"cause": "\w+"', '"cause": "gamme"', text), "did you mean 'game'"),
        (lambda text: text.replace('"id": "', '"id": "0'), "none of its labels is about these recordings"),
    ],
)
def test_bad_labels_are_refused(tmp_path, capsys, change, message):
    (tmp_path / "labels.json").write_text(change(LABELS.read_text()))
    ran = in_process(capsys, "blame", RECORDING, "--labels", tmp_path / "labels.json")
    assert (ran.status, message in ran.err) == (2, True), ran


def test_the_demo_leaves_its_report_beside_its_recording(tmp_path, capsys):
    ran = in_process(capsys, "demo", "--record", tmp_path)
    (report,) = tmp_path.glob("*.html")
    assert str(report) in ran.out and str(report.with_suffix(".tercet")) in ran.out
    (missed,) = (row for row in data_of(report.read_bytes())["rows"] if row.get("cause") == "grounding")
    assert missed["rungs"]


def test_a_click_beside_its_target_shows_both(tmp_path, capsys):
    with tercet.attach(world="desk", record=tmp_path / "run.tercet") as runtime:
        runtime.pursue(tercet.Subgoal(do=tercet.click(text="More", at=(162, 195)), expect="count == 11"))
    in_process(capsys, "report", tmp_path / "run.tercet", "-o", tmp_path / "report.html")
    missed, _ = data_of((tmp_path / "report.html").read_bytes())["rows"]
    assert missed["target"][1] + missed["target"][3] < missed["points"][0][1]
