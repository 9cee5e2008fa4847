"""What only the GPU back end has: its submissions, its loss, its scan and its choice."""

import sys

import cv2
import numpy as np
import pytest

import tercet
from tercet import Sensors
from tercet.core.geometry import IDENTITY, Rect
from tercet.sensors import devices
from tercet.sensors.changes import ChangeMap
from tercet.sensors.colour import BRIGHTNESS, ColourBank
from tercet.sensors.gpu import Costs, Gpu, shared_adapter, tick
from tercet.sensors.gpu.scan import Scanner
from tercet.sensors.templates import kernels
from tests.commands import FIXTURES, in_process
from tests.panel import Panel, lights

MIXED = """
red = region_fraction([5, 5, 90, 70], hue=[340, 20], saturation>0.3)
light = region_brightness([0, 0, 100, 80])
bar = bar_fill([0, 40, 100, 9], value>0.5)
outside = region_brightness([90, 70, 50, 50])
empty = blank
"""


def noise(seed, shape=(80, 100, 4)):
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)


def test_a_tick_is_one_submission_into_the_same_buffers(monkeypatch):
    gpu, sensors, on_cpu = shared_adapter(), Sensors(MIXED, device="GPU"), Sensors(MIXED, device="cpu")
    sensors.read(noise(0))
    before = gpu.submissions
    monkeypatch.setattr(gpu.device, "create_buffer", None)
    for picture in (noise(1), noise(2), np.full((80, 100, 4), 9, np.uint8), noise(3)):
        assert sensors.read(picture) == on_cpu.read(picture)
    # On the blank picture the sensors are undefined, so nothing is counted.
    assert (gpu.submissions - before, gpu.lost) == (3, False)


def test_other_sizes_a_very_wide_band_and_a_full_table(monkeypatch):
    monkeypatch.setattr(tick, "MOST_JOBS", 9)
    text = MIXED + "wide = region_brightness([0, 0, 16000, 32])\nbar2 = bar_fill([0, 0, 16000, 4], value>0.5)"
    sensors, on_cpu = Sensors(text, device="gpu"), Sensors(text, device="cpu")
    for picture in (noise(0), noise(1), noise(2, (200, 150, 3)), noise(3, (40, 16000, 4)) | 240, noise(4)):
        assert sensors.read(picture) == on_cpu.read(picture)
    assert not shared_adapter().lost


def test_a_device_that_is_lost_in_the_middle_of_an_action_loses_no_verdict(caplog):
    gpu = shared_adapter()

    def lose_and_light(panel):
        gpu.device.destroy()
        lights("a", after=0.3)(panel)

    with Panel(x=lose_and_light).attach(device="gpu") as runtime:
        verdicts = [runtime.act(tercet.press(key), expect=lamp) for key, lamp in ("xa", "yb")]
    assert ([verdict.outcome for verdict in verdicts], gpu.lost) == (["confirmed", "refuted"], True)
    assert "going on with the CPU" in caplog.text
    assert shared_adapter() is not gpu


@pytest.mark.parametrize("seed", range(4))
def test_the_scan_is_within_a_thousandth(seed):
    random = np.random.default_rng(seed)
    plane = cv2.resize(noise(seed, (30, 40)), (160, 120)).astype(np.float32)
    plane[:30] = 200
    ys, xs = random.integers(0, 20, (2, 48))
    weights = plane[50 + ys, 60 + xs] - plane[50 + ys, 60 + xs].mean()
    scan = plane, ys, xs, weights / np.linalg.norm(weights), 2.0
    on_cpu, on_gpu = np.empty((2, 101, 141), np.float32)
    kernels.correlate(*scan, on_cpu)
    assert Scanner(shared_adapter()).correlate(*scan, on_gpu)
    assert on_gpu[50, 60] > 0.999
    assert np.abs(on_gpu - on_cpu).max() < 0.001


def test_a_plane_is_uploaded_once_and_auto_leaves_a_small_one_to_the_cpu(monkeypatch):
    adapter, uploads = shared_adapter(), []
    write, scanner = adapter.write, Scanner(adapter, Costs(1, 1, submission=20_000))
    monkeypatch.setattr(adapter, "write", lambda to, data: (uploads.append(data.ndim == 2), write(to, data)))
    first, second, small = (noise(n, (side, side)).astype(np.float32) for n, side in enumerate((90, 90, 30)))
    samples = np.arange(4), np.arange(4), np.float32([0.5, -0.5, 0.5, -0.5]), 2.0
    on_cpu, on_gpu = np.empty((2, 87, 87), np.float32)
    for plane in (first, first, second, first):
        kernels.correlate(plane, *samples, on_cpu)
        assert scanner.correlate(plane, *samples, on_gpu)
        assert np.abs(on_gpu - on_cpu).max() < 0.001
    assert not scanner.correlate(small, *samples, np.empty((27, 27), np.float32))
    assert sum(uploads) == 3


def test_a_template_at_another_scale_is_found_by_the_gpu(tmp_path, monkeypatch):
    small, large = (cv2.imread(str(FIXTURES / f"templates/galculator_{scale}.png")) for scale in (100, 200))
    cv2.imwrite(str(tmp_path / "keys.png"), small[130:200, 10:130])
    monkeypatch.delattr(kernels, "correlate")
    sensors = Sensors('n = template_count("keys")', tmp_path, device="gpu")
    assert [sensors.read(picture)["n"] for picture in (small, large, large[:200])] == [1, 1, 0]


def test_auto_measures_a_heavy_load_and_takes_the_faster(monkeypatch):
    adapter, measured = shared_adapter(), devices.race([Rect(0, 0, 64, 64)])
    assert (measured.adapter, measured.cpu > 0, measured.gpu > 0) == (adapter.name, True, True)
    assert measured.costs.favour_gpu(64 * 64, 64 * 64) == (measured.winner == "gpu")
    chosen = Gpu(adapter, measured.costs)
    for seconds, software, expected in ((0.1, False, chosen), (0.9, False, None), (0.1, True, None)):
        monkeypatch.setattr(adapter, "software", software)
        monkeypatch.setattr(devices, "race", lambda _, gpu=seconds: devices.Race("", 1, gpu, measured.costs))
        assert devices.choose_gpu("auto", devices.HEAVY_LOAD) == expected
        assert devices.choose_gpu("auto", devices.HEAVY_LOAD[:9]) is None


def bank_of(*rects):
    bank = ColourBank()
    for rect in rects:
        bank.add(rect, BRIGHTNESS)
    return bank


def test_auto_gives_the_gpu_only_the_heavy_ticks_and_each_device_goes_on_from_the_other():
    adapter, rects = shared_adapter(), [Rect(x, x, 150, 150) for x in range(0, 100, 7)]
    changes = ChangeMap(Gpu(adapter, Costs(counted_pixel=1, uploaded_pixel=1, submission=50_000)))
    bank, small, image = bank_of(*rects), bank_of(Rect(0, 0, 9, 9)), noise(0, (256, 256, 4))
    whole, corner, submitted = np.s_[:], np.s_[:9, :9], []
    for place in (whole, corner, np.s_[230:, 230:], np.s_[64:192], corner, whole):
        image[place] += 77
        frame, before = changes.advance(image), adapter.submissions
        alone = ChangeMap().advance(image)
        assert bank.shares(frame, IDENTITY) == bank_of(*rects).shares(alone, IDENTITY)
        assert small.shares(frame, IDENTITY) == bank_of(*small.rects).shares(alone, IDENTITY)
        submitted.append(adapter.submissions - before)
    assert submitted == [1, 0, 0, 1, 0, 1]


def test_a_light_tick_on_the_cpu_spoils_no_count_of_another_bank_or_frame():
    changes, image = ChangeMap(Gpu(shared_adapter(), Costs(1, 0, submission=8000))), noise(0, (128, 128, 4))
    loads = [Rect(0, 0, 128, 128)], [Rect(0, 0, 100, 100)]
    banks, frames = [bank_of(*rects) for rects in loads], []
    for place in (np.s_[:], np.s_[:], np.s_[:9, :9]):
        image[place] += 77
        frames.append(changes.advance(image))
    for number, which in ((0, 0), (0, 1), (1, 0), (2, 1), (1, 1), (2, 0)):
        expected = bank_of(*loads[which]).shares(ChangeMap().advance(frames[number].image), IDENTITY)
        assert banks[which].shares(frames[number], IDENTITY) == expected


def test_only_changed_rows_under_a_sensor_are_uploaded(monkeypatch):
    adapter, image, rows = shared_adapter(), noise(0, (320, 64, 4)), []
    sensors, write = Sensors("b = region_brightness([0, 0, 64, 160])", device="gpu"), adapter.write

    def counting(buffer, data, offset=0):
        rows[-1] += len(data) if data.ndim == 3 else 0
        write(buffer, data, offset)

    monkeypatch.setattr(adapter, "write", counting)
    for changed in ([], [40], [0, 100, 300], [300], []):
        image[changed] ^= 255
        rows.append(0)
        assert (
            sensors.read(image)["b"]
            == bank_of(Rect(0, 0, 64, 160)).shares(ChangeMap().advance(image), IDENTITY)[0]
        )
    assert rows == [160, 32, 64, 0, 0]


@pytest.mark.parametrize("costs", [None, Costs(1, 1, 5000)])
def test_frames_may_be_asked_about_in_any_order(costs):
    random, changes, frames = np.random.default_rng(0), ChangeMap(Gpu(shared_adapter(), costs)), []
    for seed, height in enumerate((200, 260, 200)):
        image = noise(seed, (height, 200, 4))
        for y, x, side in random.integers(1, 150, (12, 3)):
            image[y : y + side, x : x + side] += 50
            frames.append(changes.advance(image))
    loads = [[Rect(*rect) for rect in random.integers(1, 110, (9, 4)).tolist()] for _ in range(3)]
    banks = [bank_of(*rects) for rects in loads]
    for number, which in zip(random.integers(0, len(frames), 200), random.integers(0, 3, 200), strict=True):
        expected = bank_of(*loads[which]).shares(ChangeMap().advance(frames[number].image), IDENTITY)
        assert np.array_equal(banks[which].shares(frames[number], IDENTITY), expected, equal_nan=True)
    assert not shared_adapter().lost


def test_more_jobs_than_one_side_of_a_dispatch():
    image, rects = noise(0, (2048, 600, 4)), [Rect(x, 0, 3, 2048) for x in range(520)]
    before = shared_adapter().submissions
    on_gpu = bank_of(*rects).shares(ChangeMap(Gpu(shared_adapter())).advance(image), IDENTITY)
    assert on_gpu == bank_of(*rects).shares(ChangeMap().advance(image), IDENTITY)
    assert shared_adapter().submissions == before + 1


def test_the_flag_a_wrong_name_and_the_missing_extra(tmp_path, capsys, monkeypatch):
    (tmp_path / "s.txt").write_text(MIXED)
    cv2.imwrite(str(tmp_path / "a.png"), noise(0)[..., :3])
    command = "sense", tmp_path / "s.txt", tmp_path / "a.png", "--json", "--device"
    before = shared_adapter().submissions
    assert in_process(capsys, *command, "gpu").lines == in_process(capsys, *command, "cpu").lines
    assert shared_adapter().submissions > before
    with pytest.raises(tercet.TercetError, match="auto, cpu, gpu, not 'cuda'"):
        Sensors("", device="cuda")
    for name in [name for name in sys.modules if name.startswith("tercet.sensors.gpu")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "wgpu", None)
    ran = in_process(capsys, *command, "gpu")
    assert (ran.status, '".[gpu]"' in ran.err) == (2, True)
