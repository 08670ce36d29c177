"""What parted two bots that finished next to each other, and whether luck could have done it."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.contest.formats import Field, Format, Round, overall
from arena.contest.formats.swiss import Swiss
from arena.contest.tournament.store import TournamentStore
from arena.results.points import student_95
from arena.results.totals import Totals, earned

_MERIT_NAMES = {
    "wins": ("score", "mean_rank", "mean_score", "faults"),
    "rank": ("score", "wins", "mean_score", "faults"),
    "points": ("score", "wins", "mean_rank", "faults"),
}
"""By score, the parts of `Totals.merit`. A tie-break is named for its key in a report."""


class Cut(NamedTuple):
    decided_by: str | None = None
    within_noise: bool | None = None


def decided_by(field: Field, totals: Mapping[int, Totals], above: int, below: int) -> str:
    merits = (field.merit(totals.get(bot, Totals())) for bot in (above, below))
    parts = zip(_MERIT_NAMES[field.score], *merits, strict=True)
    return next((name for name, mine, theirs in parts if mine != theirs), "lot")


def places_decided_by(
    form: Format, rounds: Sequence[Round], order: Sequence[int]
) -> dict[int, str]:
    """What put each bot above the next. Empty where places go by the round reached."""
    if form.eliminates:
        return {}
    totals, reasons = overall(rounds), {}
    rivals = form.rivals_scores(rounds) if isinstance(form, Swiss) else None
    for above, below in pairwise(order):
        reason = decided_by(form.field, totals, above, below)
        reaches_rivals = reason not in _MERIT_NAMES[form.field.score][:2]
        by_rivals = reaches_rivals and rivals and rivals[above] != rivals[below]
        reasons[above] = "rivals" if by_rivals else reason
    return reasons


def cut_between(
    store: TournamentStore, games: range, totals: Mapping[int, Totals], above: int, below: int
) -> Cut:
    """`above` is the last bot that went on from these games, and `below` the first that did not."""
    reason = decided_by(store.format.field, totals, above, below)
    return Cut(reason, reason != "score" or _could_be_luck(_scores(store, games, above, below)))


def _scores(store: TournamentStore, games: range, *bots: int) -> NDArray[np.float64]:
    """By bot and game, its score, or NaN if it had no seat or the game was void."""
    scoring = store.settings.scoring
    scores = np.full((len(bots), len(games)), np.nan)
    for game in (game for game in store.games(games) if not game.void):
        ranks = [seat.rank for seat in game.seats]
        points = scoring.points(game.seats, void=False) if scoring.by_points else {}
        for number, seat in enumerate(game.seats):
            if seat.bot in bots:
                got = earned(ranks, number)
                by_rank = got.won if scoring.score == "wins" else got.outranked
                cell = bots.index(seat.bot), games.index(game.number)
                scores[cell] = points.get(seat.bot, by_rank)
    return scores


def _could_be_luck(scores: NDArray[np.float64]) -> bool:
    """Whether two equal bots would differ by this much more than one time in twenty.

    The error is measured around their common mean, so that two wins in two games prove nothing.
    """
    played = ~np.isnan(scores)
    if (counts := played.sum(axis=1, keepdims=True)).min() < 2:
        return True
    mine, theirs = np.where(played, scores - scores[played].mean(), 0) / counts
    shares, games = mine - theirs, int(played.any(axis=0).sum())
    return bool(abs(shares.sum()) <= student_95(games - 1) * np.linalg.norm(shares))
