"""The bots of one table, whose processes may last from game to game."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Self

from arena.bots.bot import Bot
from arena.catalog import find_game
from arena.logs.writer import SeatLog
from arena.referee.idle_samples import IdleSamples, is_kept
from arena.referee.players.person import Person
from arena.referee.players.player import Player
from arena.referee.players.program import Program
from arena.referee.rules_program.conversation import conversation_with
from arena.referee.terms import Terms
from arena.system import processes


class Lineup:
    def __init__(self, terms: Terms, bots: Sequence[Bot], idle: IdleSamples | None = None) -> None:
        """Sample bots' processes are taken from `idle`, and `release_samples` gives them back."""
        self._idle = idle
        self.terms = terms
        self.bots = bots
        """The bots by seat, for the coming game."""
        self.last_game = True
        """Whether the coming game is the last, so that no process need be kept."""
        self._listed = self._programs = [idle.take(bot) if idle else Program(bot) for bot in bots]
        self._stand_ins: list[Program] = []
        if terms.referee:
            conversation_with(find_game(terms.game), terms.referee)

    @property
    def all_running(self) -> bool:
        """Whether every bot's process is already running."""
        return all(program.running for program in self._programs)

    def reseat(self, seating: Sequence[int]) -> None:
        """Seat the bots with these indexes, or all in the order listed if there are none."""
        self._programs = [self._listed[index] for index in seating] or self._listed
        self.bots = [program.bot for program in self._programs]

    def player(self, log: SeatLog) -> Player | None:
        """The player of `log.seat` for the coming game. A seat with none plays defaults."""
        if self.bots[log.seat].human:
            return Person(find_game(self.terms.game), log)
        program = self._programs[log.seat]
        last_game = self.last_game and not (self._idle and is_kept(program.bot))
        program.take_seat(log, self.terms.clock, last_game=last_game)
        return program

    def stand_in(self, bot: Bot, log: SeatLog) -> Player:
        program = Program(bot)
        program.take_seat(log, self.terms.clock, last_game=True)
        self._stand_ins.append(program)
        return program

    def end_strays(self) -> None:
        """End any process, such as a daemon, that was left behind by a bot that has been ended."""
        programs = [*self._programs, *self._stand_ins]
        self._stand_ins = [program for program in self._stand_ins if program.running]
        kept = [pid for program in programs if (pid := program.pid)]
        if not kept:
            processes.end_leftovers()
        elif len(kept) < len(programs):
            processes.end_strays(kept)

    def release_samples(self) -> None:
        """After the last game: leave the sample bots running, for a later lineup."""
        if self._idle:
            self._programs = [each for each in self._programs if not self._idle.keep(each)]

    def close(self) -> None:
        with ExitStack() as stack:
            for program in (*self._programs, *self._stand_ins):
                stack.callback(program.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
