"""Samples as a recording holds them, so that a replay needs neither the function nor the file."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from tercet.core.recent import Recent
from tercet.core.samples import UNRECORDED, Poll, Sample, SecretResult
from tercet.core.secrets import Secrets
from tercet.core.stand_ins import revealed
from tercet.core.tree import TREE
from tercet.core.workers import job_key
from tercet.playback.inputs import expected_inputs
from tercet.recording.codec import Json, decode, encode
from tercet.recording.reader import Recording
from tercet.sensors.calls import Functions, Parameter, Sampled
from tercet.sensors.samples import MAX_CALLS, Sampler
from tercet.sensors.values import Type


class SampleWriter:
    """Leaves out a value that is the same as the last, since a file's text may come 15 times a second."""

    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self._last: Recent[str, tuple[Any, ...]] = Recent(MAX_CALLS)

    def inputs(self, samples: Iterable[Sample], results: Iterable[SecretResult], *, afresh: bool) -> Json:
        """`afresh` is for a tick at which a replay may begin."""
        if afresh:
            self._last.clear()
        data = {"samples": [*map(self._sample, samples)], "secret_results": [*map(self._result, results)]}
        return {key: items for key, items in data.items() if items}

    def _sample(self, sample: Sample) -> Json:
        held = type(sample.value), sample.value, sample.why
        same, self._last[sample.expression] = self._last.get(sample.expression) == held, held
        data: Json = self._secrets.scrub(
            encode(replace(sample, value=None, why=None if same else sample.why))
        )
        return data | ({"same": True} if same else {"value": self._scrubbed(sample.value)})

    def _result(self, result: SecretResult) -> Json:
        data: Json = self._secrets.scrub(encode(replace(result, operands=())))
        return data | {"operands": [*map(self._scrubbed, result.operands)]}

    def _scrubbed(self, value: Any) -> Any:
        if isinstance(value, list | dict):
            return self._secrets.scrub(value, "seen")
        return self._secrets.reading(value)


class RecordedSamples:
    def __init__(self, recording: Recording, secrets: Mapping[str, str]) -> None:
        self.results: dict[tuple[str, tuple[Any, ...]], bool] = {}
        self.by_tick: defaultdict[int, list[Sample]] = defaultdict(list)  # on which they came
        self._series: defaultdict[str, list[Sample]] = defaultdict(list)
        self._walks_ended: dict[float, float] = {}  # by when they began
        self._deliveries: list[float] = []  # when each receipt came
        if not any(map(recording.has_input, ("samples", "secret_results"))):
            return
        with recording.decoding():
            for tick, time, inputs in recording.inputs():
                self._deliveries += [time for each in inputs.get("answers", {}).values() if "receipt" in each]
                for data in revealed(inputs.get("samples", []), secrets):
                    sample: Sample = decode(Sample, data)
                    series = self._series[sample.expression]
                    if data.get("same"):
                        last = series[-1] if series else replace(sample, why=UNRECORDED)
                        sample = replace(sample, value=last.value, why=last.why)
                    series.append(sample)
                    self._walks_ended |= {sample.began: time} if sample.expression == TREE else {}
                    self.by_tick[tick].append(sample)
                for data in revealed(inputs.get("secret_results", []), secrets):
                    self.results[data["expression"], tuple(data["operands"])] = bool(data["holds"])
        for series in self._series.values():
            series.sort(key=lambda sample: sample.began)

    def answer(self, poll: Poll, time: float, since: float = -math.inf, until: float = math.inf) -> Sample:
        """For the recorded `time`. `since` and `until` are the inputs around it, which no sample crosses."""
        series = self._series.get(poll.expression, [])
        if poll.function == TREE:  # Input does not wait for a walk, and may have overtaken it.
            series = [each for each in series if self._walks_ended[each.began] <= until]
            # One that began while input was still being sent may show only a part of it.
            since = max([since, *self._deliveries[: bisect_right(self._deliveries, time)][-1:]])
        first, at, last = (bisect_left(series, each, key=lambda s: s.began) for each in (since, time, until))
        fitting = [*series[max(first, at) : last][:1], *series[first : min(at, last)][-1:]]
        if poll.image is not None:
            pixels = job_key("frame", poll.image)
            same = (
                each for each in (*reversed(series[: at + 1]), *series[at + 1 :]) if each.pixels == pixels
            )
            fitting = [found] if (found := next(same, None)) else series[max(first, at) : last][:1]
        if not fitting:
            return Sample(poll.expression, poll.began, why=UNRECORDED)
        return replace(fitting[0], began=poll.began)


def sampler_of(recording: Recording, secrets: Mapping[str, str]) -> Sampler:
    """Answers at once from the recording, for a verifier that goes by the recording's own times."""
    recorded = RecordedSamples(recording, secrets)
    inputs = [-math.inf, *(each.time for each in expected_inputs(recording) if not each.probe), math.inf]

    def answer(poll: Poll) -> Sample:
        following = bisect_left(inputs, poll.began)
        return recorded.answer(poll, poll.began, inputs[following - 1], inputs[following])

    sampler = Sampler(answer)
    sampler.recorded = recorded.results
    return sampler


def encode_functions(functions: Functions) -> list[Json]:
    return [
        {
            "name": each.name,
            "type": each.type.name,
            "parameters": [[name, kind.name, required] for name, kind, required in each.parameters],
            "more": each.more and each.more.name,
            "takes_frame": each.takes_frame,
        }
        for each in functions.values()
    ]


def decode_functions(data: Iterable[Json]) -> Functions:
    return {
        each["name"]: Sampled(
            each["name"],
            Type[each["type"]],
            tuple(Parameter(name, Type[kind], required) for name, kind, required in each["parameters"]),
            each["more"] and Type[each["more"]],
            each["takes_frame"],
        )
        for each in data
    }
