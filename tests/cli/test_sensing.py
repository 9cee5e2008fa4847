"""`tercet sense` and `tercet verify`, on images and videos as people have them."""

import io
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from tests.commands import in_process


def lamp(lit, size=(96, 64)):
    image = np.full((64, 96, 3), 204, np.uint8)
    image[16:48, 16:48] = 255 if lit else 51
    return cv2.resize(image, size, interpolation=cv2.INTER_NEAREST)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("s.txt").write_text(
        "light = region_brightness([20, 20, 24, 24])\nlit = light > 0.5\nrose = light > @light\n"
    )
    return lambda *arguments: in_process(capsys, *arguments)


def record(name=lambda step: f"{step * 100}.png", lit=lambda step: step > 12, steps=45):
    Path("frames").mkdir()
    for step in range(steps):
        cv2.imwrite(f"frames/{name(step)}", lamp(lit(step)))


def verify(command, frames="frames", *more):
    return command("verify", frames, "--sensors", "s.txt", "--expect", "lit", "--at", 1000, "--json", *more)


def test_sense_reads_images_in_order_and_says_why_a_value_is_undefined(command):
    record(steps=2, lit=bool)
    assert command("sense", "s.txt", "frames/0.png", "frames/100.png", "--json").lines == [
        {
            "frame": "frames/0.png",
            "values": {"light": 0.2, "lit": False, "rose": None},
            "why": {"rose": "there is no earlier frame for `@`"},
        },
        {"frame": "frames/100.png", "values": {"light": 1, "lit": True, "rose": True}},
    ]
    assert "rose  = undefined: there is no earlier frame" in command("sense", "s.txt", "frames").out


def test_sense_warns_of_an_empty_sensor_file(command):
    record(steps=1)
    Path("s.txt").write_text("")
    assert "s.txt defines no sensor" in command("sense", "s.txt", "frames").err


@pytest.mark.parametrize(
    "form", ["L.png", "P.png", "RGBA.png", "LA.png", "I;16.png", "P.gif", "RGB.BMP", "RGB.tif", "CMYK.tif"]
)
def test_any_usual_format_and_depth_gives_the_same_value(command, form):
    mode, picture = form.split(".")[0], Image.fromarray(lamp(False))
    picture = (
        Image.fromarray(lamp(False)[..., 0].astype(np.uint16) * 257)
        if mode == "I;16"
        else picture.convert(mode)
    )
    if "A" in mode:
        picture.putalpha(0)
    picture.save(form)
    assert command("sense", "s.txt", form, "--json").lines[0]["values"]["light"] == 0.2


def test_a_corrupt_huge_or_missing_image_is_named(command):
    whole = io.BytesIO()
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (64, 64, 3), np.uint8)).save(whole, "jpeg")
    Path("cut.jpg").write_bytes(whole.getvalue()[:900])
    Path("text.png").write_text("not a picture")
    Image.new("1", (20_000, 8)).save("wide.png")
    for name, cause in {
        "cut.jpg": "corrupt",
        "text.png": "not an image",
        "wide.png": "limit",
        "cut.png": "no such file",
    }.items():
        ran = command("sense", "s.txt", name)
        assert (ran.status, ran.err.startswith(f"tercet: {name}: "), cause in ran.err) == (2, True, True)


@pytest.mark.parametrize(
    ("lit", "status", "line"),
    [
        (lambda step: step > 12, 0, {"outcome": "confirmed", "reason": None, "decided_ms": 700}),
        (lambda step: False, 1, {"outcome": "refuted", "reason": None, "decided_ms": 2000}),
        (lambda step: True, 3, {"outcome": "undetermined", "reason": "held_before", "decided_ms": 3400}),
    ],
)
def test_verify_gives_the_outcome_and_its_status_whatever_else_lies_in_the_folder(command, lit, status, line):
    record(lit=lit)
    for stray in ("Thumbs.db", "._100.png", "notes.txt", "contact sheet.png"):
        Path("frames", stray).write_text("stray")
    ran = verify(command)
    assert (ran.status, ran.lines) == (status, [line])


def test_with_fps_images_are_in_natural_order(command):
    record(name=lambda step: f"Shot {step}.PNG")
    assert "give --fps" in verify(command).err
    assert verify(command, "frames", "--fps", 10).lines[0]["decided_ms"] == 700


def test_a_video(command):
    record(name=lambda step: f"{step}.png")
    encode = [
        "ffmpeg",
        "-v",
        "error",
        "-r",
        "10",
        "-i",
        "frames/%d.png",
        "-crf",
        "23",
        "-pix_fmt",
        "yuv420p",
        "clip.mp4",
    ]
    subprocess.run(encode, check=True)
    assert verify(command, "clip.mp4").lines[0]["decided_ms"] == 700
    Path("cut.mp4").write_bytes(Path("clip.mp4").read_bytes()[:300])
    assert (verify(command, "cut.mp4").status, verify(command, "gone.mp4").status) == (2, 2)


def animation(*frames):
    """Writes clip.gif from pairs of a lamp's state and milliseconds."""
    first, *rest = (Image.fromarray(lamp(lit)) for lit, _ in frames)
    first.save("clip.gif", save_all=True, append_images=rest, duration=[ms for _, ms in frames])


@pytest.mark.parametrize(
    ("frames", "options", "answer"),
    [
        ([(False, 1300), (True, 4000)], (), "confirmed"),
        ([(False, 5000)], (), "refuted"),
        ([(False, 1300), (True, 100)], (), "unsettled"),
        ([(False, 1300), (True, 100), (False, 4000)], (), "refuted"),
        ([(False, 1300), (True, 4000)], ("--max-gap", 0.5), "no_frames"),
    ],
)
def test_a_frame_of_a_gif_lasts_as_long_as_the_file_says(command, frames, options, answer):
    animation(*frames)
    line = verify(command, "clip.gif", *options).lines[0]
    assert (line["reason"] or line["outcome"]) == answer


@pytest.mark.parametrize("name", ["clip.mp4", "clip.mkv"])
@pytest.mark.parametrize(("lit", "outcome"), [(lambda step: step > 12, "confirmed"), (bool, "undetermined")])
def test_a_video_that_stores_only_changed_frames(command, name, lit, outcome):
    record(name=lambda step: f"{step}.png", lit=lit)
    kept = "select='eq(n,0)+eq(n,1)+eq(n,13)+eq(n,44)'"
    subprocess.run(
        f"ffmpeg -v error -r 10 -i frames/%d.png -vf {kept} -fps_mode vfr {name}".split(), check=True
    )
    line = verify(command, name).lines[0]
    assert (line["outcome"], line["reason"] != "no_frames") == (outcome, True)


def test_the_last_frame_of_a_video_that_was_cut_short_does_not_last(command):
    record(name=lambda step: f"{step}.png", lit=lambda step: False)
    subprocess.run(
        ["ffmpeg", "-v", "error", "-r", "10", "-i", "frames/%d.png", "-c:v", "png", "a.avi"], check=True
    )
    Path("cut.avi").write_bytes(Path("a.avi").read_bytes()[: Path("a.avi").stat().st_size * 2 // 3])
    assert verify(command, "a.avi").lines[0]["outcome"] == "refuted"
    assert verify(command, "cut.avi").lines[0]["reason"] == "no_frames"


def test_frames_that_change_size_follow_a_declared_size(command):
    record()
    for step in range(13, 45):
        cv2.imwrite(f"frames/{step * 100}.png", lamp(False, (288, 192)))
    assert verify(command).lines[0]["outcome"] == "confirmed"  # the rectangle now lies on the light wall
    Path("s.txt").write_text("size = [96, 64]\n" + Path("s.txt").read_text())
    assert verify(command).lines[0]["outcome"] == "refuted"


def test_an_action_before_the_first_frame_is_refused(command):
    record(name=lambda step: f"{2000 + step * 100}.png")
    assert "before the first frame" in verify(command).err


def test_help_imports_no_numerical_library():
    code = "import sys, tercet.cli; tercet.cli.build_parser().format_help(); print('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"
