"""Keeps the games going: draws tables, plays them, stores the results, and refits the ratings."""

import secrets
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import trio
from trio import to_thread

from arena.bots.bot import Bot
from arena.bots.resolve import with_distinct_names
from arena.errors import ArenaError
from arena.hill.pauses import Pause, current_pause
from arena.hill.play.builds import Builds, is_built
from arena.hill.play.challenge_turns import ChallengeTurns
from arena.hill.play.crown import Vacancy, refit
from arena.hill.play.even_draw import EvenMatchmaker
from arena.hill.play.matchmaking import Matchmaker
from arena.hill.remote.connections import Connections
from arena.hill.settings import HillSettings
from arena.hill.store.bots import Version
from arena.hill.store.challenges import WaitingChallenge
from arena.hill.store.games import Played
from arena.hill.store.hill_store import HillStore
from arena.hill.store.schema import LOGS
from arena.hill.trouble import Troubles, Work
from arena.referee.outcome import Outcome
from arena.referee.terms import Terms
from arena.runner.batches import cut_series, cut_shuffled
from arena.runner.job import Fixture, Job
from arena.runner.pool import LocalPool, Pool
from arena.system.background import Background, Notify

POLL_SECONDS = 0.25
FIT_PAUSE = 4
"""The wait after a refit, in multiples of the time that it took."""
MAX_FIT_PAUSE = 30
SWEEP_SECONDS = 5


@dataclass
class _Table:
    versions: Sequence[Version]
    games: int
    played: list[Played]
    challenge: WaitingChallenge | None = None


class Scheduler:
    """Each `*_step` is to be called again and again, by a task of its own."""

    def __init__(
        self,
        store: HillStore,
        settings: HillSettings,
        terms: Terms,
        notify: Notify,
        *,
        uploads: bool,
        troubles: Troubles | None = None,
        connections: Connections | None = None,
    ) -> None:
        self.store = store
        self.settings = settings
        self.terms = terms
        self.troubles = troubles or Troubles(notify)
        self.activity = "playing"
        self.quota: int | None = None
        """With `--games`, the number of games that no table has taken yet."""
        self.vacancy: Vacancy = "when due"
        self.on_game: Callable[[], None] = lambda: None
        self._uploads = uploads
        self._connections = connections or Connections()
        self._own_pool = LocalPool(1)
        """For the tables of remote bots, whom a cluster's workers cannot reach."""
        self._notify = notify
        self._log_repairs = 0
        self._builds = Builds(store, settings, notify)
        self._rater = Background()
        self._matchmaker = _matchmaker_for(store, settings)
        self._under_way: dict[trio.CancelScope, Sequence[Version]] = {}
        self._unsaved: list[Played] = []
        self._over: list[int] = []
        self._saving = trio.Lock()
        self._rated: tuple[int, set[int], set[int], Vacancy] | None = None
        self._statuses: list[tuple[int, str, int | None]] = []
        self._challenges: list[WaitingChallenge] = []
        self._turns = ChallengeTurns()
        self._wake = trio.Event()

    def background_steps(self) -> Mapping[Work, Callable[[], Awaitable[None]]]:
        """The steps that go on beside the games."""
        return {
            Work.SAVE: self.save_step,
            Work.RATE: self.rate_step,
            Work.WATCH: self.watch_step,
            Work.SWEEP: self.sweep_step,
        }

    async def play_step(self, pool: Pool) -> None:
        """Play one table, or wait for a reason to."""
        wake = self._wake
        field = await self._field()
        counted = self.quota is not None
        challenges = await self._waiting_challenges() if self._challenges and not counted else []
        table = self._matchmaker.draw(field, always=counted)
        if pause := current_pause(self.store.folder):
            self.activity = self.activity if pause is Pause.SEASON else pause.name.lower()
            self.troubles.clear(Work.PLAY)
            await trio.sleep(1)
        elif self.quota == 0:
            return
        elif challenge := self._turns.take(challenges, rated=bool(table)):
            await self._run_challenge(challenge, pool)
        elif table:
            self.activity = "playing"
            self._matchmaker.cap_debts(table)
            await self._run_table(table, pool)
        elif counted:
            if not await self._is_current():
                raise ArenaError("a new season has begun. The games played so far are kept.")
            least = self.settings.fewest_bots
            whose = "" if self.settings.draws_evenly else " by different authors"
            raise ArenaError(
                f"a game needs {least} bots{whose}, and this hill has too few that can play. "
                "Add some with `arena hill add DIR BOT`."
            )
        else:
            if not self._under_way:
                self.activity = "settled" if self._matchmaker.can_seat(field) else "waiting"
                self.troubles.clear(Work.PLAY)
            await wake.wait()

    async def save_step(self) -> None:
        await trio.sleep(POLL_SECONDS)
        await self._save()

    async def rate_step(self) -> None:
        began = trio.current_time()
        await self.rate()
        took = trio.current_time() - began
        await trio.sleep(min(POLL_SECONDS + FIT_PAUSE * took, MAX_FIT_PAUSE))

    async def watch_step(self) -> None:
        """Notice challenges and bots that join or leave, and stop any table with a banned bot."""
        statuses = await to_thread.run_sync(self.store.bots.statuses)
        if statuses != self._statuses:
            self._statuses = statuses
            banned = {bot for bot, status, _ in statuses if status == "banned"}
            for scope, table in self._under_way.items():
                if any(version.bot in banned for version in table):
                    scope.cancel()
            self._wake_all()
        if (challenges := await self._waiting_challenges()) != self._challenges:
            self._challenges = challenges
            self._wake_all()
        await trio.sleep(POLL_SECONDS)

    async def sweep_step(self) -> None:
        await self._builds.sweep()
        await trio.sleep(SWEEP_SECONDS)

    async def rate(self) -> None:
        """Refit, if anything has changed since the last time."""
        games = await to_thread.run_sync(self.store.games.count)
        field = await self._playing()
        resting = {version.id for version in field if self._rests(version)}
        state = games, {version.id for version in field}, resting, self.vacancy
        if state != self._rated and await self._is_current():
            terms = (self.settings.scoring, self.settings.min_games, self.settings.max_games)
            self._matchmaker.doubts = await self._rater.run(
                refit, self.store, *terms, resting, self.vacancy, self.settings.remote_king
            )
            self._rated = state
            self._wake_all()

    def resting(self) -> list[str]:
        """A sentence on each version that no longer builds."""
        return list(self._builds.broken.values())

    def close(self) -> None:
        """Store what was played, however the run ended."""
        self._builds.close()
        self._rater.close()
        self._own_pool.close()
        if self._unsaved:
            self.store.games.record(self._unsaved, (), self.settings.log_budget)
        self.store.games.close_tables(self.settings.log_budget)

    async def _run_table(self, versions: Sequence[Version], pool: Pool) -> None:
        games = self._matchmaker.games(versions)
        if self.quota is not None:
            games = min(games, self.quota)
            self.quota -= games
        self._matchmaker.book(versions, games)
        table, began = _Table(versions, games, []), trio.current_time()
        try:
            await self._build_and_play(table, pool)
        finally:
            self._matchmaker.release(versions, games)
            self._matchmaker.sat_out(versions, trio.current_time() - began)
            self._turns.rated_played(trio.current_time() - began)
            if self.quota is not None:
                self.quota += games - len(table.played)
            self._wake_all()

    async def _run_challenge(self, challenge: WaitingChallenge, pool: Pool) -> None:
        """Play one seed of it, so that no challenge holds a worker for long."""
        began, store = trio.current_time(), self.store
        try:
            # The list may be older than the end of another worker's turn at this challenge.
            for fresh in (it for it in await self._waiting_challenges() if it.id == challenge.id):
                found = await to_thread.run_sync(
                    list, map(store.bots.unless_banned, fresh.versions)
                )
                versions = [version for version in found if version and not self._rests(version)]
                if len(versions) < len(found):
                    why = "one of its bots is banned, or cannot be run"
                    await to_thread.run_sync(store.challenges.cancel, fresh.id, why)
                elif versions[0].season == self.settings.season:
                    games = min(len(versions), fresh.games - fresh.played)
                    await self._build_and_play(_Table(versions, games, [], fresh), pool)
        finally:
            self._turns.finish(challenge, trio.current_time() - began)
            self._wake_all()

    async def _build_and_play(self, table: _Table, pool: Pool) -> None:
        try:
            with trio.CancelScope() as scope:
                self._under_way[scope] = table.versions
                bots = [bot for it in table.versions if (bot := await self._bot(it))]
                if len(bots) == len(table.versions):
                    await self._play_unless_files_vanish(table, with_distinct_names(bots), pool)
            await self._save()
        finally:
            del self._under_way[scope]

    async def _bot(self, version: Version) -> Bot | None:
        return self._remote_bot(version) if version.remote else await self._builds.bot(version)

    def _remote_bot(self, version: Version) -> Bot | None:
        return self._connections.bot(version.name, version.bot, version.remote or "")

    async def _play_unless_files_vanish(
        self, table: _Table, bots: Sequence[Bot], pool: Pool
    ) -> None:
        """A table whose builds or folder of logs are deleted under it just ends early."""
        await self._remake_logs_folder()
        repairs = self._log_repairs, self._builds.started
        try:
            await self._play(table, bots, pool)
        except ArenaError:
            await self._remake_logs_folder()
            made_again = repairs != (self._log_repairs, self._builds.started)
            if not made_again and all(map(is_built, bots)):
                raise
            self._notify("a table ended early, as files that it needed were deleted. Play goes on.")

    async def _remake_logs_folder(self) -> None:
        if await to_thread.run_sync(self.store.games.remake_logs_folder):
            self._log_repairs += 1
            self._notify(f"{self.store.folder / LOGS} was gone, and has been made again")

    async def _play(self, table: _Table, bots: Sequence[Bot], pool: Pool) -> None:
        versions = {bot.name: version for bot, version in zip(bots, table.versions, strict=True)}
        challenge, ids = table.challenge, [version.id for version in table.versions]
        opened = await to_thread.run_sync(
            self.store.games.open_table, ids, table.games, challenge.id if challenge else None
        )
        if opened is None:
            return
        number, first = opened
        remote = {versions[bot.name]: bot.address for bot in bots if versions[bot.name].remote}
        still_connected = trio.CancelScope()
        seed_of = cache(lambda _: secrets.token_hex(16))

        def are_connected() -> bool:
            now = map(self._remote_bot, remote)
            return [bot and bot.address for bot in now] == list(remote.values())

        def on_result(job: Job, fixture: Fixture, outcome: Outcome) -> None:
            if still_connected.cancel_called:
                return
            seated = [versions[seat.bot] for seat in outcome.seats]
            by_seat = tuple(version.id for version in seated)
            table.played.append(
                Played(number, fixture.number, by_seat, outcome, self.settings.scoring)
            )
            self._unsaved.append(table.played[-1])
            if not challenge:
                for version, seat in zip(seated, outcome.seats, strict=True):
                    self._matchmaker.timed(version, seat.waited_ms / 1000)
            self.troubles.clear(Work.PLAY)
            self.on_game()
            # The game in which a remote bot left counts against it. Those to come are not played.
            if not are_connected():
                still_connected.cancel()

        logs, keep = str(self.store.folder / LOGS), self.settings.keep_logs
        earlier = challenge.played // len(bots) if challenge else 0
        # A remote bot could remember the dice of a seed, so it never plays one twice.
        cut = cut_shuffled if remote or self.settings.table == "all" else cut_series
        here = self._own_pool if remote and not isinstance(pool, LocalPool) else pool
        try:
            with still_connected:
                for fixtures in cut(len(bots), table.games, seed_of, first, first_seed=earlier):
                    if table.played and not challenge:
                        await self._give_way(table.versions, pool)
                    if are_connected():
                        job = Job(self.terms, tuple(bots), fixtures, logs, keep)
                        await here.play(job, on_result)
        finally:
            self._over.append(number)

    async def _give_way(self, table: Sequence[Version], pool: Pool) -> None:
        """Between the rotations of a slow table, play others until they have had as much time."""
        is_ahead = self._matchmaker.is_ahead
        while any(map(is_ahead, table)) and not current_pause(self.store.folder):
            other = self._matchmaker.draw(await self._field())
            if not other or any(map(is_ahead, other)) or self.quota == 0:
                return
            await self._run_table(other, pool)

    async def _save(self) -> None:
        async with self._saving:
            games, over = list(self._unsaved), list(self._over)
            if games or over:
                # Once the thread has begun, cancelling waits for it, so nothing is stored twice.
                await to_thread.run_sync(
                    self.store.games.record, games, over, self.settings.log_budget
                )
                del self._unsaved[: len(games)], self._over[: len(over)]

    async def _field(self) -> list[Version]:
        return [version for version in await self._playing() if not self._rests(version)]

    async def _playing(self) -> list[Version]:
        """A later season's versions must not be played under this season's terms."""
        playing = await to_thread.run_sync(self.store.bots.playing)
        return [version for version in playing if version.season == self.settings.season]

    async def _is_current(self) -> bool:
        return (await to_thread.run_sync(self.store.seasons.current)).id == self.settings.season

    async def _waiting_challenges(self) -> list[WaitingChallenge]:
        return await to_thread.run_sync(self.store.challenges.waiting)

    def _rests(self, version: Version) -> bool:
        if version.remote:
            return not self._remote_bot(version)
        return version.id in self._builds.broken or (version.confined and not self._uploads)

    def _wake_all(self) -> None:
        self._wake.set()
        self._wake = trio.Event()


def _matchmaker_for(store: HillStore, settings: HillSettings) -> Matchmaker:
    common = settings.most_seats, settings.seats.least, settings.min_games, settings.max_games
    if not settings.draws_evenly:
        return Matchmaker(*common)
    by_points, shuffled = settings.scoring.by_points, settings.table == "all"
    matchmaker = EvenMatchmaker(*common, by_points=by_points, shuffled=shuffled)
    matchmaker.recall(store.games.rated_tables())
    return matchmaker
