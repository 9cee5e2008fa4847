"""Turns the record of each tick into what a recording stores, with every secret left out."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from weakref import WeakKeyDictionary

from tercet.core import events
from tercet.core.errors import TercetError
from tercet.core.geometry import IDENTITY
from tercet.core.ports import Layout
from tercet.core.secrets import Secrets
from tercet.core.stand_ins import is_replaced
from tercet.playback.calldata import encode_call
from tercet.playback.event_recorder import TickRecord
from tercet.playback.samples import SampleWriter, encode_functions
from tercet.playback.state import encode_state
from tercet.recording.codec import COMPARED, Json, dumps, encode, encode_answer, encode_event
from tercet.recording.entries import Circumstances
from tercet.recording.writer import Line, Row
from tercet.runtime.action.verification import Verification
from tercet.sensors.measure import Undefined
from tercet.sensors.program import Program
from tercet.sensors.view import View


class Transcript:
    def __init__(self, program: Program, secrets: Secrets) -> None:
        """`secrets` is from `Secrets.for_recording`."""
        self.secrets = secrets
        self._first = program  # kept after `define` too, since a replay resumes with its atlas
        self._numbers: WeakKeyDictionary[Program, int] = WeakKeyDictionary({program: 0})
        self._alike: dict[Hashable, int] = {}
        self._stored: dict[int, tuple[Json, set[str]]] = {}  # a program's row, and its atlas files so far
        self._layout: tuple[Layout | None, Json] = None, {}
        self._samples = SampleWriter(secrets)

    def line(self, record: TickRecord) -> Line:
        tick, scrub = record.tick, self.secrets.scrub
        for added in record.secrets:
            self.secrets.add(added)
        inputs: Json = {}
        if tick.calls:
            inputs["calls"] = {
                str(number): encode_call(call, self._number(getattr(call, "program", None)))
                for number, call in tick.calls.items()
            }
        if tick.answers:
            inputs["answers"] = {str(number): encode_answer(each) for number, each in tick.answers.items()}
        again = bool(record.secrets)
        rows = self.new_rows(again=again) if inputs or record.told or again else []
        inputs |= {"jobs": list(tick.finished)} if tick.finished else {}
        inputs |= {} if tick.alarm is None else {"alarm": tick.alarm}
        inputs = scrub(inputs)
        afresh = record.state is not None or record.dropped
        inputs |= self._samples.inputs(tick.samples, record.secret_results, afresh=afresh)
        # A call may name a word of a title, which a replay must then find there.
        if tick.layout != self._layout[0] or (self.secrets and (again or tick.calls)):
            self._layout = tick.layout, scrub(encode(tick.layout))
        state = encode_state(record.state, scrub) if record.state else None
        return Line(
            tick.number,
            tick.time,
            record.frame,
            self._layout[1],
            inputs,
            [*self._comparisons(record), *self.events(record)],
            self.values(record),
            state,
            rows,
            record.dropped,
        )

    def events(self, record: TickRecord) -> list[tuple[str, Json]]:
        told = []
        for event in record.told:
            kind, data = encode_event(event)
            if isinstance(event, events.Decided) and event.verdict.number in record.circumstances:
                data["trial"] = self._trial(record.circumstances[event.verdict.number], event.trial)
            told.append((kind, self.secrets.scrub(data)))
        return told

    def _comparisons(self, record: TickRecord) -> list[tuple[str, Json]]:
        """Those with a secret. A replay makes the others again."""
        scrubbed = (self.secrets.scrub(encode(each)) for each in record.comparisons)
        return [(COMPARED, data) for data in scrubbed if is_replaced(data["text"])]

    def values(self, record: TickRecord) -> Json:
        return record.values and self.secrets.scrub(encode(record.values), "values")

    def new_rows(self, *, again: bool = False) -> list[Row]:
        """The sensors and atlas files that are not stored yet. `again` is for when a secret has come up."""
        rows: list[Row] = []
        fresh = set()
        for program, number in list(self._numbers.items()):
            if number not in self._stored:
                fresh.add(number)
                self._stored[number] = _described(program), set()
            names = self._stored[number][1]
            files = dict(program.instruments.atlas.files)
            rows += [("atlas", (number, name, data)) for name, data in files.items() if name not in names]
            names.update(files)
        for number in sorted(self._stored if again else fresh):
            rows.append(("programs", (number, dumps(self._scrubbed(self._stored[number][0])))))
        return rows

    def _scrubbed(self, described: Json) -> Json:
        """The names and types of functions are no texts, and a replay needs them as they are."""
        return {
            key: item if key == "functions" else self.secrets.scrub(item, key)
            for key, item in described.items()
        }

    def _trial(self, known: Circumstances, verification: Verification) -> Json:
        """With the regions, which are worked out here, off the tick, from parts that never change."""
        program, watch = verification.program, verification.watch
        texts = filter(None, (known.precondition or watch.expect.text, known.fails_if))
        fit = IDENTITY if isinstance(watch.before.fit, Undefined) else watch.before.fit
        view, regions = View(None, fit=fit, params=known.params), [*map(tuple, known.regions)]
        for text in texts:
            with suppress(TercetError):  # The text of a settling verdict is no expression.
                regions += program.condition(text).regions(view)
        trial: Json = encode(replace(known, regions=(), program=self._numbers.get(program, 0)))
        return trial | {"regions": [{"name": name, "rect": list(rect)} for name, rect in regions]}

    def _number(self, program: Program | None) -> int | None:
        """A plan that is run many times brings the same sensors each time, which are stored once."""
        if program is None:
            return None
        files = frozenset(dict(program.instruments.atlas.files).items())
        content = program.source.text, program.size, files, tuple(program.functions.values())
        number = self._numbers[program] = self._alike.setdefault(content, len(self._alike) + 1)
        return number


def _described(program: Program) -> Json:
    source = program.source
    whole_file = source.line == 1 and Path(source.name).suffix not in (".yaml", ".yml", ".json")
    path = str(Path(source.name).absolute()) if whole_file and Path(source.name).is_file() else None
    functions = {"functions": encode_functions(program.functions)} if program.functions else {}
    return {"sensors": source.text, "size": encode(program.size), "path": path, **functions}
