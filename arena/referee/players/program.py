"""A program as a player: its clock, its faults, and its life between games."""

from contextlib import suppress

from arena.bots.bot import Bot
from arena.games import Action, Json, Refused
from arena.games.game import NOT_LISTED
from arena.logs.writer import SeatLog
from arena.referee.clock import Clock
from arena.referee.diagnosis import crashes
from arena.referee.diagnosis.bad_replies import Finding, unlisted_answer
from arena.referee.diagnosis.timeouts import MOMENT, diagnose_timeout
from arena.referee.outcome import Fault, FaultKind
from arena.referee.players.channel import MS, QUICK_MS, Channel, Gone, TimeUp
from arena.referee.players.player import Judge, PlayerFault, RanOutOfTurn
from arena.referee.terms import TimeControl
from arena.sandbox import guard
from arena.system import processes
from arena.text import duration
from arena.wire.lines import LineTooLong
from arena.wire.replies import MalformedReply, action_of, check_envelope, wants_reuse

EXIT_ALLOWANCE = 1000 * MS
"""The time that a bot gets to read `end` and exit."""
CRASH_ALLOWANCE = 500 * MS
"""The time that a process that closed its stdout gets to finish exiting."""
SMALL_TABLE = 8
"""At a larger table, bots that start side by side are not charged their wait for a core."""

_TROUBLE = (TimeUp, Gone, LineTooLong, MalformedReply, Refused)


async def read_until_exit(channel: Channel) -> None:
    with suppress(LineTooLong):
        await channel.drain(lambda: channel.transport.exit_status() is not None, CRASH_ALLOWANCE)
        await channel.drain(lambda: False, 0)  # what it wrote just before it exited


class Program:
    """One bot in one seat, for one game after another. Call `take_seat` before each game."""

    exit_allowance = EXIT_ALLOWANCE
    patience = MOMENT
    """How long a bot that is dismissed for a timeout is watched, to learn how slow it is."""

    def __init__(self, bot: Bot) -> None:
        self.bot = bot
        self._channel: Channel | None = None

    @property
    def running(self) -> bool:
        return self._channel is not None

    @property
    def pid(self) -> int | None:
        return self._channel.transport.pid if self._channel else None

    @property
    def last_id(self) -> int:
        return self._channel.id if self._channel else 1

    def restart_ids(self) -> None:
        """Number the next message 1, as for a new process."""
        if self._channel:
            self._channel.id = 0

    def take_seat(self, log: SeatLog, control: TimeControl | None, *, last_game: bool) -> None:
        self._log = log
        self._clock = Clock(control)
        # An entry starts each game afresh, which a host's harness may not see to.
        self._reusable = not last_game and not (self.bot.entry and not self.bot.entry.form)
        self._stalled = False
        self._silence = 0
        self._sent_ahead = False
        self._reply: Json | None = None
        """The reply to a prompt that was sent ahead, once it has come."""
        self._suspend()  # so that a reused process is watched under its new seat's number

    async def start(self, message: Json) -> None:
        self._start = message
        message["time_ms"] = self._clock.startup_ms
        try:
            if self._channel:
                self._channel.log = self._log
                with suppress(Gone):
                    return await self._send_start(self._channel, message)
                self.close()  # it died between games, which is no fault
                self._log.log.record({"type": "restart", "seat": self._log.seat})
            await self._send_start(self._launch(), message)
        except _TROUBLE as trouble:
            failure = await self._fault_for(trouble, self._clock.startup)
            failure.fatal = True
            raise failure from None
        finally:
            self._suspend()

    def send_ahead(self, prompt: Json, seats_asked: int) -> bool:
        channel = self._channel
        assert channel
        channel.bots_asked = seats_asked
        if not self._stalled and self._clock.allowance > 0:
            prompt["time_ms"] = self._clock.time_ms
            channel.send(prompt)
            self._sent_ahead = True
        return True

    def has_replied(self, wait_ms: int) -> bool:
        if self._sent_ahead and self._channel:
            self._reply = self._channel.quick_reply(wait_ms)
        return self._reply is not None

    async def choose(self, prompt: Json, judge: Judge) -> Action:
        channel, clock = self._channel, self._clock
        assert channel
        reply, limit = self._reply, clock.allowance
        if self._sent_ahead:
            self._reply, self._sent_ahead = None, False
        else:
            if self._stalled:
                await self._await_late_reply(channel)
            if limit <= 0:
                raise self._out_of_time()
            prompt["time_ms"] = clock.time_ms
            channel.send(prompt)
        try:
            if reply is None:
                wait_ms = QUICK_MS if channel.bots_asked == 1 else 0
                reply = channel.quick_reply(wait_ms) or await channel.slow_reply(limit)
            clock.replied(channel.spent)
            check_envelope(reply, channel.id)
            return judge(action_of(reply))
        except _TROUBLE as trouble:
            if isinstance(trouble, TimeUp):
                clock.ran_out()
            elif reply and str(trouble) == NOT_LISTED and self.bot.entry and self.bot.entry.form:
                trouble = Refused(unlisted_answer(action_of(reply), prompt["legal"]))
            raise await self._fault_for(trouble, limit) from None
        finally:
            channel.bots_asked = 1
            if self.bot.confined:
                self._suspend()

    async def end(self, message: Json) -> None:
        if not (channel := self._channel):
            return
        transport = channel.transport
        channel.send(message)
        with suppress(LineTooLong):
            taken = not transport.unsent or await channel.drain(
                lambda: not transport.unsent, EXIT_ALLOWANCE
            )
            if taken and self._reusable:
                return
            if taken:
                transport.close_stdin()
                await channel.drain(
                    lambda: transport.exit_status() is not None, self.exit_allowance
                )
        self.close()

    async def dismiss(self, failure: PlayerFault) -> Fault:
        fault = failure.fault
        if self._channel and fault.kind is FaultKind.TIMEOUT:
            finding = await diagnose_timeout(
                self._channel, self._timeout_lead, self._start, self._silence, self.patience
            )
            fault = Fault(fault.id, fault.kind, *finding)
        self.close()
        return fault

    def close(self) -> None:
        """End the process, if there is one."""
        channel, self._channel = self._channel, None
        if channel:
            try:
                channel.close()
            finally:
                channel.transport.end()  # even if the log could not be written

    def _suspend(self) -> None:
        """A confined bot runs only while it is being asked."""
        if self._channel and self._channel.transport.guard:
            self._channel.transport.guard.suspend(self._log.seat)

    def _launch(self) -> Channel:
        if self.bot.failure:
            raise self._fault(FaultKind.LAUNCH, crashes.unbuilt(self.bot), fatal=True)
        try:
            self._channel = Channel(self.bot, self._log)
        except OSError as error:
            finding = crashes.unstartable(self.bot, error)
            raise self._fault(FaultKind.LAUNCH, finding, fatal=True) from None
        return self._channel

    async def _send_start(self, channel: Channel, message: Json) -> None:
        channel.bots_asked = message["players"] if message["players"] > SMALL_TABLE else 1
        channel.send(message)
        reply = await channel.reply(self._clock.startup)
        channel.bots_asked = 1
        check_envelope(reply, channel.id)
        self._reusable &= wants_reuse(reply)

    async def _await_late_reply(self, channel: Channel) -> None:
        """Hold the next prompt back until the late reply has come, so one stall is one strike."""
        try:
            await channel.late_reply(self._clock.stall)
        except TimeUp:
            self._silence += self._clock.stall
            lead = f"still no reply after {duration(self._clock.stall / MS)} more"
            raise self._timeout(channel, lead, fatal=True) from None
        except _TROUBLE as trouble:
            raise await self._fault_for(trouble, self._clock.stall) from None
        self._stalled = False

    async def _fault_for(self, trouble: Exception, limit: int) -> PlayerFault:
        channel = self._channel
        assert channel
        transport = channel.transport
        match trouble:
            case Refused():
                return self._fault(FaultKind.ILLEGAL, Finding(str(trouble), "illegal"))
            case MalformedReply():
                return self._fault(FaultKind.MALFORMED, Finding(str(trouble), trouble.cause))
            case LineTooLong():
                return self._fault(FaultKind.LIMIT, crashes.endless_line(channel), fatal=True)
            case Gone():
                await read_until_exit(channel)
                status = transport.exit_status()
                if transport.guard and (breach := transport.guard.breach(status, channel.stderr)):
                    return self._fault(FaultKind.LIMIT, Finding(*breach), fatal=True)
                kind = FaultKind.CRASH if transport.reached else FaultKind.LAUNCH
                return self._fault(kind, crashes.crashed(channel), fatal=True)
        if self._clock.left <= 0:
            return self._out_of_time()
        self._stalled, self._silence = True, limit
        return self._timeout(channel, f"no reply in {duration(limit / MS)}", bool(transport.unsent))

    def _out_of_time(self) -> PlayerFault:
        total = duration(self._clock.total / MS)
        finding = Finding(f"it used up its {total} for the whole game: think less", "game_time")
        return self._fault(FaultKind.LIMIT, finding, fatal=True)

    def _timeout(self, channel: Channel, lead: str, fatal: bool) -> PlayerFault:
        if culprits := guard.ran_out_of_turn(channel.spent):
            raise RanOutOfTurn(culprits, self._log.seat)
        self._timeout_lead = lead
        failure = self._fault(FaultKind.TIMEOUT, crashes.silent(channel, lead), fatal=fatal)
        cpu_ms = self.pid and processes.cpu_ms(self.pid)
        failure.measures = {"cpu_ms": cpu_ms, "load_percent": processes.load_percent()}
        return failure

    def _fault(self, kind: FaultKind, finding: Finding, *, fatal: bool = False) -> PlayerFault:
        if self._channel:
            self._channel.transport.check_host(self._channel.stderr)
        self._reusable = False
        return PlayerFault(Fault(self.last_id, kind, *finding), fatal=fatal)
