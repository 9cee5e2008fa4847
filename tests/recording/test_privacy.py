import json

import pytest

import tercet
from tercet.core.secrets import Secrets
from tests.commands import in_process
from tests.panel import Panel, lights
from tests.recording.stories import all_text

SECRET = "Tr0ub4dor"
TYPING = {
    "an action": lambda runtime, text: runtime.act([tercet.type(text, secret=True), tercet.press("x")], "a"),
    "a subgoal": lambda runtime, text: runtime.pursue(
        tercet.Subgoal(do=tercet.fill((5, 5), text, secret=True), expect="b", once="$key"), {"key": text}
    ),
    "a plan": lambda runtime, text: runtime.run(
        {"steps": [{"do": [{"Type": {"TEXT": text, "Secret": "yes"}}, {"press": "x"}], "expect": "a"}]}
    ),
    "a parameter": lambda runtime, text: runtime.run(
        {
            "params": {"word": text},
            "steps": [{"do": {"type": {"text": "$word", "secret": True}}, "expect": 'a or $word == ""'}],
        }
    ),
    "advice": lambda runtime, text: runtime.pursue(tercet.Subgoal(do=tercet.press("q"), expect="b")),
}


@pytest.mark.parametrize("text", [SECRET, 'pä"ss\\wörd', "48151623"])
@pytest.mark.parametrize("way", TYPING)
def test_a_secret_never_reaches_the_file_and_the_run_still_replays(way, text, tmp_path):
    recovery = tercet.Recovery(advisor=lambda situation: tercet.type(text, secret=True))
    panel = Panel(x=lights("a"))
    with panel.attach(record=tmp_path, recovery=recovery, respond=0.2, timeout=0.6) as runtime:
        TYPING[way](runtime, text)
    assert text in "".join(panel.presses)
    stored = all_text(runtime.recording)
    assert text.encode() not in stored
    assert json.dumps(text)[1:-1].encode() not in stored
    assert tercet.replay(runtime.recording).first_difference is None


@pytest.mark.parametrize("text", ["a", "x", "1", "kind", "press", "level"])
def test_a_secret_that_is_also_a_word_of_the_run_breaks_nothing(text, tmp_path):
    with Panel(x=lights("a")).attach(record=tmp_path) as runtime:
        runtime.act([tercet.type(text, secret=True), tercet.press("x")], "a or level > 10")
    with tercet.open_recording(runtime.recording) as recording:
        assert next(recording.verdicts()).actions[1] == tercet.press("x")
    assert tercet.replay(runtime.recording).first_difference is None


def test_a_secret_that_the_screen_shows_is_left_out_and_read_again(tmp_path, capsys):
    plan = {
        "world": "desk",
        "steps": [
            {"do": {"fill": {"into": [454, 84], "text": "$word", "secret": True}}, "expect": "name == $word"}
        ],
    }
    (tmp_path / "plan.json").write_text(json.dumps(plan))
    path = tmp_path / "run.tercet"
    assert (
        in_process(capsys, "run", tmp_path / "plan.json", "--set", "word=Harbour", "--record", path).status
        == 0
    )
    stored = all_text(path)
    assert b"Harb" not in stored  # nor its beginning, which was on the screen while it was typed
    assert tercet.replay(path).first_difference is None


def test_only_the_literals_of_an_expression_are_replaced():
    secrets = Secrets().for_recording()
    secrets.add(["name", "1234"])
    scrubbed = secrets.scrub({"expect": "name == 'my name' and pin == 1234 and f([1234, 1])"})["expect"]
    assert scrubbed == 'name == "my ‹secret 1›" and pin == 999000999002 and f([1234, 1])'


def test_a_mask_hides_its_pixels_from_the_sensors_and_the_file(tmp_path):
    panel = Panel(x=lights("a"), y=lights("b"))
    with panel.attach(record=tmp_path, mask=[[10, 10, 20, 20], [150, 70, 99, 99]], respond=0.2) as runtime:
        hidden = runtime.act(tercet.press("x"), "a")
        assert runtime.act(tercet.press("y"), "b").outcome == "confirmed"
        assert runtime.read("region_integer([10, 10, 20, 20])") is None
        assert not runtime.frame()[10:30, 10:30].any()
    assert hidden.outcome != "confirmed"
    assert "a" in panel.lit
    with tercet.open_recording(runtime.recording) as recording:
        frames = [frame for _, frame in recording.frames()]
    assert len(frames) == 2
    assert not any(frame[10:30, 10:30].any() or frame[70:, 150:].any() for frame in frames)
    assert tercet.replay(runtime.recording).identical


def test_a_mask_follows_the_declared_size():
    with Panel().attach(size=[80, 40], mask=[[5, 5, 10, 10]]) as runtime:
        assert (~runtime.frame().any(axis=2)).nonzero()[0].tolist() == sorted([*range(10, 30)] * 20)


@pytest.mark.parametrize("mask", [[1, 2, 3, 4], [[1, 2, 3]], [[0, 0, 0, 5]], "all"])
def test_a_bad_mask_is_refused(mask):
    with pytest.raises(tercet.TercetError, match="mask is a list"):
        Panel().attach(mask=mask)
