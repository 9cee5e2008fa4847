"""`python -m tests.recording.remake` records the example's data again, and any sample that is missing.

A sample stands for the files that users have, so once its version is released it is never replaced.
Until then, `--samples` replaces them too.
"""

import sys

import tercet
from tests.commands import EXAMPLES, FIXTURES
from tests.recording.stories import counting, everything, idle, locating, sampling

SAMPLES = {
    FIXTURES / "recordings" / "version-2-calls.tercet": everything,
    FIXTURES / "recordings" / "version-2-desk.tercet": counting,
    FIXTURES / "recordings" / "version-2-locators.tercet": locating,
    FIXTURES / "recordings" / "version-2-samples.tercet": sampling,
}
SLACK = 4.0  # seconds of frames after each verdict, so that a slower judge than today's has enough


def main(replace_samples):
    for sample, story in SAMPLES.items():
        if replace_samples or not sample.exists():
            sample.unlink(missing_ok=True)
            story(sample)
    example = EXAMPLES / "recordings" / "terms.tercet"
    example.unlink(missing_ok=True)
    sensors = example.with_suffix(".sensors").read_text()
    with tercet.attach(world="desk", sensors=sensors, record=example) as runtime:
        runtime.act(tercet.click("Accept terms"), "agreed")
        idle(runtime, SLACK)
        runtime.act(tercet.press("ctrl+u"), "synced", fails_if="failed")
        idle(runtime, SLACK)


if __name__ == "__main__":
    main("--samples" in sys.argv)
