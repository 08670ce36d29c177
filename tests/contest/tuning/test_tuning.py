"""`arena tune`: its ranges, its games, its store, and one real run."""

import json
import shlex
import shutil
from dataclasses import replace

import pytest
import trio

from arena.bots.bot import Bot
from arena.bots.resolve import resolve_bot
from arena.bots.variants.params import Parameter, Params
from arena.catalog import find_game
from arena.cli import tuning as command
from arena.contest.series import Results
from arena.contest.tuning.plan import Schedule, TuningPlan
from arena.contest.tuning.ranges import Range, ranges_of
from arena.contest.tuning.run import Tuning
from arena.contest.tuning.search import Unplayable
from arena.contest.tuning.store import RecordingPool, TuningStore, check_unused
from arena.errors import UsageError
from arena.referee.outcome import Fault, FaultKind
from arena.results.scoring import Scoring
from tests.contest.contests import (
    HIGHEST,
    PATIENT,
    InProcessPool,
    Stopped,
    as_json,
    terms_of,
    write_bot,
)
from tests.support import ROOT, arena, need, records

DECLARED = {
    "DEPTH": Parameter(3, 1, 8),
    "GREED": Parameter(0.5, 0.0, 1.0),
    "OPEN": Parameter(1.0, 0.0),
    "STYLE": Parameter("calm"),
}
MINE = Bot("mine", "", "", params=Params(DECLARED))
PLAIN = Bot("plain", "", "", env={"B": "2"})
NUMBER = Range("N", 0, 9, 2, whole=True)


@pytest.mark.parametrize(
    ("bot", "options", "expected"),
    [
        (MINE, [], [("DEPTH", 1, 8, 3, True), ("GREED", 0, 1, 0.5, False)]),
        (MINE.with_params({"DEPTH": 6}), ["DEPTH"], [("DEPTH", 1, 8, 6, True)]),
        (MINE, ["OPEN = 2.0 : 4"], [("OPEN", 2, 4, 1, False)]),
        (PLAIN, ["A=-1.0:0", "B=0:5"], [("A", -1, 0, -0.5, False), ("B", 0, 5, 2, True)]),
    ],
)
def test_ranges_come_from_the_declarations_or_the_options(bot, options, expected):
    assert ranges_of(bot, options) == [Range(*it) for it in expected]


@pytest.mark.parametrize(
    ("bot", "options", "said"),
    [
        (PLAIN, [], "declares no parameter"),
        (PLAIN, ["A"], "no declared range"),
        (PLAIN, ["A=0-1"], "A=MIN:MAX"),
        (PLAIN, ["A=1:1"], "below the second"),
        (PLAIN, ["A=0:inf"], "takes a number"),
        (PLAIN, ["A=0:1", "A=0:2"], "given twice"),
        (MINE, ["DEPHT=1:2"], "Did you mean DEPTH"),
        (MINE, ["DEPTH=0:8"], "out of range"),
        (MINE, ["STYLE=0:1"], "takes a number"),
        (MINE, ["STYLE"], "declared as text"),
        (MINE, ["OPEN"], "no declared range"),
        (MINE, ["depth"], "Did you mean DEPTH"),
    ],
)
def test_a_bad_range_is_refused(bot, options, said):
    with pytest.raises(UsageError, match=said):
        ranges_of(bot, options)


class NumberPool(InProcessPool):
    """A bot names its parameter N. With a `peak`, it names less the further N is from that."""

    peak = None

    def outcome(self, job, fixture):
        numbers = (int(bot.params.given.get("N", 5)) for bot in job.bots)
        named = (n if self.peak is None else 9 - 2 * abs(n - self.peak) for n in numbers)
        bots = [replace(bot, name=f"b{max(n, 0)}") for bot, n in zip(job.bots, named, strict=True)]
        outcome = super().outcome(replace(job, bots=bots), fixture)
        seats = zip(outcome.seats, job.seated(fixture), strict=True)
        return replace(outcome, seats=tuple(replace(seat, bot=bot.name) for seat, bot in seats))


def plan_of(bot=PLAIN, ranges=(NUMBER,), rivals=(), seats=2, games=240):
    return TuningPlan(bot, ranges, rivals, terms_of(), "s", Scoring(), seats, games)


def tuned(plan, pool):
    tuning = Tuning(plan)
    trio.run(tuning.play, pool, "", lambda *_: None)
    return tuning.to_json()


def test_it_finds_a_whole_number_inside_its_range_in_any_order_of_play():
    pools = [NumberPool(shuffle=shuffle) for shuffle in (1, 2)]
    for pool in pools:
        pool.peak = 6
    first, second = (tuned(plan_of(), pool) for pool in pools)
    assert first == second
    assert (first["params"], first["verdict"]) == ({"N": 6}, "stronger")
    assert first["games"] == len(pools[0].played) <= 240


@pytest.mark.parametrize(("seats", "rivals"), [(2, 0), (5, 0), (3, 2)])
def test_candidates_change_places_on_the_same_dice_and_the_verdict_has_fresh_seeds(seats, rivals):
    pool = NumberPool()
    field = [Bot(f"rival{n}", "", "") for n in range(rivals)]
    plan = plan_of(ranges=[replace(NUMBER, start=5)], rivals=field, seats=seats, games=150)
    searched = tuned(plan, pool)["search"]["games"]
    search, verdict = sorted(pool.played)[:searched], sorted(pool.played)[searched:]
    for (_, seed, names), (_, same, others) in zip(search[::2], search[1::2], strict=True):
        mirrored = [
            name.replace("(+)", "(?)").replace("(-)", "(+)").replace("(?)", "(-)") for name in names
        ]
        assert (seed, mirrored) == (same, others)
        assert sum("rival" in name for name in names) == rivals
    seeds = {seed for _, seed, _ in search}
    assert len(seeds) == searched / 2
    assert verdict
    assert not seeds & {seed for _, seed, _ in verdict}


def test_a_search_that_ends_where_it_began_claims_nothing():
    result = tuned(plan_of(ranges=[Range("IDLE", 0.0, 1.0, 0.25, whole=False)]), NumberPool())
    assert (result["params"], result["verdict"]) == ({"IDLE": 0.25}, "equal")
    assert (result["comparison"], result["search"]["play_varied"]) == (None, False)


def test_a_bot_that_cannot_play_stops_it_after_one_step():
    class Crashing(NumberPool):
        def outcome(self, job, fixture):
            outcome, crash = super().outcome(job, fixture), Fault(1, FaultKind.CRASH, "no int")
            seats = (replace(seat, forfeit=True, faults=(crash,)) for seat in outcome.seats)
            return replace(outcome, seats=tuple(seats))

    pool = Crashing()
    with pytest.raises(Unplayable, match="forfeited in every game so far: no int"):
        tuned(plan_of(), pool)
    assert len(pool.played) < 10


def carry_on(folder, plan, pool):
    with Results(folder) as results:
        return tuned(plan, RecordingPool(pool, results))


@pytest.mark.parametrize("stop", [0, 37, 161])
def test_a_resumed_run_plays_no_game_twice_and_ends_as_an_unbroken_one(tmp_path, stop):
    whole, before, after = NumberPool(), NumberPool(stop, shuffle=1), NumberPool(shuffle=2)
    expected = tuned(plan_of(), whole)
    with pytest.raises((Stopped, BaseExceptionGroup)):
        carry_on(tmp_path, plan_of(), before)
    assert carry_on(tmp_path, plan_of(), after) == expected
    assert (len(before.played), sorted(before.played + after.played)) == (
        stop,
        sorted(whole.played),
    )

    with pytest.raises(BaseExceptionGroup) as refusal:
        carry_on(tmp_path, replace(plan_of(), seed="other"), NumberPool())
    assert refusal.group_contains(UsageError, match="not this tuning's")


def test_a_store_refuses_a_changed_bot_a_later_version_and_damage(tmp_path):
    bot = resolve_bot(write_bot(tmp_path / "mine.sh", 1) + ":N=3", find_game(str(HIGHEST)))
    plan, path = plan_of(bot), tmp_path / "arena-tuning.json"
    TuningStore.create(tmp_path, plan)
    assert TuningStore.open(tmp_path).plan_again(print) == replace(plan, ranges=[NUMBER], rivals=[])
    with pytest.raises(UsageError, match="already holds a tuning"):
        check_unused(tmp_path)

    write_bot(tmp_path / "mine.sh", 2)
    with pytest.raises(UsageError, match="has changed since the tuning began"):
        TuningStore.open(tmp_path).plan_again(print)
    stored = json.loads(path.read_text())
    for text, said in [
        (json.dumps(stored | {"version": 2}), "Upgrade koth-arena"),
        (json.dumps(stored | {"ranges": [{}]}), "is damaged"),
        (json.dumps(stored | {"games": "many"}), "is damaged"),
        ("{", "is damaged"),
    ]:
        path.write_text(text)
        with pytest.raises(UsageError, match=said):
            TuningStore.open(tmp_path)


def test_a_stored_tuning_of_version_1_resumes(tmp_path, capfd):
    """The fixture lacks its comparison's last games. result.json is what the whole run printed."""
    need("jq")
    folder = shutil.copytree(ROOT / "tests/fixtures/tuning-v1", tmp_path / "t")
    before = (folder / "results.jsonl").read_text()
    command.resume(folder, 1, None, as_json=True)
    result = json.loads(capfd.readouterr().out)
    expected = json.loads((folder / "result.json").read_text())
    assert result.pop("comparison").items() >= expected.pop("comparison").items()
    assert result.items() >= expected.items()
    after = (folder / "results.jsonl").read_text()
    assert after.startswith(before)
    assert before.count("\n") < after.count("\n") == result["games"]


def test_too_few_games_or_an_address_is_refused_before_any_game(tmp_path):
    remote = resolve_bot("tcp://127.0.0.1:1", find_game("dots"))
    for plan, said in [(plan_of(games=5), "at least 6"), (plan_of(remote), "network address")]:
        with pytest.raises(UsageError, match=said):
            command.begin(plan, "highest", tmp_path / "out", 1, None, as_json=False)
    assert not (tmp_path / "out").exists()


def test_whole_ends_for_a_declared_decimal_get_a_warning(capfd):
    command._check(plan_of(MINE, ranges_of(MINE, ["DEPTH=2:4", "OPEN=0.0:2", "GREED=0:1"])), None)
    warned = " ".join(capfd.readouterr().err.split())
    assert "give --param GREED=0.0:1.0" in warned
    assert "DEPTH" not in warned and "OPEN" not in warned


def test_an_undecided_run_ends_with_a_compare_that_can_be_pasted(tmp_path):
    write_bot(tmp_path / "my bot/bot.sh", "'$N'")
    declared = "[params]\nN = { default = 4, min = 0, max = 9 }"
    (tmp_path / "my bot/bot.toml").write_text(f'name = "mine"\nrun = "./bot.sh"\n{declared}')
    options = ("--games", 24, "--rule", "die=2", "--seed", "s", *PATIENT)
    said = arena("tune", HIGHEST, "my bot", *options, cwd=tmp_path).stdout
    _, *words = shlex.split(said.splitlines()[-1].removeprefix("Test on:"))
    tuned = said.partition("The search found:")[2].split()[0]
    assert words[2:4] == [f"./my bot:{tuned}", "./my bot:N=4"] and "--rule=die=2" in words
    assert as_json(*words, "--games", 4, *PATIENT, cwd=tmp_path)["games"] == 4


def test_a_real_run_finds_the_best_number_and_shows_it_again(tmp_path):
    write_bot(tmp_path / "mine/bot.sh", "'$N'")
    declared = "[params]\nN = { default = 4, min = 0, max = 9 }"
    (tmp_path / "mine/bot.toml").write_text(f'name = "mine"\nrun = "./bot.sh"\n{declared}')
    options = ("--games", 150, "--rule", "die=2", "--seed", "s", "--out", "mine/t", *PATIENT)
    said = arena("tune", HIGHEST, "mine", *options, cwd=tmp_path).stdout
    assert "mine (tuned) is stronger than mine (start)" in said
    assert "making them the defaults:\n  N=9\n" in said

    result = as_json("resume", "mine/t", cwd=tmp_path)
    logs = sorted((tmp_path / "mine/t").glob("*.jsonl.gz"))
    assert (result["params"], result["verdict"], result["games"]) == (
        {"N": 9},
        "stronger",
        len(logs),
    )
    seeds = [records(log, "sent", 0)[0]["message"]["bot_seed"] for log in logs[:2]]
    assert seeds[0] == seeds[1]
    stored = json.loads((tmp_path / "mine/t/arena-tuning.json").read_text())
    bot = resolve_bot(str(tmp_path / "mine"), find_game("dots"))
    assert bot.digest == stored["bots"][0]["origin"]["digest"]  # its own run is no part of the bot


def test_a_schedule_keeps_to_its_games_and_a_long_one_has_work_for_many_cores():
    for games in (2, 3, 50, 2000, 66_667, 6_000_000):
        steps, probes, seeds = Schedule.of(games)
        assert 0.65 * games < 2 * steps * probes * seeds <= games
    assert [2 * Schedule.of(games).probes for games in (2000, 66_667)] == [8, 110]
