"""Steps a game, and makes the log's record of each step.

The referee writes these records, and `verify` holds a log against them.
"""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from random import Random
from typing import cast

import orjson

from arena.catalog import GameInfo
from arena.games import Action, Chance, Decision, Event, Json, Refused, SimultaneousGame
from arena.games.chance import derive, hand_over, seed_of
from arena.games.simultaneous import checked_decisions
from arena.logs.opening import Leg
from arena.referee.judge import judge
from arena.referee.rules_program.game import new_game
from arena.text import counted
from arena.wire.schemas import MAX_INTEGER

SCORED_STEPS, SCORE_EVERY = 64, 8
"""Scores are logged for the replay's chart: at each of the first steps, then now and again.
A simultaneous step logs so much else that it always has them."""


@dataclass(frozen=True)
class Position:
    """A place in a game: its seed, and the actions that lead there. Forced ones are left out."""

    seed: str
    actions: tuple[Action, ...] = ()

    def script(self) -> Iterator[Action]:
        """Copies of the actions, since a game may change an action that it is given."""
        return map(deepcopy, self.actions)


class Stepper:
    """One game. Call `begin`, then `step` for each of `decisions`, until there are none."""

    def __init__(
        self, info: GameInfo, players: int, rules: Json, chance: Chance, legs: Sequence[Leg] = ()
    ) -> None:
        """With the `legs` of an opening, `chance` takes over when they have been played."""
        chance, *successors = *(Chance(leg.seed, leg.chance) for leg in legs), chance
        self._handovers = deque(zip(legs, successors, strict=True))
        self._info = info
        self.game = new_game(info, players, rules, chance)
        self.steps = 0
        """The actions that have been played."""
        self._resolved = 0
        """The times that the game has moved on. All actions of a simultaneous step count once."""
        self._open: dict[int, Decision] = {}
        self._chosen: dict[int, Action] = {}
        self._players = players
        self._chance = chance
        self._simultaneous = isinstance(self.game, SimultaneousGame)

    def begin(self) -> Json:
        events = self.game.begin()
        self._end_legs()
        self.setup = self.game.setup()
        self.scores()  # checked before they can spoil the log
        record = {"type": "begin", "setup": self.setup, "state": self.game.view(None)}
        return self._complete(record, events)

    def decisions(self) -> Mapping[int, Decision]:
        """By seat, the decisions that the game's next step needs."""
        if not self._open:
            if isinstance(self.game, SimultaneousGame):
                self._open = {
                    each.seat: self.checked(each) for each in checked_decisions(self.game)
                }
            elif decision := self.game.decision():
                return {decision.seat: self.checked(decision)}
        return self._open

    def has_chosen(self, seat: int) -> bool:
        """Whether the seat's action is waiting for the rest of a simultaneous step."""
        return seat in self._chosen

    def checked(self, decision: Decision) -> Decision:
        """A bad decision must void the game before a bot can take the blame for it."""
        if not (decision.legal and 0 <= decision.seat < self._players):
            raise ValueError(f"decision {decision.name!r} needs a seat and a legal action")
        return decision

    def step(self, decision: Decision, action: Action, by: str) -> Json:
        """Play an action that is listed or was admitted. `by` says who chose the action.

        A simultaneous step is resolved with its last action, and that record has all its events.
        """
        record = {
            "type": "step",
            "seat": decision.seat,
            "decision": decision.name,
            "by": by,
            "action": orjson.Fragment(orjson.dumps(action, sorted)),  # before `apply` changes it
        }
        self.steps += 1
        if not self._open:
            events = self.game.apply(action)
        else:
            self._chosen[decision.seat] = action
            if len(self._chosen) < len(self._open):
                return record | {"events": ()}
            actions = {seat: self._chosen[seat] for seat in self._open}
            self._open, self._chosen = {}, {}
            events = cast(SimultaneousGame, self.game).resolve(actions)
        self._resolved += 1
        if self._handovers:
            self._end_legs()
        return self._complete(record, events)

    @property
    def in_opening(self) -> bool:
        return bool(self._handovers)

    def play_opening(self, actions: Sequence[Action]) -> Iterator[Json]:
        """The record of each step. Raises `MalformedReply` or `Refused` if the rules forbid one."""
        for sent in actions:
            waiting = (one for one in self.decisions().values() if not self.has_chosen(one.seat))
            if not (decision := next(waiting, None)):
                raise Refused(f"the game is over after {counted(self.steps, 'action')}")
            action = judge(self._info, self.game, decision, sent)
            yield self.step(decision, action, "forced" if decision.forced else "staged")
        if self._handovers:
            raise Refused("the actions end in the middle of a step")

    def _end_legs(self) -> None:
        """This comes before a step's record is made, so that it has the secrets after a redeal."""
        while self._handovers and self._handovers[0][0].until <= self.steps:
            leg, successor = self._handovers.popleft()
            hand_over(self._chance, successor)
            if leg.redeal is not None:
                self.game.redeal(leg.redeal, Random(derive("redeal", seed_of(successor))))

    def scores(self) -> list[float]:
        scores = list(self.game.scores())
        if not self._are_scores(scores):
            raise ValueError(
                f"`scores` must give a finite int or float below 2^53 for each seat, not {scores}"
            )
        return scores

    def _are_scores(self, values: Sequence[float]) -> bool:
        for value in values:
            if not ((type(value) is int or type(value) is float) and abs(value) <= MAX_INTEGER):
                return False
        return len(values) == self._players

    def closing(self) -> Json:
        """What the log's last record shows of the game."""
        return {"state": self.game.view(None), "secrets": self.game.secrets()}

    def _complete(self, record: Json, events: Sequence[Event]) -> Json:
        if events is None:
            raise TypeError("`begin`, `apply` and `resolve` must return a list of events")
        record["events"] = events
        if drawn := self._chance.take_drawn():
            record["chance"] = drawn
        if (
            self._resolved <= SCORED_STEPS
            or self._resolved % SCORE_EVERY == 0
            or self._simultaneous
        ):
            scores = [*self.game.scores()]
            # A NaN, which would be logged as null, must not make the whole log unreadable.
            if self._info.built_in or self._are_scores(scores):
                record["scores"] = scores
        if (secrets := self.game.secrets()) is not None:
            record["secrets"] = secrets
        return record
