"""The kernels and the shaders equal the reference, and skipping unchanged tiles never changes a value."""

from contextlib import contextmanager

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tercet import Sensors
from tercet.core.geometry import Rect
from tercet.sensors import kernels
from tercet.sensors.changes import ChangeMap
from tercet.sensors.devices import choose_gpu
from tercet.sensors.difference import changed_pixels
from tests.sensors import reference

WIDTH, HEIGHT = 150, 100
seeded = settings(derandomize=True, deadline=None, max_examples=50)


@pytest.fixture(scope="module", params=["cpu", "gpu"])
def device(request):
    return request.param


@contextmanager
def only(device):
    """The CPU stands in whenever the GPU fails, which would let a broken shader pass."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("update_totals", "filled_length") if device == "gpu" else ():
            patch.delattr(kernels, name)
        yield


def read(device, text, image):
    with only(device):
        return Sensors(text, device=device).read(image)


def picture(seed):
    """Half noise, half a few levels, so that ties and exact limits occur."""
    random = np.random.default_rng(seed)
    image = random.integers(0, 256, (HEIGHT, WIDTH, 4), np.uint8)
    image[::2] = random.choice(np.uint8([0, 51, 100, 102, 200, 255]), image[::2].shape)
    return image


@st.composite
def rects(draw):
    x, y = draw(st.integers(0, WIDTH - 1)), draw(st.integers(0, HEIGHT - 1))
    return [x, y, draw(st.integers(1, WIDTH - x)), draw(st.integers(1, HEIGHT - y))]


shares = st.integers(0, 20).map(lambda twentieths: twentieths / 20)
bounds = st.dictionaries(st.sampled_from(list(reference.COMPARE)), shares, max_size=2).map(
    lambda d: list(d.items())
)
degrees = st.integers(0, 36).map(lambda tens: tens * 10)
seeds = st.integers(0, 1000)


@seeded
@given(seeds, rects(), st.none() | st.tuples(degrees, degrees), bounds, bounds)
def test_hsv_fraction(device, seed, rect, hue, saturation, value):
    tests = [f"hue={list(hue)}"] if hue else []
    tests += [
        f"{name}{sign}{limit}"
        for name, each in (("saturation", saturation), ("value", value))
        for sign, limit in each
    ]
    got = read(device, f"x = region_fraction({', '.join([str(rect), *tests])})", picture(seed))["x"]
    assert got == pytest.approx(
        reference.hsv_fraction(picture(seed), rect, hue, saturation, value), abs=1e-12
    )


@seeded
@given(seeds, rects(), st.tuples(*[st.integers(0, 255)] * 3), st.integers(0, 255))
def test_colour_fraction_and_brightness(device, seed, rect, rgb, tolerance):
    text = f'x = region_fraction({rect}, color="#{bytes(rgb).hex()}", tolerance={tolerance})'
    got = read(device, f"{text}\ny = region_brightness({rect})", picture(seed))
    assert got["x"] == pytest.approx(
        reference.colour_fraction(picture(seed), rect, rgb, tolerance), abs=1e-12
    )
    assert got["y"] == pytest.approx(reference.brightness(picture(seed), rect), abs=0.002)


@seeded
@given(seeds, rects(), st.sampled_from(list(reference.TOWARD)), st.integers(0, 100))
def test_bar_fill(device, seed, rect, toward, filled):
    image = picture(seed)
    image[:filled, : filled * 3 // 2][seed % 3 :: 1 + seed % 2] = 255
    got = read(device, f'x = bar_fill({rect}, color="#ffffff", tolerance=160, toward="{toward}")', image)
    assert got["x"] == reference.bar_fill(image, rect, 95, toward)


edits = st.lists(
    st.lists(st.tuples(rects(), st.integers(0, 3), st.integers(0, 255)), max_size=3), min_size=1, max_size=9
)


def edited(seed, frames):
    """One array, changed in place, as a capture library reuses its buffer."""
    image = picture(seed)
    yield image
    for strokes in frames:
        for (x, y, width, height), channel, level in strokes:
            image[y : y + 1 + height // 8, x : x + 1 + width // 8, channel] = level
        yield image


@seeded
@given(seeds, edits, st.booleans())
def test_the_change_map_and_its_copies(device, seed, frames, keep):
    changes, last, kept = ChangeMap(choose_gpu(device, [])), None, []
    for image in edited(seed, frames):
        with only(device):
            frame = changes.advance(image)
        assert np.array_equal(frame.image[..., :3], image[..., :3])
        if last is not None:
            assert np.array_equal(frame.stamps != last[0], reference.changed_tiles(last[1], image))
        last = frame.stamps, image.copy()
        kept += [(frame.image[1:, :, :3], image[1:, :, :3].copy())] if keep else []
    assert all(np.array_equal(held, was) for held, was in kept)


@settings(seeded, max_examples=40)
@given(seeds, edits, st.lists(rects(), min_size=1, max_size=4))
def test_skipping_unchanged_tiles_never_changes_a_value(device, seed, frames, areas):
    text = "".join(
        f"f{n} = region_fraction({rect}, hue=[300, 90], value>0.3)\nb{n} = region_brightness({rect})\n"
        f"r{n} = bar_fill({rect}, saturation>0.6)\nc{n} = region_changed({rect})\nd{n} = b{n} - @b{n}\n"
        for n, rect in enumerate(areas)
    )
    running, previous = Sensors(text, device=device), None
    for image in edited(seed, frames):
        afresh = Sensors(text)
        if previous is not None:
            afresh.read(previous)
        with only(device):
            got = running.read(image)
        assert got == afresh.read(image.copy())
        previous = image.copy()


@seeded
@given(seeds, rects(), st.sampled_from([12, 40, 120]), st.sampled_from([1, 8]))
def test_changed_pixels(seed, rect, noise, calm):
    random, place = np.random.default_rng(seed), Rect(*rect).slices
    old = picture(seed) // calm
    shifts = random.integers(-noise // 2, noise, old.shape) * (
        random.random((HEIGHT, WIDTH, 1)) < seed / 1000
    )
    new = (old + shifts).clip(0, 255).astype(np.uint8)
    assert (changed_pixels(old[place], new[place]) == reference.changed_pixels(old[place], new[place])).all()


def test_a_buffer_that_changes_all_over_is_read_without_a_copy_and_never_gives_a_stale_value(device):
    text = "a = region_fraction([5, 5, 90, 70], hue=[0, 90])\nb = bar_fill([0, 40, 150, 9], value>0.3)"
    running, image = Sensors(text, device=device), picture(0)
    for step, whole in enumerate([0, 1, 1, 0, 0, 1, 0, 1, 1, 0]):
        part = np.s_[:] if whole else np.s_[38:48, 9:30]
        image[part] = picture(step + 1)[part]
        with only(device):
            got = running.read(image)
        assert got == Sensors(text).read(image)
        assert np.shares_memory(running._view.frame.image, image) == whole
