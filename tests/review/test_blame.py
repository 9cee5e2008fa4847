"""`tercet blame` on recorded runs, and each health warning on a broken set-up and a sound one."""

import csv
import io
import re
import shutil

import pytest

import tercet
from tercet.blame.messages import message_among
from tercet.review import difference, interval
from tests.commands import in_process
from tests.panel import Panel, raises

UP = "level > @level"


def record(folder, keys, **settings):
    """x works, z works late, y lowers the level, q does nothing, and b blanks the screen for a while."""

    def blank(panel):
        panel.dark = True
        panel.after(2.5, lambda _: setattr(panel, "dark", False))

    panel = Panel(x=raises(2), y=raises(-3), z=lambda panel: panel.after(0.9, raises(2)), b=blank)
    panel.level = 40
    with panel.attach(record=folder, rate=10, **{"respond": 1.5, "timeout": 2, **settings}) as runtime:
        for key in keys:
            action = tercet.click(999, 5) if key == "o" else tercet.press(key)
            runtime.act(action, UP, name=f"={key}")
            if key in "zb":
                panel.after(1.5, lambda panel: panel.lit.add("d"))
                runtime.wait("d", quiet=0, hold=0, timeout=3, name="pause")
                panel.lit.discard("d")
        return runtime.blame()


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sound")
    return folder, [record(folder / name, "xxxyxoxxyxoxxyob") for name in "ab"]


def test_recordings_add_up_to_what_the_runtimes_counted(sound, capsys):
    folder, live = sound
    (line,) = in_process(capsys, "blame", folder, "--json").lines
    assert line["outcomes"] == {name: 2 * count for name, count in live[0].outcomes.items()}
    assert {cause: count for cause, count in line["causes"].items() if count} == {"grounding": 6, "action": 6}
    assert (line["runs"], line["warnings"], line["by"]["step"]["=y"]["causes"]["action"]) == (2, [], 6)
    assert line["by"].keys() == {"step", "sensor", "scene", "route"}
    assert line["intervals"]["action"] == pytest.approx([0.2538, 0.7462])
    assert "  action           6   50% (25% to 75%)  ####" in in_process(capsys, "blame", folder).out


@pytest.mark.parametrize(
    ("keys", "settings", "warning"),
    [
        ("z" * 6, {"respond": 0.3}, "the judge is rounding; lengthen `respond`"),
        ("xb" * 5, {}, "most often as blank; look at the sensors level (5)"),
        (
            "q" * 10,
            {},
            "the cause action dominates, with 10 of 10 refuted verdicts; 100% of those are by default",
        ),
    ],
)
def test_each_warning_fires_on_a_broken_set_up(tmp_path, capsys, keys, settings, warning):
    for run, part in enumerate(keys if "z" in keys else [keys]):  # one runtime would learn to wait longer
        record(tmp_path / str(run), part, **settings)
    (said,) = in_process(capsys, "blame", tmp_path, "--json").lines[0]["warnings"]
    assert warning in said


def test_two_sets_are_compared(sound, tmp_path, capsys):
    record(tmp_path, "x" * 25)
    changes = in_process(capsys, "blame", sound[0], "--compare", tmp_path, "--json").lines[0]["compare"][
        "changes"
    ]
    assert [changes[name]["clear"] for name in ("refuted", "game")] == [True, False]
    assert changes["refuted"]["change"] < 0


def test_a_sample_is_seeded(sound, capsys):
    def sample(size, seed):
        return in_process(capsys, "blame", sound[0], "--sample", size, "--seed", seed, "--json").lines[0][
            "sample"
        ]

    assert sample(5, 1) == sample(99, 1)[:5] != sample(5, 2)
    assert len(sample(99, 1)) == 12


def test_a_cell_that_looks_like_a_formula_stays_text(sound, capsys):
    rows = list(csv.DictReader(io.StringIO(in_process(capsys, "blame", sound[0], "--csv").out)))
    (row,) = (row for row in rows if (row["group"], row["name"]) == ("'=y", "refuted"))
    assert (row["count"], row["of"]) == ("6", "6")
    assert not any(cell.startswith("=") for row in rows for cell in row.values())


def test_a_damaged_file_is_an_error_if_named_and_a_warning_if_found(sound, tmp_path, capsys):
    shutil.copytree(sound[0], tmp_path / "runs")
    (tmp_path / "runs" / "bad.tercet").write_text("not a recording")
    assert in_process(capsys, "blame", tmp_path / "runs" / "bad.tercet").status == 2
    (line,) = in_process(capsys, "blame", tmp_path, "--json").lines
    assert (line["runs"], "bad.tercet" in line["warnings"][0]) == (2, True)


def test_intervals_have_their_known_values():
    assert interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
    assert difference((48, 80), (56, 70)) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)


def test_each_step_of_two_sets_is_compared_by_change_and_both_are_sampled(sound, tmp_path, capsys):
    record(tmp_path, "x" * 35 + "y")  # the level reaches its end, so x begins to fail
    compare = ["blame", sound[0], "--compare", tmp_path, "--by", "step", "--sample", 1]
    (line,) = in_process(capsys, *compare, "--json").lines
    steps = line["compare"]["by"]["step"]
    assert list(steps)[:2] == ["=x", "=y"]
    assert (steps["=x"]["change"] > 0, steps["=y"]["change"], "change" in steps["=o"]) == (True, 0, False)
    assert str(tmp_path) in line["compare"]["sample"][0]["recording"]
    assert re.search(r"=y +6 of 6 +1 of 1 +\+0%", in_process(capsys, *compare).out)


def test_messages_that_differ_in_their_numbers_are_one():
    def message(text):
        return message_among([tercet.Change("appeared", None, text, tercet.Rect(0, 0, 9, 9))])

    assert message("Order 17 exists.") == message("Order 1,018 exists.") == "Order # exists."
