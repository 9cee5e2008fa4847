"""The review page, used in a browser as a person would use it."""

import csv
import io
import json

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.commands import FIXTURES, in_process
from tests.report.browser import fits_the_width
from tests.report.runs import DRAWN, MARKUP, record, record_locators, record_markup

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
