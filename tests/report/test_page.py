"""The review page, used in a browser as a person would use it."""

import csv
import io
import json
import shutil

import pytest
from PIL import Image
from playwright.sync_api import expect

import tercet
from tercet.bench.forms import Hypothesis
from tercet.bench.hypotheses import decide
from tests.commands import FIXTURES, in_process
from tests.report.browser import fits_the_width
from tests.report.runs import (
    DRAWN,
    MARKUP,
    record,
    record_late,
    record_locators,
    record_markup,
    record_messages,
)

BATTERY = FIXTURES / "batteries" / "result-version-1.json"


@pytest.fixture
def report(page, tmp_path, capsys):
    def report(*arguments, view=""):
        ran = in_process(capsys, "report", *arguments, "-o", tmp_path / "report.html")
        assert ran.status == 0, ran
        page.goto((tmp_path / "report.html").as_uri() + (view and f"#view={view}"))

    return report


def level_shown(element):
    """How far the panel's blue bar reaches, in the pixels that the browser drew."""
    picture = Image.open(io.BytesIO(element.screenshot())).convert("RGB")
    scale = min(picture.width / 160, picture.height / 80)
    row = [picture.getpixel((x, round(picture.height / 2 + 15 * scale))) for x in range(picture.width)]
    return pytest.approx(sum(blue - red > 80 for red, _, blue in row) / scale, abs=3)


def downloaded(page, act):
    with page.expect_download() as download:
        act()
    return download.value.path()


def test_from_a_bar_to_a_failure_to_its_frames(page, report, runs):
    report(runs)
    expect(page.locator("a.bar .amount")).to_have_text(["2", "3", "1"])
    expect(page.locator(".figure .large")).to_have_text(["40%", "50%", "10%"])
    page.get_by_role("link", name="action: 3").click()
    expect(page.locator(".listing summary")).to_have_count(1)
    expect(page.locator(".listing .member")).to_have_count(3)
    expect(page.locator(".detail")).to_contain_text("level: 70 → 50")
    before, after = page.locator(".pair .frame").all()
    assert after.locator(".mark-change").count() == 1
    expect(after.locator(".name-tag")).to_have_text("level")
    page.keyboard.press("m")
    assert (level_shown(before), level_shown(after)) == (70, 50)
    expect(page.locator(".lane-name code")).to_have_text("50")
    page.locator(".cell").first.click()
    assert level_shown(after) == 70
    expect(page.locator(".lane-name code")).to_have_text("70")
    expect(page.locator(".marker")).to_contain_text(["action", "decided at 1."])


def test_it_works_by_keyboard_and_on_a_narrow_dark_screen(page, report, runs):
    page.set_viewport_size({"width": 375, "height": 700})
    page.emulate_media(color_scheme="dark")
    report(runs, BATTERY)
    for _ in range(6):  # the five tabs, then the first bar
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".detail h2")).to_have_text("miss the panel")
    page.keyboard.press("j")
    expect(page.locator(".detail")).to_contain_text("tuesday.tercet · verdict 4")
    for tab in page.locator(".tab").all():
        tab.press("Enter")
        expect(tab).to_have_attribute("aria-current", "page")
        assert fits_the_width(page), tab.inner_text()


def test_labels_go_from_the_page_to_tercet_blame(page, report, runs, capsys):
    report(runs, view="check")
    disagreed = False
    for number in range(1, 6):
        question = page.locator(".question [role=status]")
        expect(question).to_contain_text(f"{number} of 5")
        wrong = "action?" in question.inner_text() and not disagreed
        page.keyboard.press("6" if wrong else "a")
        disagreed |= wrong
    page.reload()
    expect(page.locator("tbody tr")).to_have_text(["grounding22100%", "action3267%1 game"])
    labels = downloaded(page, lambda: page.keyboard.press("s"))
    (line,) = in_process(capsys, "blame", runs, "--labels", labels, "--json").lines
    assert line["agreement"] == {
        "grounding": {"agreed": 2, "labelled": 2},
        "action": {"agreed": 2, "labelled": 3},
    }


def test_markup_and_formulas_stay_text(page, report, tmp_path):
    record_markup(tmp_path / "<i>runs" / "<i>run.tercet")
    result = json.loads(BATTERY.read_text())
    result["battery"] = result["arms"][0]["arm"] = result["hypotheses"][0]["statement"] = MARKUP
    (tmp_path / "result.json").write_text(json.dumps(result))
    report(tmp_path / "<i>runs", tmp_path / "result.json", view="verdicts")
    for text in (f"step {MARKUP}", f"title {MARKUP}", f"'{DRAWN}'"):
        expect(page.locator(".detail")).to_contain_text(text)
    table = downloaded(page, page.get_by_text("Save as CSV").click).read_text("utf-8-sig")
    assert [row["step"] for row in csv.DictReader(io.StringIO(table))] == [
        f"step {MARKUP}",
        '\'=HYPERLINK("x")',
    ]
    for tab in page.locator(".tab").all():
        tab.click()
        expect(tab).to_have_attribute("aria-current", "page")
        assert page.locator("i, img[src=x], b:text-is('bold')").count() == 0
    expect(page.locator("h2").first).to_have_text(f"Battery {MARKUP}")


def test_what_locators_found_is_outlined_on_the_frame_where_it_was_found(page, report, tmp_path):
    record_locators(tmp_path / "run.tercet")
    report(tmp_path / "run.tercet", view="verdicts")
    before, after = page.locator(".pair .frame").all()
    expect(before.locator(".target .name-tag")).to_have_text("'Send'")
    expect(after.locator(".name-tag")).to_have_text([f"2 × '{DRAWN}'"])
    middle = "rects => rects.map(rect => rect.y.baseVal.value + rect.height.baseVal.value / 2)"
    assert before.locator(".mark-target .halo").evaluate_all(middle) == pytest.approx([27], abs=5)
    assert after.locator(".mark-match .halo").evaluate_all(middle) == pytest.approx([53, 123], abs=5)
    assert (
        before.locator(".mark-match, .mark-region").count() == page.locator("b:text-is('bold')").count() == 0
    )


def test_runs_play_side_by_side_over_their_whole_length(page, report, runs):
    report(runs, view="runs")
    monday, tuesday = page.locator(".tiles").all()
    assert (level_shown(monday), level_shown(tuesday)) == (60, 60)
    page.keyboard.press("j")
    expect(page.locator(".screens > figure").first).to_contain_text("✕ actionthe wrong key")
    page.get_by_role("button", name="64×").click()
    page.keyboard.press("p")
    expect(page.get_by_label("Time")).to_have_value(page.get_by_label("Time").get_attribute("max"))
    assert (level_shown(monday), level_shown(tuesday)) == (40, 0)
    page.get_by_role("link", name="in the dark").click()
    expect(page.locator(".finding")).to_contain_text("blank")


def test_two_sets_stand_side_by_side(page, report, runs, tmp_path):
    record(tmp_path / "mended" / "run.tercet", "xxxx")
    report(runs, "--compare", tmp_path / "mended")
    expect(page.locator(".tile").first.locator(".large")).to_have_text(["40%", "100%"])
    expect(page.locator(".tile .change").first).to_have_text("▲ +60.0")
    page.locator(".tile").first.locator(".figure").last.click()
    expect(page.locator(".list [role=status]")).to_have_text("4 verdicts, 4 with frames")


def test_a_battery_shows_its_hypotheses_arms_and_classes(page, report):
    report(BATTERY.parent)
    expect(page.locator(".tab")).to_have_text(["Batteries"])
    expect(page.locator(".hypotheses .badge")).to_have_text(["≈ mixed", "✓ held"])
    expect(page.locator(".hypotheses li").first).to_contain_text("100% against 50%")
    expect(page.locator(".arms .mix").last).to_have_accessible_name("3 real, 0 claimed, 3 handed off")
    page.get_by_text("Show the cases").click()
    expect(page.locator(".arms tbody tr")).to_have_count(6)
    expect(page.locator(".matrix tbody").first).to_contain_text("✓ 6")


def test_failures_are_grouped_by_their_message_and_list_their_changes(page, report, tmp_path):
    record_messages(tmp_path / "run.tercet")
    report(tmp_path / "run.tercet")
    page.get_by_role("button", name="message").click()
    messages = ["A name is required", "Error: the server refused", "(none)"]
    expect(page.locator("tbody td:first-child")).to_have_text(messages)
    page.get_by_role("link", name=messages[0]).click()
    expect(page.locator(".listing .member")).to_have_count(2)
    expect(page.locator(".listing .message")).to_have_text([f"“{messages[0]}”"])
    expect(page.locator(".detail .changed").first).to_contain_text(f"'{messages[0]}' appeared")


def test_labels_outlast_another_path_a_second_tab_and_a_double_click(page, report, runs, tmp_path):
    report(runs, view="check")
    question, other = page.locator(".question [role=status]"), page.context.new_page()
    other.goto(page.url)
    page.get_by_role("button", name="Agree").dblclick()
    expect(question).to_contain_text("2 of 5")
    expect(other.locator(".dot").first).to_have_text("✓")
    other.locator(".dot").last.click()
    other.keyboard.press("0")
    expect(page.locator(".dot")).to_have_text(["✓", "·", "·", "·", "≠"])
    saved = shutil.copy(downloaded(page, lambda: page.keyboard.press("s")), tmp_path / "labels.json")

    report(shutil.copytree(runs, tmp_path / "elsewhere"), view="check")
    page.reload()
    expect(page.locator(".dot")).to_have_text(["✓", "·", "·", "·", "≠"])
    page.get_by_role("button", name="Clear").click()
    page.get_by_role("button", name="Yes, clear them").click()
    page.reload()
    expect(page.locator(".dot")).to_have_text(["·"] * 5)
    page.locator("input[type=file]").set_input_files(tmp_path / "report.html")
    expect(page.get_by_role("alert")).to_have_text("That is not a file of labels.")
    page.locator("input[type=file]").set_input_files(saved)
    expect(page.locator(".dot")).to_have_text(["✓", "·", "·", "·", "≠"])


def test_labels_count_only_for_their_own_runs(page, report, tmp_path, capsys):
    for name in ("labelled/run", "labelled/second", "twin/run"):  # they go exactly the same way
        record(tmp_path / f"{name}.tercet", "y")
    report(tmp_path / "labelled", view="check")
    for _ in range(2):
        page.keyboard.press("a")
    labels = downloaded(page, lambda: page.keyboard.press("s"))
    ran = in_process(capsys, "blame", tmp_path / "twin", "--labels", labels)
    assert (ran.status, "2 matched nothing" in ran.err) == (2, True)
    both = [tmp_path / "twin", tmp_path / "labelled" / "run.tercet"]
    (line,) = in_process(capsys, "blame", *both, "--labels", labels, "--json").lines
    assert (line["agreement"], line["unmatched_labels"]) == ({"action": {"agreed": 1, "labelled": 1}}, 1)


def test_each_step_of_two_sets_stands_side_by_side_and_both_are_sampled(page, report, runs, tmp_path):
    record(tmp_path / "later" / "run.tercet", "xxxxxxoo")  # the level reaches its end, so x fails twice
    report(runs, "--compare", tmp_path / "later")
    first = page.locator("tbody tr").first.locator("td")
    expect(first).to_contain_text(["raise it", "0 of 4", "2 of 6", "+33.3"])
    page.get_by_role("link", name="Check by eye").click()
    expect(page.locator(".detail")).to_contain_text("Set A")
    page.keyboard.press("j")
    expect(page.locator(".detail")).to_contain_text("Set B")


def test_a_late_success_shows_the_frame_that_decided(page, report, tmp_path):
    record_late(tmp_path / "run.tercet")
    report(tmp_path / "run.tercet", view="verdicts")
    expect(page.locator(".detail")).to_contain_text("level: 40 → 70")
    expect(page.locator(".detail .changed")).to_contain_text("something without words changed")
    page.keyboard.press("m")
    assert [level_shown(each) for each in page.locator(".pair .frame").all()] == [40, 70]


@pytest.mark.parametrize("window", [None, "Confirm"])
def test_a_dialog_s_marks_go_with_it(page, report, tmp_path, window):
    close = {"do": {"click": "Cancel"}, "expect": 'not window_present("Confirm")', "name": "close"}
    steps = [{"do": {"press": "ctrl+d"}, "expect": 'window_present("Confirm")'}, close | {"window": window}]
    (tmp_path / "plan.json").write_text(json.dumps({"steps": steps}))
    with tercet.attach(world="desk", record=tmp_path / "run.tercet", rate=10) as runtime:
        assert runtime.run(tmp_path / "plan.json").status == "done"
    report(tmp_path / "run.tercet", view="verdicts&step=close")
    expect(page.locator(".detail .changed")).to_have_text(["window 'Confirm' closed"])
    assert [each.locator(".mark-point").count() for each in page.locator(".pair .frame").all()] == [1, 0]


def test_a_search_finds_a_run_by_its_name(page, report, runs):
    report(runs, view="verdicts")
    page.get_by_label("Search").fill("Tuesday")
    expect(page.locator(".list [role=status]")).to_have_text("5 verdicts, 5 with frames")


def test_a_hypothesis_names_its_arms_and_its_test(page, report, tmp_path):
    claim = Hypothesis(name="H", statement="s", falsifier="f", measure="real", of=["retry"], above=["plain"])
    result = json.loads(BATTERY.read_text()) | {"hypotheses": [decide(claim, {"retry": [], "plain": []})]}
    (tmp_path / "result.json").write_text(json.dumps(result))
    report(tmp_path / "result.json")
    expect(page.locator(".hypotheses li")).to_contain_text("Test: real of retry is above that of plain")
