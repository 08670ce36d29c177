"""From what a player sent to the action that is played."""

from typing import Any

from arena.catalog import GameInfo
from arena.games import Action, Decision, Game
from arena.games.simultaneous import admit
from arena.wire.replies import MalformedReply, find_listed
from arena.wire.schemas import with_integers


def judge(
    info: GameInfo, game: Game, decision: Decision, sent: Any, *, decimals: bool = True
) -> Action:
    """Raises `MalformedReply` if `sent` is none of the game's actions, `Refused` if it is illegal.

    A built-in game takes no decimals, whatever `decimals` says.
    """
    listed = find_listed(sent, decision.legal)
    if listed is not None:
        return listed
    return judge_unlisted(info, game, decision, sent, decimals=decimals)


def judge_unlisted(
    info: GameInfo, game: Game, decision: Decision, sent: Any, *, decimals: bool = True
) -> Action:
    """As `judge`, for an action that was not found in `decision.legal`."""
    try:
        action = with_integers(sent, decimals=decimals and not info.built_in)
    except ValueError as error:
        raise MalformedReply(f"bad action: {error}", "bad_action") from None
    if problem := info.actions.problem(action):
        raise MalformedReply(f"bad action: {problem}", "bad_action")
    if not isinstance(admitted := admit(game, decision.seat, action), dict):
        raise TypeError("`admit` must return the action, or raise Refused")
    return admitted
