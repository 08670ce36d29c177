"""A tuning's folder: its plan in one JSON file, beside the results and logs of a series.

Every game follows from the plan and the results before it. So a run resumes by starting again with
a pool that answers from the results file while it can. Any change to which games a plan leads to
needs a new `VERSION`.
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import orjson

from arena.bots.bundle.content import TUNING_STORE
from arena.config import read_text
from arena.contest.series import RESULTS, Results
from arena.contest.series_results import read_results
from arena.contest.tournament import entries
from arena.contest.tournament.store import STORE, StoredBot
from arena.contest.tuning.plan import TuningPlan
from arena.contest.tuning.ranges import Range
from arena.errors import UsageError
from arena.games import Json
from arena.referee.outcome import Outcome
from arena.results.scoring import Scoring
from arena.runner.job import Fixture, Job
from arena.runner.pool import OnResult, Pool
from arena.system import host_trouble
from arena.wire.schemas import Schema

VERSION = 1
MAX_STORE = 16 << 20


def _shape(**keys: Json) -> Json:
    return {"type": "object", "required": list(keys), "properties": keys}


def _list(**keys: Json) -> Json:
    return {"type": "array", "minItems": 1, "items": _shape(**keys)}


_TEXT, _NUMBER, _FLAG = {"type": "string"}, {"type": "number"}, {"type": "boolean"}
_COUNT = {"type": "integer", "minimum": 2}
_SETTINGS: dict[str, Json] = {
    "seed": _TEXT,
    "seats": _COUNT,
    "games": _COUNT,
    "shuffled": _FLAG,
    "keep_logs": {"enum": ["all", "faults", "none"]},
}
_ORIGIN = _shape(source=_TEXT, folder=_TEXT, confined=_FLAG, digest=_TEXT, started=_FLAG)
_STORE = _shape(
    version={"const": VERSION},
    terms=_shape(game=_TEXT, source=_TEXT, edition=_TEXT, rules={}, clock={}, strikes=_NUMBER),
    bots=_list(role=_TEXT, name=_TEXT, origin=_ORIGIN),
    ranges=_list(name=_TEXT, least=_NUMBER, most=_NUMBER, start=_NUMBER, whole=_FLAG),
    scoring=_shape(score={"enum": ["wins", "rank", "points"]}),
    result={"type": ["object", "null"]},
    **_SETTINGS,
)


def holds_tuning(folder: Path) -> bool:
    return (folder / TUNING_STORE).is_file()


def check_unused(folder: Path) -> None:
    if holds_tuning(folder):
        raise UsageError(
            f"{folder} already holds a tuning. `arena resume {folder}` carries it on; for a new "
            "one, give another --out."
        )
    results = folder / RESULTS
    has_results = results.is_file() and results.stat().st_size
    if has_results or (folder / STORE).exists() or any(folder.glob("*.jsonl.gz")):
        raise UsageError(f"{folder} holds other games: give another --out")


@dataclass
class TuningStore:
    folder: Path
    stored: Json

    @staticmethod
    def create(folder: Path, plan: TuningPlan) -> "TuningStore":
        bots = [entries.entry_of(bot, "entrant") for bot in (plan.bot, *plan.rivals)]
        if plan.terms.stand_in:
            bots.append(entries.entry_of(plan.terms.stand_in, "stand_in"))
        stored = {
            "version": VERSION,
            "terms": entries.terms_to_json(plan.terms),
            "bots": list(map(asdict, bots)),
            "ranges": list(map(asdict, plan.ranges)),
            "scoring": asdict(plan.scoring),
            **{key: getattr(plan, key) for key in _SETTINGS},
            "result": None,
        }
        store = TuningStore(folder, stored)
        store._write()
        return store

    @staticmethod
    def open(folder: Path) -> "TuningStore":
        path = folder / TUNING_STORE
        try:
            stored = orjson.loads(read_text(path, MAX_STORE))
        except orjson.JSONDecodeError as error:
            raise UsageError(f"{path} is damaged: {error}") from None
        match stored:
            case {"version": int(version)} if version > VERSION:
                raise UsageError(
                    f"{path} has version {version}, and this arena reads up to {VERSION}. "
                    "Upgrade koth-arena."
                )
        if problem := Schema(_STORE).problem(stored):
            raise UsageError(f"{path} is damaged: {problem}")
        return TuningStore(folder, stored)

    @property
    def result(self) -> Json | None:
        """What `--json` prints, once the tuning has finished."""
        result: Json | None = self.stored["result"]
        return result

    @property
    def scoring(self) -> Scoring:
        return Scoring(**self.stored["scoring"])

    @property
    def ranges(self) -> list[Range]:
        return [Range(**it) for it in self.stored["ranges"]]

    def plan_again(self, warn: Callable[[str], None]) -> TuningPlan:
        """The plan, if its game and its bots are what they were."""
        bots = [StoredBot(**it) for it in self.stored["bots"]]
        terms, (bot, *rivals) = entries.field_again(self.stored["terms"], bots, warn, "tuning")
        settings = {key: self.stored[key] for key in _SETTINGS}
        return TuningPlan(bot, self.ranges, rivals, terms, scoring=self.scoring, **settings)

    def finish(self, result: Json) -> None:
        self.stored["result"] = result
        self._write()

    def _write(self) -> None:
        """The file appears whole or not at all."""
        draft = self.folder / f"{TUNING_STORE}.new"
        with host_trouble.trying_to(f"write {draft}"):
            draft.write_bytes(orjson.dumps(self.stored, option=orjson.OPT_INDENT_2) + b"\n")
            draft.rename(self.folder / TUNING_STORE)


class RecordingPool(Pool):
    """Plays a game only if the results file does not have it yet, and then adds it there."""

    def __init__(self, pool: Pool, results: Results) -> None:
        self.size = pool.size
        self._pool = pool
        self._results = results
        self._unread = read_results(results.folder)
        self._read_ahead: dict[int, Outcome] = {}

    async def play(self, job: Job, on_result: OnResult) -> None:
        def record(job: Job, fixture: Fixture, outcome: Outcome) -> None:
            self._results.add(fixture, outcome)
            on_result(job, fixture, outcome)

        unplayed = []
        for fixture in job.fixtures:
            if outcome := self._stored(job, fixture):
                on_result(job, fixture, outcome)
            else:
                unplayed.append(fixture)
        if unplayed:
            await self._pool.play(replace(job, fixtures=tuple(unplayed)), record)

    def _stored(self, job: Job, fixture: Fixture) -> Outcome | None:
        """The file is in nearly the order in which games are asked for, so little is held."""
        while fixture.number not in self._read_ahead and (row := next(self._unread, None)):
            self._read_ahead[row.number] = row.outcome
        outcome = self._read_ahead.pop(fixture.number, None)
        planned = fixture.seed, [bot.name for bot in job.seated(fixture)]
        if outcome and (outcome.seed, [seat.bot for seat in outcome.seats]) != planned:
            raise UsageError(
                f"cannot resume: game {fixture.number} in {self._results.folder / RESULTS} is not "
                "this tuning's. Did another command write there?"
            )
        return outcome
