import gzip
import json
from random import Random

import pytest

from arena.cli.commands.stats import stats
from arena.errors import UsageError
from arena.stats.report import bot_statistics
from arena.stats.summaries import Chances, Picks, wilson
from tests.logs.test_fuzz import spoil_value
from tests.stats.conftest import turn
from tests.support import ROOT, records

FIXTURES = ROOT / "tests/fixtures"
CRASH = {"type": "fault", "seat": 0, "t": 0, "id": 2, "kind": "crash", "message": ""}
CRASH["forfeit"] = True
TAKEN_OVER = [CRASH, {"type": "stand_in", "seat": 0, "bot": "other"}]


@pytest.fixture
def report(tmp_path):
    return lambda bot="me": bot_statistics([tmp_path], bot, pytest.fail)


def part(row, *keys):
    return tuple(row[key] for key in keys)


def test_results_are_split_by_seat_and_by_rival(write, report):
    write({"me": 1, "a": 2, "b": 3})
    write({"me": 1, "a": 1, "b": 3})
    write({"a": 1, "me": 2})
    write({"a": 1, "me": 1}, reason="void")
    write({"a": 1, "b": 2})
    found = report()
    assert part(found, "games", "wins", "void", "share", "mean_rank") == (3, 1.5, 1, 0.5, 1.5)
    seats = [part(row, "seat", "games", "wins", "mean_score") for row in found["by_seat"]]
    assert seats == [(0, 2, 1.5, 9), (1, 1, 0, 8)]
    rivals = [part(row, "rival", "ahead", "tied", "behind", "share") for row in found["by_rival"]]
    assert rivals == [("a", 1, 1, 1, 0.5), ("b", 2, 0, 0, 1)]


def test_a_share_has_wilsons_interval():
    # At either end of it, the share that was seen is 1.96 standard errors away.
    for end in wilson(0.3, 50)[1:]:
        assert abs(0.3 - end) / (end * (1 - end) / 50) ** 0.5 == pytest.approx(1.96, abs=1e-3)
    assert wilson(0, 20)[1:] == pytest.approx((0, 1.96**2 / (20 + 1.96**2)), abs=1e-4)


def test_an_actions_interval_covers_the_truth_though_a_games_choices_are_alike():
    rng, covered = Random(1), 0
    for _ in range(400):
        chances, picks = Chances(), Picks()
        for _ in range(40):
            made, leaning = rng.randint(5, 20), rng.choice([0.05, 0.55])
            chances.add(made)
            picks.add(sum(rng.random() < leaning for _ in range(made)), made)
        _, low, high = picks.share_of(chances)
        covered += low <= 0.3 <= high
    assert 0.92 <= covered / 400 <= 0.98


def test_reply_times_are_by_decision(write, report):
    times = [turn(0, us=us * 1001, decision="bid") for us in range(1, 21)]
    write({"me": 1, "a": 2}, *times, turn(0, us=7), turn(1, us=9_999_999))
    decisions = report()["decisions"]
    keys = "replies", "mean_us", "median_us", "p95_us", "slowest_us"
    assert part(decisions["bid"], *keys) == (20, 10510, 10_000, 19_000, 20_020)
    assert part(decisions["act"], *keys) == (1, 7, 7, 7, 7)


def test_actions_are_counted_apart_in_games_won_and_games_lost(write, report):
    rock, paper = ({"type": "answer", "value": value} for value in ("rock", "paper"))
    bids = [turn(0, {"type": "bid", "amount": amount}, decision="bid") for amount in range(9)]
    write({"me": 1, "a": 2}, *[turn(0, rock)] * 3, turn(0, paper), turn(1, paper), *bids[:5])
    write({"me": 2, "a": 1}, turn(0, paper), *bids[5:])
    write({"me": 1, "a": 1}, turn(0, rock))
    found = {
        name: [
            (row["action"], *(part(row[end], "count", "share") for end in ("won", "lost")))
            for row in decision["actions"]
        ]
        for name, decision in report()["decisions"].items()
    }
    assert found["act"] == [(rock, (3, 0.75), (0, 0)), (paper, (1, 0.25), (1, 1))]
    assert found["bid"] == [({"type": "bid"}, (5, 1), (4, 1))]


def test_a_metric_has_its_means_and_its_greatest_falls(write, report):
    won = write({"me": 1, "a": 2}, turn(0, eval=4), turn(1, eval=-90), turn(0), turn(0, eval=3))
    lost = write({"a": 1, "me": 2}, *(turn(1, eval=n, big=1e308) for n in (1, 2, -5, -7)))
    metrics = report()["metrics"]
    keys = "count", "mean", "mean_won", "mean_lost", "min", "max"
    assert part(metrics["eval"], *keys) == pytest.approx((6, -2 / 6, 3.5, -2.25, -7, 4))
    keys = "log", "seat", "earlier_move", "move", "before", "after"
    assert [part(fall, *keys) for fall in metrics["eval"]["falls"]] == [
        (str(lost), 1, 2, 3, 2, -5),
        (str(lost), 1, 3, 4, -5, -7),
        (str(won), 0, 1, 4, 4, 3),
    ]
    assert part(metrics["big"], "mean", "falls") == (1e308, [])


def test_a_stand_ins_play_is_not_the_bots(write, report):
    write({"me": 2, "a": 1}, turn(0), TAKEN_OVER, turn(0, eval=1), [CRASH | {"stand_in": True}])
    found = report()
    assert part(found, "faults", "forfeits", "metrics") == (1, 1, {})
    assert found["decisions"]["act"]["replies"] == 1


def test_a_bot_that_makes_up_names_cannot_fill_the_memory(write, tmp_path):
    write({"me": 1, "a": 2}, *(turn(0, **{f"m{number}": 1}) for number in range(300)))
    warnings = []
    assert len(bot_statistics([tmp_path], "me", warnings.append)["metrics"]) == 256
    assert warnings == ["me sent metrics of more than 256 names. The rest are left out."]


def test_a_damaged_log_is_named_and_a_folder_that_is_named_twice_counts_once(write, tmp_path):
    whole, cut = write({"me": 1, "a": 2}), write({"me": 1, "a": 2})
    cut.write_bytes(gzip.compress(gzip.decompress(cut.read_bytes()).rpartition(b"\n")[0]))
    warnings = []
    assert bot_statistics([tmp_path, whole, tmp_path], "me", warnings.append)["games"] == 1
    assert warnings == [f"{cut} is not whole: it is cut short after line 2. It is left out."]


def test_bad_input_is_named(write, report, tmp_path):
    with pytest.raises(UsageError, match="no finished game in"):
        report()
    write({"mine": 1, "a": 2})
    with pytest.raises(UsageError, match=r"no bot called 'mien' played .* Did you mean mine"):
        report("mien")
    with pytest.raises(UsageError, match=r"there is no folder or log .*missing"):
        bot_statistics([tmp_path, tmp_path / "missing"], "mine", pytest.fail)


def test_the_text_has_each_part_and_spells_out_control_characters(write, tmp_path, capsys):
    nasty = "\x1b[2J"
    for value in (1, 0):
        moves = turn(0, nasty, decision=nasty, **{nasty: 5}), turn(0, **{nasty: value})
        write({"me": 1 + value, nasty: 2 - value}, *moves)
    stats([tmp_path], bot="me")
    text = capsys.readouterr().out
    assert "me won 1 of 2 games: 50.0% (9-91%)" in text
    assert f"5 to 0  arena log {tmp_path}/2.jsonl.gz --move 1-2 --seat 0" in text
    assert "\x1b" not in text and text.count("\\x1b[2J") == 6


def test_the_releases_log_is_read():
    found = bot_statistics([FIXTURES / "log-v1.jsonl.gz"], "unruly", pytest.fail)
    assert part(found, "games", "wins", "faults", "forfeits") == (1, 0, 3, 1)
    # It was sent ids 2 to 9, and gave no reply in time to 6 and 9.
    assert sum(decision["replies"] for decision in found["decisions"].values()) == 6


def test_a_mix_of_games_is_pointed_out(write):
    warnings, logs = [], [FIXTURES / "log-v2.jsonl.gz", write({"one": 1, "a": 2})]
    assert bot_statistics(logs, "one", warnings.append)["decisions"]["name"]["replies"] == 3
    assert warnings == ["these figures mix games of made-up and offers."]


def test_any_log_gives_a_report_or_a_warning(write, capsys):
    path = write({"me": 1, "a": 2}, turn(0, eval=2), turn(1), turn(0, eval=1), TAKEN_OVER)
    sound, rng, read = path.read_bytes(), Random(1), 0
    for _ in range(250):
        path.write_bytes(sound)
        spoil_value(found := records(path), rng)
        path.write_text("\n".join(map(json.dumps, found)))
        try:
            stats([path], bot="me", as_json=True)
            read += 1
        except UsageError:
            capsys.readouterr()
    assert 25 < read < 225
