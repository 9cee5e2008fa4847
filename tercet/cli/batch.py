"""`tercet run --each`: a plan's `before` steps, its `steps` for each row, and its `after` steps."""

from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from tercet.cli.event_printer import EventPrinter
from tercet.cli.output import Output
from tercet.cli.results import ResultsFile
from tercet.cli.rows import Row, read_rows
from tercet.core.errors import StoppedError, TercetError
from tercet.core.guards import Guards
from tercet.core.secrets import Secrets
from tercet.core.verdict import HandedOff, Result
from tercet.runtime.interpreter.once import OnceKeys
from tercet.runtime.interpreter.steps import unresolved
from tercet.runtime.plan.planfile import PlanFile
from tercet.runtime.plan.steps import CompiledPlan, PlanCompiler, Step
from tercet.runtime.plan.subgoal import Plan
from tercet.runtime.plan.texts import PARAMETER, secret_texts, secrets_of
from tercet.sensors.program import Program
from tercet.sensors.values import Params

ROW_NUMBER = "row_number"
STATUSES = ("done", "skipped", "handed_off", "not_run")

Run = Callable[[PlanFile, Params], Result]
HandOff = tuple[int | None, HandedOff]  # with its row, if it was in one


def parameter_names(plan: Plan, *texts: str) -> set[str]:
    """Every `$name` in the plan and the texts."""
    return set(PARAMETER.findall(f"{plan!r} {' '.join(texts)}"))


def keyed_steps(compiled: CompiledPlan) -> list[Step]:
    return [step for top in compiled.steps for step in top.walk() if step.once_key is not None]


@dataclass(frozen=True, slots=True)
class Part:
    """Some of a plan's steps as a plan of their own, with the parameters that they use."""

    plan: PlanFile
    params: Params


class Batch:
    """Making one checks every row, and sends and writes nothing."""

    def __init__(
        self, loaded: PlanFile, program: Program, given: Params, flags: Namespace, output: Output
    ) -> None:
        plan = loaded.plan
        if flags.keep_going and not plan.safe_state:
            raise TercetError(
                f"--keep-going needs a `safe_state` in {loaded.places.name}: the steps or actions that leave "
                "the program ready for the next row, such as `safe_state: {press: escape}`"
            )
        self._loaded, self._program, self._flags, self._output = loaded, program, flags, output
        self._given, self._first = plan.with_defaults(given), flags.from_row or 1
        self._before, self._each, self._after = map(self._part, ("before", "steps", "after"))
        names = {*plan.params, *parameter_names(plan, program.source.text)}
        self._numbered = ROW_NUMBER in names - self._given.keys()
        self.rows = read_rows(flags.each, names, flags.encoding, sheet_name=flags.sheet, warn=output.warn)
        if self._first > len(self.rows):
            raise TercetError(f"--from-row {self._first}: the last row of {flags.each} is {len(self.rows)}")
        self._secrets = [{"text": text, "secret": True} for text in dict.fromkeys(secret_texts(plan))]
        for row in self.rows:  # Any row, and the steps before them all, may show another row's secret.
            self._secrets_with(row)
        around = [step for key in ("before", "after") for step in self._checked_around(key)]
        self._keyed = {row.number: self._checked(row) for row in self.rows[self._first - 1 :]}
        self.has_keys = bool(around) or any(self._keyed.values())
        self._listed = [name for name in self.rows[0].params if f"${name}" not in secret_texts(self._secrets)]
        self._statuses: Counter[str] = Counter()
        wanted = flags.results and not flags.dry_run
        self._results = ResultsFile(flags.results, self._listed, self._first) if wanted else None

    def _part(self, key: str) -> Part:
        plan = self._loaded.plan.only(getattr(self._loaded.plan, key)).model_copy(update={"params": {}})
        names = parameter_names(plan, self._program.source.text)
        params = {name: value for name, value in self._given.items() if name in names}
        return Part(
            replace(self._loaded, plan=plan, places=self._loaded.places.renamed(key, "steps")), params
        )

    def _compiled(self, part: Part, params: Params) -> CompiledPlan:
        return PlanCompiler(self._program, params, Guards(), places=part.plan.places).course(part.plan.plan)

    def _checked_around(self, key: str) -> list[Step]:
        part = self._before if key == "before" else self._after
        try:
            return keyed_steps(self._compiled(part, part.params)) if part.plan.plan.steps else []
        except TercetError as error:
            of_rows = {*self.rows[0].params, ROW_NUMBER} & set(
                PARAMETER.findall(str(error))
            ) - part.params.keys()
            raise TercetError(
                f"{error}; `{key}` runs once, so it has no row" if of_rows else str(error)
            ) from None

    def _checked(self, row: Row) -> list[Step]:
        """Raises if the plan cannot run with this row. Returns its steps that have a `once` key."""
        self._secrets_with(row)
        try:
            return keyed_steps(self._compiled(self._each, self._params(row)))
        except TercetError as error:
            if "$" not in str(error).split("\n")[0] and row.number == self._first:
                raise
            raise TercetError(f"{self._flags.each}:{row.line}: with this row, {error}") from None

    def _secrets_with(self, row: Row) -> Secrets:
        """Makes this row's secrets the most recent, whose short parts are hidden too."""
        self._output.secrets.add(secrets_of(self._secrets, {**self._given, **self._params(row)}))
        return self._output.secrets

    def _params(self, row: Row) -> Params:
        return {**({ROW_NUMBER: row.number} if self._numbered else {}), **self._each.params, **row.params}

    def begin(self) -> None:
        """Finds out whether the results can be written, before the program is started."""
        if self._results:
            self._results.begin()

    def run(
        self, run: Run, settle: Callable[[], object], keys: OnceKeys, printer: EventPrinter
    ) -> list[HandOff]:
        """A hand-off stops the batch, unless nothing was sent or it may go on from the safe state."""
        self._not_run(self.rows[: self._first - 1])
        handed_off: list[HandOff] = self._around(self._before, run)
        stopped, left = bool(handed_off), self.rows[self._first - 1 :]
        ended = 0
        try:
            for row in () if stopped else self._output.progress(left, len(left), "rows"):
                printer.row = row.number
                try:
                    status, result, stopped = self._row(row, run, keys)
                except StoppedError as error:  # The panic key or a person's hand came between two rows.
                    handed_off.append(
                        (row.number, HandedOff(step="the row's start", why=str(error), unknown=False))
                    )
                    stopped = True
                    break
                except (TercetError, KeyboardInterrupt) as error:
                    ended += 1
                    cut_off = HandedOff(step="", why=str(error) or "it was interrupted", unknown=True)
                    self._tell(row, "handed_off", cut_off)
                    raise
                ended += 1
                handed_off += [] if result is None else [(row.number, result)]
                self._tell(row, status, result)
                if stopped:
                    break
                if result is not None and result.safe:
                    settle()  # What the safe state's last action does must not confirm the next row's first.
        finally:
            printer.row = None
            self._not_run(left[ended:])
        if stopped and self._after.plan.plan.steps:
            self._output.warn("the `after` steps were not run, since the program's state is unknown")
        return handed_off if stopped else handed_off + self._around(self._after, run)

    def summary(self) -> str:
        """How the rows ended, and where their results are."""
        counts = (
            f"{self._statuses[each]:,} {each.replace('_', ' ')}" for each in STATUSES if self._statuses[each]
        )
        return ", ".join(counts) + (f"; the results are in {self._flags.results}" if self._results else "")

    def _around(self, part: Part, run: Run) -> list[HandOff]:
        result = run(part.plan, part.params) if part.plan.plan.steps else None
        return [(None, result)] if isinstance(result, HandedOff) else []

    def _row(self, row: Row, run: Run, keys: OnceKeys) -> tuple[str, HandedOff | None, bool]:
        """The row's status, its hand-off if any, and whether the batch must stop."""
        keyed = self._keyed[row.number]
        self._secrets_with(row)
        states = [keys.state(step.once_name, step.once_key or "") for step in keyed]
        if states and set(states) == {"done"}:
            return "skipped", None, False
        if "sent" in states:
            failure = unresolved(keyed[states.index("sent")])
            return "handed_off", HandedOff(step=failure.step, why=failure.why, unknown=True), False
        result = run(self._each.plan, self._params(row))
        if isinstance(result, HandedOff):
            return result.status, result, not (self._flags.keep_going and result.safe)
        return result.status, None, False

    def _not_run(self, rows: Sequence[Row]) -> None:
        self._statuses["not_run"] += len(rows)
        if self._results and rows:
            self._results.add(self._line(row, "not_run", None) for row in rows)
        for row in rows:
            self._output.record({"event": "row", "row": row.number, "line": row.line, "status": "not_run"})

    def _tell(self, row: Row, status: str, result: HandedOff | None) -> None:
        self._statuses[status] += 1
        if self._results:
            self._results.add([self._line(row, status, result)])
        why = {} if result is None else {"step": result.step, "why": result.why, **_cause(result)}
        self._output.record({"event": "row", "row": row.number, "line": row.line, "status": status, **why})
        self._output.say((f"row {row.number} of {len(self.rows)}: {status.replace('_', ' ')}", "bold"))

    def _line(self, row: Row, status: str, result: HandedOff | None) -> list[str]:
        cause = ["", ""] if result is None else [each or "" for each in _cause(result).values()]
        scrub = self._secrets_with(row).scrub
        texts = ["", ""] if result is None else [scrub(result.step), scrub(result.why, "why")]
        texts += [scrub(row.params[name], "text") for name in self._listed]
        return [str(row.number), str(row.line), status, *cause, *texts]


def _cause(result: HandedOff) -> dict[str, str | None]:
    """The cause or the reason in the last verdict of the step that failed, if that did not confirm it."""
    last = next((verdict for verdict in reversed(result.verdicts) if verdict.step == result.step), None)
    return {key: getattr(last, key, None) for key in ("cause", "reason")}
