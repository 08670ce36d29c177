"""Keeps the processes of the arena's own sample bots from one job of a worker to the next.

Any other bot's process ends with its job, since it could remember a seed's dice. A sample remembers
nothing, and starting it would otherwise take a quarter of a short series.
"""

from arena.bots.bot import Bot
from arena.referee.players.program import Program
from arena.system import processes

MOST_IDLE = 12


def is_kept(bot: Bot) -> bool:
    return bot.built_in and not bot.confined


class IdleSamples:
    def __init__(self) -> None:
        self._programs: list[Program] = []
        """The program that has been idle longest comes first."""

    def take(self, bot: Bot) -> Program:
        """A program for the bot, already running if the bot had an idle process."""
        for program in self._programs:
            if program.bot == bot:
                self._remove(program)
                program.restart_ids()
                return program
        return Program(bot)

    def keep(self, program: Program) -> bool:
        """Take over a program that is between games. False unless it is a running sample."""
        if not (program.pid and is_kept(program.bot)):
            return False
        processes.spared.add(program.pid)
        self._programs.append(program)
        if len(self._programs) > MOST_IDLE:
            self._remove(oldest := self._programs[0])
            oldest.close()
        return True

    def _remove(self, program: Program) -> None:
        self._programs.remove(program)
        processes.spared -= {program.pid}
