"""Referees one game, from `start` to `end`."""

import traceback
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from functools import partial
from hashlib import sha256
from time import monotonic_ns

import trio

from arena.bots.bot import Bot
from arena.catalog import find_game, line_of_rules
from arena.errors import ArenaError, first_cause
from arena.games import Action, Chance, Decision, Game, Json, Refused, Secret, SimultaneousGame
from arena.games.chance import derive
from arena.games.game import seen_by
from arena.logs.picture import board_entry, view_record
from arena.logs.ranking import AT_START, ended_by_forfeits, final_ranks, lowest_first
from arena.logs.records import FORMAT, PLAIN_VERSION, SHARING_VERSION
from arena.logs.writer import LogWriter, encode
from arena.referee.asking import ask_together
from arena.referee.judge import judge_unlisted
from arena.referee.lineup import Lineup
from arena.referee.outcome import SPOILED, Fault, FaultKind, Outcome
from arena.referee.players.channel import SLICE
from arena.referee.players.player import RanOutOfTurn
from arena.referee.players.program import Program
from arena.referee.rules_program.conversation import RefereeFailed
from arena.referee.seat import Seat
from arena.referee.stepping import Stepper
from arena.referee.watchdog import Stuck
from arena.system import host_trouble
from arena.wire.replies import MalformedReply, find_listed

PROTOCOL = 1
MAX_UNASKED = 200_000
"""Steps in a row with no prompt, after which a game is taken to be endless."""
FLUSH_EVERY = 64
"""The steps between flushes of the log. So small a piece is compressed while still in the cache."""


def bot_seed(seed: str, seat: int, name: str) -> int:
    return int.from_bytes(derive("bot", seed, seat, name)) % 2**31


class StopGame(Exception):
    """Raised by a `Stage` to end the game where it stands, with its argument as the `reason`."""


Stage = Callable[[Game, Decision], Action | None]
"""Sees each decision first. It returns an action to play in the seat's place, or None."""


class Referee:
    def __init__(
        self, lineup: Lineup, seed: str, log: LogWriter, stage: Stage | None = None
    ) -> None:
        self.lineup = lineup
        self.terms = terms = lineup.terms
        self.info = find_game(terms.game)
        self.seed = seed
        self.log = log
        seat_logs = [log.seat(number) for number in range(len(lineup.bots))]
        self.seats = [
            Seat(bot, lineup.player(seat_log), seat_log, terms.strikes)
            for bot, seat_log in zip(lineup.bots, seat_logs, strict=True)
        ]
        self._stage = stage
        self._simultaneous = issubclass(self.info.cls, SimultaneousGame)
        if self._simultaneous:
            log.share_values()
        self._forfeits: dict[int, int] = {}
        """By seat, the number of steps that were played before its forfeit."""
        self._cut_short: str | None = None
        """The result's `reason`, once the game is to stop before its end."""
        self._all_running = lineup.all_running
        self._moves = sha256()

    async def run(self) -> Outcome:
        self.log.record(self._header())
        error = None
        try:
            stepper = self._begin()
            await self._each_seat(lambda seat: seat.start(self._start_message(seat, seat.bot)))
            await self._note_forfeits(AT_START)
            await self._play(stepper.game)
            result = self._result()
            views = [stepper.game.view(seat.number) for seat in self.seats]
            await self._each_seat(lambda seat: seat.end(result, views[seat.number]))
            self._log_result(result | stepper.closing())
        except (Exception, SystemExit, Stuck) as raised:
            cause = first_cause(raised)
            result, error = (
                self._spoil(cause) if isinstance(cause, RanOutOfTurn) else self._void(cause)
            )
        return self._outcome(result, error)

    def _begin(self) -> Stepper:
        """Play up to the first decision that a seat may be asked for."""
        terms, opening = self.terms, self.terms.opening
        chance, legs = Chance(self.seed, terms.chance), opening.legs if opening else ()
        self.stepper = stepper = Stepper(self.info, len(self.seats), terms.rules, chance, legs)
        self._announce(stepper.begin())
        for record in stepper.play_opening(opening.actions if opening else ()):
            self._announce(record)
        return stepper

    async def _each_seat(self, tell: Callable[[Seat], Awaitable[None]]) -> None:
        """New processes start and exit side by side. Reused ones are quicker told one by one."""
        if self._all_running:
            for seat in self.seats:
                await tell(seat)
        else:
            async with trio.open_nursery() as nursery:
                for seat in self.seats:
                    nursery.start_soon(tell, seat)

    async def _play(self, game: Game) -> None:
        take_step = self._ask_all if self._simultaneous else self._ask_one
        unasked, yielded = 0, monotonic_ns()
        try:
            while not self._cut_short and (asked := await take_step(game)) is not None:
                unasked = 0 if asked else unasked + 1
                if unasked > MAX_UNASKED:
                    raise RuntimeError(f"{MAX_UNASKED:,} steps in a row asked nobody anything")
                if (now := monotonic_ns()) - yielded > SLICE:  # quick bots never make trio wait
                    await trio.lowlevel.checkpoint()
                    yielded = now
        except StopGame as stop:
            self._cut_short = str(stop)

    async def _ask_one(self, game: Game) -> bool | None:
        """Deal with the next decision. Returns whether a seat was asked, or None at the end."""
        if not (decision := game.decision()):
            return None
        seat = self.seats[self.stepper.checked(decision).seat]
        if (self._stage or decision.forced or not seat.player) and (
            choice := self._unasked_choice(game, decision)
        ):
            self._step(decision, *choice)
            return False
        if self.info.board:
            self.log.record(view_record(game, seat.number))
        prompt = seat.prompt(game, decision)
        action = await seat.decide(prompt, partial(self._judge, game, decision))
        if action is not None:
            self._step(decision, action, "bot")
        elif seat.player:
            self._step(decision, decision.legal[0], "default")
        else:  # the decision stays open, for a stand-in or the default
            await self._note_forfeits(self.stepper.steps)
        return True

    async def _ask_all(self, game: Game) -> bool | None:
        """As `_ask_one`, for all decisions of a simultaneous step."""
        if not (decisions := self.stepper.decisions()):
            return None
        choices: dict[int, tuple[Action, str]] = {}
        anyone_asked = False
        while len(choices) < len(decisions):  # again only for the seats that have just forfeited
            asked = []
            for number, decision in decisions.items():
                if number in choices:
                    continue
                if choice := self._unasked_choice(game, decision):
                    choices[number] = choice
                else:
                    asked.append((self.seats[number], decision))
            if self.info.board and asked and not anyone_asked:
                self.log.record(view_record(game, asked[0][0].number))
            actions = await ask_together(game, asked, partial(partial, self._judge, game))
            anyone_asked |= bool(asked)
            for seat, decision in asked:
                if (action := actions[seat.number]) is not None:
                    choices[seat.number] = action, "bot"
                elif seat.player:
                    choices[seat.number] = decision.legal[0], "default"
            if len(choices) < len(decisions):
                await self._note_forfeits(self.stepper.steps)
                if self._cut_short:
                    return True
        for number, decision in decisions.items():
            self._step(decision, *choices[number])
        return anyone_asked

    def _judge(self, game: Game, decision: Decision, sent: object) -> Action:
        """Notes the seat whose action makes the rules fail, since that can cost it points."""
        if listed := find_listed(sent, decision.legal):  # as most are
            return listed
        try:
            return judge_unlisted(self.info, game, decision, sent)
        except (MalformedReply, Refused):
            raise
        except BaseException:
            self.seats[decision.seat].broke_admit = True
            raise

    def _unasked_choice(self, game: Game, decision: Decision) -> tuple[Action, str] | None:
        """The action and the log's `by`, for a decision that needs no prompt."""
        if self._stage and (action := self._stage(game, decision)) is not None:
            return action, "staged"
        if decision.forced:
            return decision.legal[0], "forced"
        return None if self.seats[decision.seat].player else (decision.legal[0], "default")

    def _step(self, decision: Decision, action: Action, by: str) -> None:
        self._announce(self.stepper.step(decision, action, by))
        if self.stepper.steps % FLUSH_EVERY == 0:
            self.log.flush()

    def _announce(self, record: Json) -> None:
        """Log a step, and queue its events for each seat's next message."""
        line, events = encode(record), record["events"]
        self._moves.update(line)
        self.log.write(line)
        if not events:
            return
        public = Secret not in map(type, events)
        for seat in self.seats:
            if seat.player:
                seat.new_events += events if public else seen_by(seat.number, events)

    async def _note_forfeits(self, moment: int) -> None:
        """End the game if too few seats are left; else fill those that have just been lost."""
        lost = [seat for seat in self.seats if seat.forfeit and seat.number not in self._forfeits]
        self._forfeits |= {seat.number: moment for seat in lost}
        if lost:
            self.lineup.end_strays()
        if not self.terms.play_on:
            self._cut_short = ended_by_forfeits(len(self.seats), len(self._forfeits))
        if (bot := self.terms.stand_in) and not self._cut_short:
            for seat in lost:
                self.log.record({"type": "stand_in", "seat": seat.number, "bot": bot.name})
                seat.player = self.lineup.stand_in(bot, seat.log)
                await seat.start(self._start_message(seat, bot))

    def _start_message(self, seat: Seat, bot: Bot) -> Json:
        clock, name = self.terms.clock, self.terms.seed_names.get(bot.name, bot.name)
        return {
            "type": "start",
            "id": None,
            "protocol": PROTOCOL,
            "game": self.info.name,
            "seat": seat.number,
            "players": len(self.seats),
            "rules": self.terms.rules,
            "setup": self.stepper.setup,
            "clock": clock and clock.to_json(),
            "bot_seed": bot_seed(self.seed, seat.number, name),
        }

    def _header(self) -> Json:
        terms = self.terms
        return {
            "type": "header",
            "format": FORMAT,
            "version": SHARING_VERSION if self._simultaneous else PLAIN_VERSION,
            "game": self.info.name,
            "revision": self.info.cls.revision,
            "seed": self.seed,
            "rules": terms.rules,
            "options": {
                "clock": terms.clock and vars(terms.clock) | {"game_ms": terms.clock.total_ms},
                "strikes": terms.strikes,
                "stand_in": terms.stand_in and self._identity(terms.stand_in),
                "chance": terms.chance,
                **({"play_on": True} if terms.play_on else {}),
                **({"lowest_wins": True} if terms.lowest_wins else {}),
            },
            "bots": [self._identity(seat.bot) for seat in self.seats],
            **self._entry_form(),
            **({"board": board_entry(self.info.board)} if self.info.board else {}),
            **({"from": terms.opening.header_entry()} if terms.opening else {}),
            "started": datetime.now(UTC).isoformat(timespec="seconds"),
        }

    def _entry_form(self) -> Json:
        """What `rerun` needs in order to drive an entry without the game's folder."""
        if not (entries := self.info.entries) or not entries.form:
            return {}
        return {"entries": entries.driver_settings}

    def _identity(self, bot: Bot) -> Json:
        identity: Json = {"name": bot.name, "hash": bot.identity}
        if bot.params.given:
            identity["params"] = bot.params.given
        if bot.revision:
            identity["commit"] = bot.revision.commit
        seed_name = self.terms.seed_names.get(bot.name)
        return identity | {"seed_name": seed_name} if seed_name else identity

    def _result(self) -> Json:
        game = self.stepper.game
        scores, ranks = self.stepper.scores(), list(game.ranks())
        if len(ranks) != len(self.seats):
            raise ValueError(f"`ranks` must give one for each seat, not {len(ranks)}")
        if self.terms.lowest_wins:
            ranks = lowest_first(scores, ranks)
        ranks = final_ranks(ranks, self._forfeits)
        return {"ranks": ranks, "scores": scores, "reason": self._cut_short or game.reason}

    def _log_result(self, result: Json) -> None:
        self.log.write_tails()
        self.log.record({"type": "result", "t": self.log.now(), **result})

    def _void(self, raised: BaseException) -> tuple[Json, str]:
        """The rules failed, which is no bot's fault. Returns the result and the report."""
        if isinstance(raised, ArenaError):
            raise raised
        if isinstance(raised, OSError):
            host_trouble.raise_if_trouble(raised, "finish a game")
        self.lineup.close()
        what = f"{type(raised).__name__}: {raised}"
        if isinstance(raised, RefereeFailed):
            error = str(raised)
        elif at := line_of_rules(raised):
            error = f"the game raised {what} ({at.filename}, line {at.lineno}, in {at.name})"
        else:
            error = f"the game could not go on: {what} (`arena check-game` can find the cause)"
        for seat in self.seats:
            if seat.broke_admit and isinstance(raised, RefereeFailed):  # its stderr ends the line
                error = f"on an action of seat {seat.number}, {error}"
            elif seat.broke_admit:
                error += f", on an action of seat {seat.number}"
        result = {"ranks": [1] * len(self.seats), "scores": [0] * len(self.seats), "reason": "void"}
        report = {"error": error, "traceback": "".join(traceback.format_exception(raised))}
        self._log_result(result | report)
        return result, error

    def _spoil(self, spoiled: RanOutOfTurn) -> tuple[Json, str]:
        """Nobody wins, and the culprits forfeit. Returns the result and the report."""
        what = f"ran out of turn while seat {spoiled.victim} timed out"
        message = f"it {what}, which voids the game: think only in your own turn"
        for number in spoiled.culprits:
            seat = self.seats[number]
            last_id = seat.player.last_id if isinstance(seat.player, Program) else 1
            seat.disqualify(Fault(last_id, FaultKind.LIMIT, message, SPOILED))
        self.lineup.close()
        error = f"seat {' and '.join(map(str, spoiled.culprits))} {what}"
        ranks = final_ranks([1] * len(self.seats), dict.fromkeys(spoiled.culprits, 0))
        result = {"ranks": ranks, "scores": [0] * len(self.seats), "reason": "void"}
        self._log_result(result | {"error": error})
        return result, error

    def _outcome(self, result: Json, error: str | None) -> Outcome:
        seats = tuple(
            seat.outcome(rank, score)
            for seat, rank, score in zip(self.seats, result["ranks"], result["scores"], strict=True)
        )
        prompts = sum(seat.prompts for seat in self.seats)
        moves = self._moves.hexdigest()[:32]
        return Outcome(
            self.info.name, self.seed, result["reason"], prompts, seats, moves, self.log.path, error
        )
