"""Actions on locators in a real browser. The DOM says what happened."""

import subprocess
import sys

import pytest

import tercet
from tercet import target
from tests import commands

SLIDING = """<body style="font: 16px 'Liberation Sans'">
<p id=said style="position: absolute; left: 300px"></p>
<div id=list style="position: absolute; top: 0"></div><script>
for (const name of ["Apple", "Banana", "Cherry", "Damson", "Elder"]) {
  const item = list.appendChild(document.createElement("div"));
  item.style.padding = "6px"; item.textContent = name;
  item.onclick = () => (said.textContent = `Chose ${name}`);
}
function animate(time) { list.style.top = `${Math.round(PLACE)}px`; return time < UNTIL + 0.3; }</script>"""


def sliding(open_tab, place, until):
    tab = open_tab(SLIDING.replace("PLACE", place).replace("UNTIL", str(until)), size=(480, 640))
    tab.animated = True
    return tab


def test_fill_verifies_itself_also_if_the_field_held_the_text(office):
    with office.attach() as runtime:
        for _ in range(2):
            verdict = runtime.act(tercet.fill(target(field="Customer"), "Zoë Ltd"))
            assert verdict.outcome == "confirmed", verdict
        both = [tercet.fill(target(field="Search"), "bolts"), tercet.fill("Street", "Mill Lane 4")]
        assert runtime.act(both).outcome == "confirmed"
        assert runtime.act(tercet.fill(target(field="Customer"), "")).outcome == "confirmed"
    assert [*map(office.value, ("customer", "search", "street"))] == ["", "bolts", "Mill Lane 4"]


def test_a_field_that_changes_the_text_refutes_and_says_what_it_shows(office):
    office.run("city.oninput = () => (city.value = city.value.toUpperCase())")
    with office.attach() as runtime:
        cut = runtime.act(tercet.fill(target(field="Customer number"), "12345678"))
        upper = runtime.act(tercet.fill(target(field="City"), "Bergen"))
    assert (cut.outcome, cut.warnings) == ("refuted", ("the field shows '123456'",))
    assert (upper.outcome, upper.warnings) == ("refuted", ("the field shows 'BERGEN'",))


def test_a_field_with_only_a_dash_is_not_empty(office):
    office.run("city.value = '-'")
    with office.attach() as runtime:
        assert runtime.read('has_value(find(field="City"), "")') is not True
        assert runtime.read('has_value(find(field="Street"), "")') is True


def test_what_a_field_clips_is_undetermined(office):
    with office.attach(timeout=2) as runtime:
        verdict = runtime.act(tercet.fill(target(field="Street"), "The Old Customs House, 14 Harbour Road"))
    assert verdict.outcome == "undetermined" and "only a part" in verdict.because


def test_a_masked_field_is_checked_by_its_length_and_replays_without_the_secret(office, tmp_path):
    with office.attach(record=tmp_path / "run.tercet") as runtime:
        verdict = runtime.act(tercet.fill(target(field="Password"), "tangerine-42", secret=True))
        office.run("password.maxLength = 5")
        short = runtime.act(tercet.fill(target(field="Password"), "tangerine-42", secret=True))
    assert verdict.outcome == "confirmed" and "only the length" in verdict.warnings[0]
    assert (short.outcome, short.warnings) == ("refuted", ("the field shows 5 dots",))
    assert b"tangerine" not in (tmp_path / "run.tercet").read_bytes()
    assert "tangerine" not in f"{verdict} {short!r}"
    assert_replays(tmp_path / "run.tercet")


def test_dots_that_were_there_before_confirm_nothing(office):
    office.run("password.onkeydown = () => false")
    with office.attach(timeout=2.5) as runtime:
        verdict = runtime.act(tercet.fill(target(field="Password"), "another"))
    assert office.value("password") == "earlier"
    assert verdict.outcome == "undetermined" and "not seen empty" in verdict.because


def test_check_and_uncheck_press_only_when_they_must(office):
    actions = tercet.check("Urgent"), tercet.check(field="Urgent"), tercet.uncheck(field="Insured")
    with office.attach() as runtime:
        assert [runtime.act(each).outcome for each in actions] == ["confirmed"] * 3
        assert (office.run("[urgent.checked, insured.checked]"), office.clicks) == ([True, False], 2)
        office.run("insured.onclick = () => false")
        assert runtime.act(tercet.check(field="Insured")).outcome == "refuted"


def test_select_opens_the_list_and_scrolls_it(office):
    with office.attach() as runtime:
        for country in ("Belgium", "Portugal", "Portugal"):
            verdict = runtime.act(tercet.select(target(field="Country"), country))
            assert (verdict.outcome, office.value("country")) == ("confirmed", country), verdict
        verdict = runtime.act(tercet.select("Country", "Narnia"))
    assert verdict.outcome == "refuted" and "no option 'Narnia'; the options are" in verdict.because
    assert office.run("[country.value, country.matches(':open')]") == ["Portugal", False]


def test_a_given_expect_replaces_the_actions_own(office):
    with office.attach() as runtime:
        assert runtime.act(tercet.check(field="Urgent"), 'text_present("Sent")').outcome == "refuted"
        for action in (tercet.click("Save"), tercet.fill(target(field="City"), "Oslo\n")):
            with pytest.raises(tercet.TercetError, match="add `expect`"):
                runtime.act(action)


def test_scrolling_finds_a_row_either_way_and_remembers_its_column(office, tmp_path):
    def edit(firm):
        return tercet.click(text="Edit", row=firm, scroll=True)

    with office.attach(record=tmp_path / "run.tercet") as runtime:
        # "Borealis Tools" is in view, and is not what is meant.
        assert runtime.act(edit("Borealis"), 'text_present("order 1017")').outcome == "confirmed"
        assert office.run("pane.scrollTop") > 300
        assert runtime.read('region_number(find(row="Borealis", column="Amount"))') == 1989.5
        assert {
            "Order": "1017",
            "Company": "Borealis",
            "Amount": "1989.50",
            "Action": "Edit",
        } in runtime.table()
        assert runtime.act(edit("Holdings"), 'text_present("order 1001")').outcome == "confirmed"
        verdict = runtime.act(edit("Quartz"), "reacted")
    assert verdict.outcome == "refuted" and "from end to end" in verdict.because
    assert office.clicks == 2
    assert_replays(tmp_path / "run.tercet")


def test_scrolling_reaches_a_column_at_the_side(office):
    office.run("document.styleSheets[0].insertRule('tr > :nth-child(2) { padding-right: 600px }')")
    with office.attach() as runtime:
        action = tercet.click(row="1004", column="Action", scroll=True)
        assert runtime.act(action, 'text_present("order 1004")').outcome == "confirmed"


def test_a_role_falls_back_on_bare_words_but_never_on_another_control(office):
    with office.attach(respond=0.5) as runtime:
        runtime.act(tercet.click(text="Urgent", role="tab"), "reacted")
        assert office.clicks == 0
        runtime.act(tercet.click(text="Street", role="tab"), "reacted")
    assert office.run("document.activeElement.id") == "street"


def test_a_sliding_list_is_pressed_once_it_has_stopped(open_tab):
    tab = sliding(open_tab, "160 * Math.min(time, 2.5)", 2.5)
    with tab.attach() as runtime:
        verdict = runtime.act(tercet.click("Cherry"), 'text_present("Chose Cherry")')
    assert verdict.outcome == "confirmed" and verdict.sent_at > 2.5


def test_what_never_stops_is_pressed_unless_it_must_be_stable(open_tab):
    tab = sliding(open_tab, "200 + 60 * Math.sin(time / 3)", 99)
    with tab.attach(timeout=1, respond=0.5) as runtime:
        verdict = runtime.act(tercet.click("Cherry", stable=True), 'text_present("Chose")')
        assert "never stopped moving" in verdict.because and tab.clicks == 0
        began = tab.clock.now()
        runtime.act(tercet.click("Cherry", stable=False), 'text_present("Chose")')
        assert tab.clicks == 1 and tab.clock.now() - began < 2


def test_a_plan_needs_no_rectangle_and_no_expect(office, tmp_path):
    (tmp_path / "plan.yaml").write_text(
        """
        steps:
          - do: {fill: {into: {field: City}, text: $city}}
          - do: {select: {into: {field: Country}, option: Denmark}}
          - do: [{check: Urgent}, {uncheck: {field: Insured}}]
          - do: {click: {role: button, below: {field: Urgent}, within: [0, 0, 130, 400]}}
            expect: region_integer(find(right_of="Total")) == @region_integer(find(right_of="Total")) + 1
        """
    )
    with office.attach(record=tmp_path / "run.tercet") as runtime:
        result = runtime.run(tmp_path / "plan.yaml", {"city": "Århus"})
    assert isinstance(result, tercet.Done), result
    state = office.run("[city.value, country.value, urgent.checked, insured.checked, total.textContent]")
    assert state == ["Århus", "Denmark", True, False, "42"]
    assert_replays(tmp_path / "run.tercet")
    with tercet.open_recording(tmp_path / "run.tercet") as recording:
        (name, rect), *_ = recording.entries()[0].trial.regions
    assert name == "field 'City'" and office.box("#city").contains(rect.centre)


def assert_replays(path):
    done = commands.tercet("replay", path)
    assert done.status == 0, done.out + done.err


def test_a_selection_is_exported_as_a_test_that_passes_on_its_clip(office, tmp_path):
    with office.attach(record=tmp_path / "run.tercet") as runtime:
        runtime.act(tercet.select(target(field="Country"), "Belgium"))
    test = tmp_path / "test_country.py"
    done = commands.tercet("export", tmp_path / "run.tercet", "--verdict", 1, "--pytest", "-o", test)
    assert done.status == 0, done.err
    assert "tercet.select(tercet.target(field='Country'), 'Belgium')" in test.read_text()
    ran = subprocess.run(
        [sys.executable, "-m", "pytest", "-k", "clip"], cwd=tmp_path, capture_output=True, text=True
    )
    assert "1 passed" in ran.stdout, ran.stdout


def test_a_header_that_was_never_seen_is_scrolled_to_first(office):
    office.run("pane.scrollTop = 200")
    with office.attach() as runtime:
        action = tercet.click(row="Zenith", column="Action", scroll=True)
        assert runtime.act(action, 'text_present("order 1018")').outcome == "confirmed"


def test_a_disabled_field_is_not_filled_so_that_no_other_is_emptied(office):
    office.run("city.value = 'Leeds'; city.disabled = true; city.style.opacity = 0.5; customer.focus()")
    with office.attach(respond=0.5) as runtime:
        verdict = runtime.act(tercet.fill(target(field="City"), "Oslo"))
    assert (verdict.outcome, verdict.cause, office.clicks) == ("refuted", "plan", 0)
    assert verdict.because == "field 'City' is disabled"


def test_a_label_names_its_radio_button_and_the_text_box_after_it(open_tab):
    tab = open_tab(
        """<body style="font: 16px 'Liberation Sans'; margin: 30px">
        <p><label><input type=radio name=how id=named> Name:</label> <input id=branch style="font: inherit">
        <p><label><input type=radio name=how checked> Same as the remote</label>"""
    )
    with tab.attach() as runtime:
        assert runtime.act(tercet.fill(target(field="Name"), "spring")).outcome == "confirmed"
        assert (tab.value("branch"), tab.run("named.checked")) == ("spring", False)
        assert runtime.act(tercet.check(field="Name")).outcome == "confirmed"
    assert tab.run("named.checked")


def test_a_text_that_fills_its_field_counts_if_the_field_was_seen_empty(office):
    office.run(
        "city.style.cssText = 'box-sizing: content-box; width: 6.2ch; padding: 6px 3px'; city.value = '80'"
    )
    with office.attach(timeout=2.5) as runtime:
        verdict = runtime.act(tercet.fill(target(field="City"), "132456"))
        assert verdict.outcome == "confirmed", verdict
        office.run("city.value = '1324569'; city.onkeydown = () => false")
        assert runtime.act(tercet.fill(target(field="City"), "132456")).outcome != "confirmed"


SEARCHABLE = """<body style="font: 16px 'Liberation Sans'; margin: 30px">
<style>input, select {font: inherit; width: 220px; padding: 5px; box-sizing: border-box}</style>
<p>Port <select id=port><option>Bergen</select>
<div id=list hidden style="margin: -14px 0 0 34px; width: 220px; border: 1px solid #888; padding: 6px">
<input id=query><div id=hits style="line-height: 30px">Antwerp<br>Bergen</div></div><script>
port.onmousedown = () => ((list.hidden = false), query.focus(), false);
query.oninput = () => (hits.innerHTML = query.value == "Valencia" ? "Valencia" : "No results");
hits.onclick = () => ((port.options[0].text = hits.textContent), (list.hidden = true));</script>"""


def test_select_types_into_the_search_box_of_a_list(open_tab):
    tab = open_tab(SEARCHABLE)
    with tab.attach() as runtime:
        verdict = runtime.act(tercet.select(target(field="Port"), "Valencia"))
    assert (verdict.outcome, tab.value("port")) == ("confirmed", "Valencia"), verdict
