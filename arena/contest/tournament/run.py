"""Runs a tournament: draw a round, play whatever of it is unplayed, and draw again.

A first run and a resumed one are the same loop over the same store.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from arena.bots.bot import Bot
from arena.catalog import GameInfo, find_game
from arena.contest.formats import Round, Table
from arena.contest.tournament.entries import (
    entry_of,
    field_again,
    fillers,
    terms_to_json,
)
from arena.contest.tournament.store import (
    LOGS,
    STORE,
    Match,
    StoredBot,
    TournamentSettings,
    TournamentStore,
)
from arena.contest.tournament.tally import RoundTotals
from arena.errors import UsageError
from arena.games import Json
from arena.games.chance import derive
from arena.referee.outcome import Outcome
from arena.referee.terms import Terms
from arena.results.database import sole_writer
from arena.runner.batches import cut_series, cut_shuffled
from arena.runner.job import Fixture, Job
from arena.runner.pool import Pool
from arena.runner.seat_orders import balanced_order, given_order, rotated

MAX_ENTRANTS = 4096
USUAL_GAMES = 24

Watch = Callable[[int, int, int], None]
"""Called with a round's number, its games played so far, and its games in all."""


class Tournament:
    """`bots` are the store's entrants and fillers, by id. Get one from `begin` or `reopen`."""

    def __init__(self, store: TournamentStore, terms: Terms, bots: Sequence[Bot]) -> None:
        self.store = store
        self.terms = store.settings.scoring.applied_to(terms)
        self.bots = bots
        self._least = find_game(terms.game).seats_under(terms.rules).least
        self._order_of = balanced_order if store.settings.seat_orders == "balanced" else given_order
        self._shuffled = store.settings.seat_orders == "shuffled"
        self._seats_taken: Counter[tuple[int, int]] = Counter()
        self._next_game = 1

    async def play(self, pool: Pool, watch: Watch = lambda *_: None) -> None:
        """Play on to the end."""
        (self.store.folder / LOGS).mkdir(exist_ok=True)
        drawn = iter(self.store.rounds())
        rounds: list[Round] = []
        totals = RoundTotals(self.store)
        while matches := self._schedule_stored(next(drawn, [])) or self._draw(rounds):
            await self._play_round(pool, matches, partial(watch, len(rounds) + 1))
            rounds.append(totals.of(matches))
        self.store.finish()

    async def _play_round(
        self, pool: Pool, matches: Sequence[Match], watch: Callable[[int, int], None]
    ) -> None:
        numbers = range(matches[0].numbers.start, matches[-1].numbers.stop)
        played = self.store.count(numbers)

        def on_result(job: Job, fixture: Fixture, outcome: Outcome) -> None:
            nonlocal played
            self.store.add_game(fixture, outcome)
            played += 1
            watch(played, len(numbers))

        if played < len(numbers):
            watch(played, len(numbers))
            await pool.play_all((job for m in matches for job in self._jobs(m)), on_result)

    def _jobs(self, match: Match) -> Iterator[Job]:
        settings, first = self.store.settings, match.numbers.start
        logs = str(self.store.folder / LOGS)

        def seed_of(index: int) -> str:
            return derive(settings.seed, "game", first, index).hex()

        if match.numbers:
            bots = [self.bots[bot] for bot in match.seating]
            games = len(match.numbers)
            cut = cut_shuffled if self._shuffled else partial(cut_series, order_of=self._order_of)
            for fixtures in cut(len(bots), games, seed_of, first):
                if unplayed := self.store.unplayed(fixtures):
                    yield Job(self.terms, tuple(bots), unplayed, logs, settings.keep_logs)

    def _schedule_stored(self, matches: list[Match]) -> list[Match]:
        return [self._schedule(match) for match in matches]

    def _draw(self, rounds: Sequence[Round]) -> list[Match]:
        matches = [self._schedule(self._match(table)) for table in self.store.format.draw(rounds)]
        self.store.add_round(len(rounds) + 1, matches)
        return matches

    def _match(self, table: Table) -> Match:
        first, field = self._next_game, self.store.format.field
        if table.is_bye:
            return Match(table, (), range(first, first))
        spares: Sequence[int] = range(len(field.entrants), len(self.bots))
        if table.is_self_play:
            spares = table.entrants * self._least
        bots = sorted(table.entrants, key=lambda entrant: field.lot(entrant, "seats", first))
        bots += spares[: max(0, self._least - len(bots))]
        if self._shuffled:
            games = self.store.settings.games or USUAL_GAMES
            return Match(table, tuple(bots), range(first, first + games))
        games = self.store.settings.games or USUAL_GAMES + -USUAL_GAMES % len(bots)
        # A last seed that is not played in every rotation starts where it evens out earlier tables.
        last_order = min(
            (rotated(bots, turn) for turn in range(len(bots))),
            key=lambda order: sum(self._seats_taken[s] for s in _odd_seats(order, games)),
        )
        indexes = self._order_of(len(bots), games // len(bots))
        seating = tuple(bot for _, bot in sorted(zip(indexes, last_order, strict=True)))
        return Match(table, seating, range(first, first + games))

    def _schedule(self, match: Match) -> Match:
        self._next_game = match.numbers.stop
        if (seats := len(match.seating)) and not self._shuffled and not match.table.is_self_play:
            games = len(match.numbers)
            last_order = [match.seating[index] for index in self._order_of(seats, games // seats)]
            self._seats_taken.update(_odd_seats(last_order, games))
        return match


def _odd_seats(seating: Sequence[int], games: int) -> Iterator[tuple[int, int]]:
    """Each bot and its seat, in the games that are left over after the whole rotations."""
    for place, bot in enumerate(seating):
        for turn in range(games % len(seating)):
            yield bot, (place - turn) % len(seating)


def check_field(game: GameInfo, bots: Sequence[Bot]) -> None:
    if not 2 <= len(bots) <= MAX_ENTRANTS:
        raise UsageError(f"a tournament takes 2 to {MAX_ENTRANTS:,} bots, not {len(bots):,}")
    if any(bot.human for bot in bots):
        raise UsageError(f"a tournament is for programs: try `human` in `arena play {game.name}`")


def whole_field_seats(game: GameInfo, rules: Json, entrants: int) -> int:
    """The seats of `--table all`. Fillers bring a small field up to the game's minimum."""
    least, most, _ = game.seats_under(rules)
    if entrants > most:
        raise UsageError(
            f"a table of the whole field needs {entrants:,} seats, and {game.name} has at most "
            f"{most}. Give `--table N`, or fewer bots."
        )
    return max(entrants, least)


def check_unused(folder: Path) -> None:
    if (folder / STORE).exists():
        raise UsageError(
            f"{folder} already holds a tournament. `arena resume {folder}` carries it on; for a "
            "new one, give another --out."
        )
    if (folder / LOGS).is_file() or any((folder / LOGS).glob("*.jsonl.gz")):
        raise UsageError(f"{folder / LOGS} is in use: give another --out")


@contextmanager
def begin(
    folder: Path,
    settings: TournamentSettings,
    terms: Terms,
    bots: Sequence[Bot],
    left_out: Sequence[StoredBot] = (),
) -> Iterator[Tournament]:
    """Set a tournament up in a folder that exists. The bots' names must differ."""
    game = find_game(terms.game)
    check_field(game, bots)
    game.check_players(settings.table, terms.rules)
    if settings.seeding == "lot":
        bots = sorted(bots, key=lambda bot: derive(settings.seed, "seeding", bot.name))
    spares = fillers(game, terms.rules, bots, settings.seed)
    entries = [entry_of(bot, "entrant") for bot in bots]
    entries += [entry_of(bot, "filler") for bot in spares]
    entries += [entry_of(terms.stand_in, "stand_in")] if terms.stand_in else []
    with sole_writer(folder):
        check_unused(folder)
        TournamentStore.create(folder, settings, terms_to_json(terms), [*entries, *left_out])
        with closing(TournamentStore(folder)) as store:
            yield Tournament(store, terms, [*bots, *spares])


@contextmanager
def reopen(folder: Path, warn: Callable[[str], None] = lambda _: None) -> Iterator[Tournament]:
    """Take up an unfinished tournament, if its game and its bots are what they were."""
    with closing(TournamentStore(folder)) as store, sole_writer(folder):
        entries = [entry for entry in store.entries if entry.role != "left_out"]
        terms, bots = field_again(store.terms, entries, warn, "tournament")
        yield Tournament(store, terms, bots)
