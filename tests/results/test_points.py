from itertools import permutations
from math import sqrt
from random import Random

import pytest

from arena.referee.outcome import SeatOutcome
from arena.results.head_to_head import PairTally
from arena.results.number_text import points_format
from arena.results.points import PointsLedger, student_95
from arena.results.scoring import VOIDED, Scoring
from arena.results.standings import HeadToHead

HIGH, LOW = Scoring("points"), Scoring("points", lowest_wins=True)


def points(scoring, *scores, forfeits=(0,)):
    seats = [SeatOutcome(n, 1, score, n in forfeits) for n, score in enumerate(scores)]
    return list(scoring.points(seats, void=False).values())


def test_a_forfeit_takes_the_worst_score_at_the_table_or_nothing_if_that_is_worse():
    assert points(HIGH, 9, 4, 6) == [0, 4, 6]
    assert points(HIGH, 9, -4, 6) == [-4, -4, 6]
    assert points(HIGH, 9, 4, forfeits=(0, 1)) == [0, 0]
    assert points(LOW, 1, 4, 6) == [6, 4, 6]
    assert points(LOW, -9, -4) == [-4, -4]


def test_set_forfeit_points_never_improve_a_score():
    assert points(Scoring("points", False, 2.5), 9, -4) == [2.5, -4]
    assert points(Scoring("points", False, 2.5), 1, 8) == [1, 8]
    assert points(Scoring("points", True, 50), 9, 70) == [50, 70]
    assert points(Scoring("points", True, 50), 60, 1) == [60, 1]


def test_a_bot_that_plays_itself_gets_the_mean_of_its_seats():
    seats = [SeatOutcome("a", 1, 9), SeatOutcome("a", 2, 3), SeatOutcome("a", 3, 8, True)]
    assert HIGH.points(seats, void=False) == {"a": (9 + 3 + 0) / 3}


def estimate(*tables, scoring=HIGH):
    """Of a bot with these points: a list for each table, of a list for each seed."""
    ledger = PointsLedger(scoring)
    for table, seeds in enumerate(tables):
        for seed, games in enumerate(seeds):
            for value in games:
                ledger.add(table, f"{table}.{seed}", {0: value})
    return ledger.estimates()[0]


def around(mean, reach):
    return pytest.approx((mean, mean - reach, mean + reach))


def test_one_seeds_games_are_one_observation():
    # The seeds' means are 1, 3 and 5: a variance of 4, with Student's 4.303 for two degrees.
    assert estimate([[0, 2], [3, 3], [-6, 16]]) == around(3, 4.302653 * sqrt(4 / 3))


def test_the_interval_holds_the_truth_19_times_in_20():
    rng, held = Random(0), 0
    for _ in range(400):
        tables = [[[mean + rng.expovariate(1 / 30)] for _ in range(8)] for mean in (0, 90, 450)]
        _, low, high = estimate(*tables)
        held += low <= 180 + 30 <= high
    assert 368 <= held <= 392


def test_a_difference_between_rivals_is_not_taken_for_luck():
    assert estimate([[0.1], [0.1], [0.1]], [[500.1], [500.1], [500.1]]) == around(250.1, 0)
    # Each table's mean has a variance of 1, and counts for half.
    assert estimate([[0], [2]], [[100], [102]]) == around(51, 4.302653 * sqrt(1 / 4 + 1 / 4))


def test_tables_of_one_seed_are_pooled_and_a_single_seed_gets_the_whole_range():
    assert estimate([[0, 2]], [[3, 3]], [[-6, 16]]) == around(3, 4.302653 * sqrt(4 / 3))
    assert estimate([[1, 2, 9]]) == (4, 1, 9)


@pytest.mark.parametrize(
    ("scoring", "worst"), [(HIGH, 0), (LOW, 8), (Scoring("points", False, 9), 4)]
)
def test_a_voided_game_gets_the_contests_worst_score_and_no_more_than_a_forfeit(scoring, worst):
    assert estimate([[4], [8], [VOIDED]], scoring=scoring).points == (4 + 8 + worst) / 3


@pytest.mark.parametrize(
    ("freedom", "known"), [(5, 2.5706), (8, 2.3060), (20, 2.0860), (120, 1.9799)]
)
def test_students_quantile_agrees_with_the_printed_tables(freedom, known):
    assert student_95(freedom) == pytest.approx(known, rel=2e-3)


def test_pairs_are_counted_as_a_plain_loop_counts_them():
    rng, tally, met = Random(0), PairTally("abcdefgh", with_points=True), {}
    for _ in range(2000):
        bots = rng.sample(range(8), rng.choice([2, 3, 8]))
        ranks, scores = ([rng.randrange(3) for _ in bots] for _ in range(2))
        tally.add(bots, ranks, scores)
        for me, rival in permutations(range(len(bots)), 2):
            names = "abcdefgh"[bots[me]], "abcdefgh"[bots[rival]]
            met.setdefault(names, []).append((ranks[rival] - ranks[me], scores[me]))
    assert set(tally.pairs()) == {
        HeadToHead(
            *names,
            ahead=sum(lead > 0 for lead, _ in games),
            tied=sum(lead == 0 for lead, _ in games),
            behind=sum(lead < 0 for lead, _ in games),
            points=sum(score for _, score in games) / len(games),
        )
        for names, games in met.items()
    }


@pytest.mark.parametrize(
    ("column", "texts"),
    [
        ([503.256, 9, None], ["503.26", "9.00", ""]),
        ([1234567.89, -0.01], ["1,234,567.9", "0.0"]),
        ([0.00012345, 0], ["0.00012345", "0.00000000"]),
    ],
)
def test_a_column_of_points_has_decimals_to_suit_its_size(column, texts):
    assert list(map(points_format(column), column)) == texts
