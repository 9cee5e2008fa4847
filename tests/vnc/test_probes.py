"""Which update answers which probe."""

import pytest

from tercet.core.geometry import Rect
from tercet.desktop.vnc.probes import Probes

WHOLE = Rect(0, 0, 640, 480)


def test_probes_that_overlap_each_measure_the_round_trip():
    probes = Probes(0.01)
    columns = [probes.send(sent, 640) for sent in (0.0, 0.1, 0.2)]
    for x, now in zip(columns[:2], (0.25, 0.35), strict=True):
        probes.note_update(now, [Rect(x, 0, 16, 1), Rect(columns[2], 5, 1, 1)])
    assert (probes.answered, probes.round_trip) == (0.1, pytest.approx(0.25))
    assert probes.waited(1.0) == pytest.approx(0.8)


def test_a_video_frame_that_was_on_its_way_answers_no_probe():
    probes = Probes(0.2)
    probes.send(1.0, 640)
    probes.note_update(1.03, [WHOLE])
    assert probes.answered < 1.0
    probes.note_update(1.21, [WHOLE])
    assert (probes.answered, probes.round_trip) == (1.0, 0.2)


def test_no_column_is_asked_for_twice_at_once():
    probes = Probes(0.2)
    assert [probes.send(0.1 * n, 130) for n in range(4)] == [0, 64, 128, None]
    probes.note_update(0.5, [Rect(64, 0, 1, 1)])
    assert probes.send(0.6, 130) == 0
