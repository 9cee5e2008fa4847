"""What locators find on a page that a real browser has drawn."""

import json

import cv2
import pytest

import tercet
from tests.commands import in_process

LOOKS = [{}, {"dark": True}, {"zoom": 1.25, "size": (950, 680)}]


@pytest.mark.parametrize("look", LOOKS, ids=["plain", "dark", "larger"])
def test_a_field_is_found_by_a_label_beside_above_or_inside_it(open_tab, look):
    tab = open_tab(**look)
    names = {"Customer": "customer", "customer number": "number", "Country:": "country", "Urgent": "urgent"}
    names |= {"Street": "street", "City *": "city", "Search": "search", "Insured": "insured"}
    with tab.attach() as runtime:
        for label, name in names.items():
            (element,) = runtime.find(field=label)
            assert tab.box(f"#{name}").contains(element.center), label


@pytest.mark.parametrize("look", LOOKS, ids=["plain", "dark", "larger"])
def test_a_table_is_read_by_its_rows_and_headers(open_tab, look):
    with open_tab(**look).attach() as runtime:
        assert runtime.read('region_number(find(row="Acme", column="Amount"))') == 234.5
        assert runtime.read('region_number(find(row="Acme Holdings", column="Amount"))') == 117.5
        assert runtime.table()[:2] == [
            {"Order": "1001", "Company": "Acme Holdings", "Amount": "117.50", "Action": "Edit"},
            {"Order": "1002", "Company": "Acme", "Amount": "234.50", "Action": "Edit"},
        ]
        assert [cell.text for cell in runtime.find(column="Order")][:3] == ["1001", "1002", "1003"]
        assert runtime.table(within={"column": "Amount"}) == runtime.table()


def test_controls_have_roles_and_states(office):
    with office.attach() as runtime:
        states = ['checked(find(field="Urgent"))', 'checked(find("Insured"))', 'enabled(find("Save"))']
        assert runtime.read([*states, 'enabled(find("Delete"))']) == (False, True, True, False)
        assert runtime.read('checked(find("Total"))') is None
        assert [each.text for each in runtime.find(role="button")] == ["Save", "Delete"]
        (customer,) = runtime.find(field="Customer")
        assert (customer.role, customer.text, customer.label) == ("textbox", "Old name", "Customer")
        everything = runtime.find()
    assert {"textbox", "combobox", "checkbox", "button", "cell", "text"} <= {each.role for each in everything}
    assert customer in everything


def test_relations_pick_the_nearest_match_on_their_side(office):
    with office.attach() as runtime:
        assert runtime.read('region_integer(find(right_of="Total"))') == 41
        (edit,) = runtime.find(text="Edit", right_of="Cobalt")
        assert office.box("tbody tr:nth-child(4) a").contains(edit.center)
        assert runtime.find(text="Edit", below="Action") == runtime.find(text="Edit", nth=1)
        assert runtime.find(role="textbox", above={"field": "City"}) == runtime.find(field="Street")
        assert runtime.find(text="Edit", left_of="Cobalt") == []
        assert runtime.find(text="Edit", within=tercet.target(row="Cobalt")) == [edit]


def test_exact_needs_the_whole_label_in_its_own_case(office):
    with office.attach() as runtime:
        found = [f'exists(find("{text}", exact=true))' for text in ("Cobalt", "cobalt", "Delta")]
        assert runtime.read(found) == (True, False, False)
        shown = [f'text_present("{text}", exact=true)' for text in ("Delta Freight", "Delta", "SAVE")]
        assert runtime.read([*shown, 'text_present("Delta")']) == (True, False, False, True)


def test_a_function_of_a_locator_is_undefined_without_exactly_one_match(office):
    sensors = tercet.Sensors(
        'edit = find("Edit")\ncount = count(edit)\nx = center_x(edit)\ny = center_y(find("Quit"))'
    )
    values = sensors.read(office.grab())
    assert values == {"count": len(office.page.locator("tbody a").all()[:6]), "x": None, "y": None}
    assert "ambiguous" in sensors.why_undefined()["x"] and "absent" in sensors.why_undefined()["y"]


def test_a_locator_follows_its_element(office):
    with office.attach(sensors='name = region_text(find(field="Customer"))') as runtime:
        (before,) = runtime.find(field="Customer")
        office.run("document.body.style.margin = '43px 0 0 27px'")
        assert runtime.wait('name == "Old name"').outcome == "confirmed"
        assert runtime.read('center_y(find(field="Customer"))') == pytest.approx(before.center.y + 27, abs=2)


def test_a_miss_says_what_is_near(office):
    with office.attach(respond=0.2) as runtime:
        misses = [
            runtime.act(tercet.click(**keys), "reacted").because
            for keys in ({"field": "Custmer"}, {"row": "Acme", "column": "Price"}, {"text": "Cobolt"})
        ]
    assert misses[0].startswith("no field 'Custmer'; the fields are ")
    assert all(name in misses[0] for name in ("Customer", "Customer number", "Country", "Urgent"))
    assert misses[1] == "no column 'Price'; the columns are Order, Company, Amount, Action"
    assert "'Cobalt'" in misses[2]
    assert office.clicks == 0


def test_a_page_without_a_table_says_so(office):
    office.run("document.getElementById('pane').remove()")
    with office.attach() as runtime, pytest.raises(tercet.TercetError, match="no table"):
        runtime.table()


def test_the_command_prints_elements(office, tmp_path, capsys):
    cv2.imwrite(path := str(tmp_path / "office.png"), office.grab())
    done = in_process(capsys, "find", path, "--row", "Cobalt", "--column", "Amount", "--json")
    assert (done.status, json.loads(done.out)["text"]) == (0, "468.50")
    done = in_process(capsys, "find", path, "--field", "Custmer")
    assert done.status == 1 and "the fields are" in done.err
