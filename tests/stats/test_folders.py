"""`stats`, `log`, `standings`, `view` and `dataset` on folders of real games."""

import json
import shlex
import shutil
import subprocess
from urllib.request import urlopen

import pytest
from typer import Exit

from arena.cli.commands.log import log
from arena.cli.commands.standings import standings
from arena.cli.commands.stats import dataset, stats
from arena.contest.tournament.report import read_tournament
from arena.errors import UsageError
from arena.hill.store.queries import Records
from arena.stats.report import bot_statistics
from tests.misbehaving import words
from tests.support import ARENA, ROOT, arena, records

FIXTURES = ROOT / "tests/fixtures"
OFFERS = str(ROOT / "tests/referee/games/offers.py")

# Each seat names three numbers, and the greater sum wins. `steady` always gets 3. `moody` gets 6
# in seat 0. In seat 1 it gets 1, since 99 is illegal and the default is 0.
MOODY = """
from arena.sdk import Bot

class Moody(Bot):
    def start(self):
        self.numbers = [[2, 2, 2], [1, 0, 99]][self.seat]

    def decide(self, prompt):
        self.metrics = {"hope": self.numbers[0] % 99}
        return {"type": "name", "number": self.numbers.pop(0)}

Moody.run()
"""


@pytest.fixture(scope="module")
def series(tmp_path_factory):
    """Four games. `moody` wins 1 and 3, and loses 2 and 4 with a fault."""
    folder = tmp_path_factory.mktemp("series")
    (folder / "moody.py").write_text(MOODY)
    steady = f"steady={shlex.join(words('names_a_number', 1))}"
    options = "--games", 4, "--no-clock", "--score", "points", "--out", "run", "--jobs", 1
    arena("play", OFFERS, "moody.py", steady, *options, cwd=folder)
    return folder / "run"


@pytest.fixture
def copy(series, tmp_path):
    return shutil.copytree(series, tmp_path / "run")


@pytest.fixture
def printed(capsys):
    def run(command, *args, **options):
        command(*args, **options)
        return capsys.readouterr().out

    return run


def test_stats_names_a_command_that_opens_the_fall(series, printed):
    done = arena("stats", "run", "--bot", "moody", "--json", cwd=series.parent)
    found = json.loads(done.stdout)
    assert (found["games"], found["wins"], found["faults"]) == (4, 2, 2)
    seats = [(row["seat"], row["games"], row["wins"]) for row in found["by_seat"]]
    assert seats == [(0, 2, 2), (1, 2, 0)]
    hope = found["metrics"]["hope"]
    assert hope["mean"] == pytest.approx(14 / 12)
    assert hope["falls"][0]["command"] == "arena log run/0002.jsonl.gz --move 1-2 --seat 1"
    shown = printed(log, series / "0002.jsonl.gz", moves=["1-2"], seat=["1"])
    assert shown.index("metrics: hope=1") < shown.index("metrics: hope=0")


def test_results_without_logs_and_logs_without_results_add_up_alike(series, copy, printed):
    whole = bot_statistics([series], "moody", pytest.fail)
    (copy / "0001.jsonl.gz").unlink()
    lines = (copy / "results.jsonl").read_text().splitlines()
    kept = [line for line in lines if json.loads(line)["number"] != 2]
    (copy / "results.jsonl").write_text("\ufeff" + "\r\n\r\n".join(kept))
    partial = bot_statistics([copy.parent], "moody", pytest.fail)
    assert (partial["by_seat"], partial["by_rival"]) == (whole["by_seat"], whole["by_rival"])
    assert (partial["logs"], partial["metrics"]["hope"]["count"]) == (3, 9)
    assert "need logs: it has 3 logs" in printed(stats, [copy], bot="moody")


@pytest.mark.parametrize("name", ["tournament-v1", "hill-v1"])
def test_stats_agrees_with_a_stored_contests_own_table(name, tmp_path):
    folder = shutil.copytree(FIXTURES / name, tmp_path / name)
    table = Records.of(folder).leaderboard() if "hill" in name else read_tournament(folder)
    row = next(row for row in table["standings"] if row["games"] and row.get("version", 1) == 1)
    found = bot_statistics([folder], row["bot"], pytest.fail)
    assert all(found[key] == row[key] for key in ("games", "wins", "mean_rank", "faults"))


def test_log_lists_a_folders_games_and_picks_among_them(series, printed):
    assert len(printed(log, series).splitlines()) == 4
    assert printed(log, series, lost="moody").splitlines() == [
        f"{series}/000{number}.jsonl.gz  finished  1. steady 3  2. moody 1 (1 fault)"
        for number in (2, 4)
    ]
    faults = printed(log, series, faults=True)
    assert [f"000{number}.jsonl" in faults for number in (1, 2, 3, 4)] == [False, True, False, True]
    assert faults.count("illegal, a strike") == 2
    none = printed(log, series, faults=True, lost="steady")
    assert none == f"steady lost no game with a fault in {series}.\n"
    raw = printed(log, series, lost="steady", moves=["3"], seat=["moody"], raw=True)
    kinds = [json.loads(line)["type"] for line in raw.splitlines()]
    assert kinds == ["header", "sent", "reply", "step"] * 2
    with pytest.raises(UsageError, match="Did you mean moody"):
        log(series, lost="mody")
    with pytest.raises(UsageError, match="has no move 4"):
        log(series, moves=["4"])


def test_a_folder_with_one_game_stands_for_its_log(series, tmp_path, printed):
    shutil.copy(series / "0001.jsonl.gz", tmp_path)
    assert printed(log, tmp_path) == printed(log, series / "0001.jsonl.gz")


def test_standings_score_a_series_as_it_was_played(series, printed):
    table = json.loads(printed(standings, series, as_json=True))
    rows = [(row["bot"], row["points"], row["wins"], row["faults"]) for row in table["standings"]]
    assert rows == [("moody", 3.5, 2, 2), ("steady", 3, 2, 0)]
    assert (table["format"], table["score"], table["games"]) == ("series", "points", 4)
    pair = {"bot": "moody", "rival": "steady", "ahead": 2, "tied": 0, "behind": 2, "points": 3.5}
    assert pair in table["head_to_head"]
    assert printed(standings, series, form="csv").splitlines()[1].startswith("1,moody,")


def test_standings_read_the_releases_results(tmp_path, printed):
    shutil.copy(FIXTURES / "results-v1.jsonl", tmp_path / "results.jsonl")
    rows = json.loads(printed(standings, tmp_path, as_json=True))["standings"]
    assert [(row["bot"], row["wins"]) for row in rows] == [("control", 4), ("random", 0)]
    assert "dots series: 2 bots, 4 games" in printed(standings, tmp_path)


def test_a_bad_results_file_is_named_and_its_logs_still_count(copy):
    results = copy / "results.jsonl"
    first = results.read_text().splitlines()[0]
    results.write_text(f"{first}\n{first.replace('offers', 'dots')}\n")
    with pytest.raises(UsageError, match="holds games of dots and offers"):
        standings(copy)
    results.write_text(f'{first}\n{{"number": 2}}\n')
    with pytest.raises(UsageError, match=r"results\.jsonl, line 2, is not a game's result"):
        standings(copy)
    warnings = []
    assert (bot_statistics([copy], "moody", warnings.append)["games"], len(warnings)) == (4, 1)


def test_view_lists_only_the_games_that_are_picked(series):
    command = [*ARENA, "view", series, "--lost", "steady", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            with urlopen(server.stdout.readline().decode().strip()) as response:
                page = response.read().decode()
        finally:
            server.terminate()
    assert [f"000{number}.jsonl" in page for number in (1, 2, 3, 4)] == [True, False, True, False]


def rows_of(capsys, *paths, status=0, **options):
    with pytest.raises(Exit) as ended:
        dataset(list(paths), **options)
    assert ended.value.exit_code == status
    printed = capsys.readouterr()
    return list(map(json.loads, printed.out.splitlines())), printed.err


def test_a_dataset_has_a_row_for_each_seat_of_a_simultaneous_step(series, capsys):
    rows, _ = rows_of(capsys, series, game=OFFERS)
    assert len(rows) == 4 * 3 * 2
    moody = [row for row in rows if row["log"].endswith("2.jsonl.gz") and row["bot"] == "moody"]
    seen = [(r["move"], r["by"], r["state"]["total"], r["action"]["number"]) for r in moody]
    assert seen == [(1, "bot", 0, 1), (2, "bot", 2, 0), (3, "default", 3, 0)]
    assert [row["metrics"]["hope"] for row in moody] == [1, 0, 0]
    assert {(row["rank"], row["score"]) for row in moody} == {(2, 1)}
    rows, complaint = rows_of(capsys, series, status=2)
    assert not rows and "name its file or folder with --game" in complaint


def test_a_dataset_has_what_each_seat_was_sent_and_the_forced_decisions_too(capsys):
    stored = FIXTURES / "log-v1.jsonl.gz"
    rows, _ = rows_of(capsys, stored)
    [begin], steps = records(stored, "begin"), records(stored, "step")
    assert [(row["action"], row["chance"], row["by"]) for row in rows] == [
        (step["action"], step.get("chance", []), step["by"]) for step in steps
    ]
    assert [row["secrets"] for row in rows] == [one["secrets"] for one in [begin, *steps[:-1]]]
    assert rows[0]["begin"]["chance"] == begin["chance"] and "begin" not in rows[1]
    assert {row["move"] for row in rows if row["by"] == "forced"} == {None}
    prompts = [one["message"] for one in records(stored, "sent", 1) if "legal" in one["message"]]
    asked = [row for row in rows if row["seat"] == 1 and row["move"]]
    assert [(row["state"], row["legal"]) for row in asked] == [
        (prompt["state"], prompt["legal"]) for prompt in prompts
    ]


def test_a_log_that_does_not_verify_gives_no_rows(copy, capsys):
    forged = records(copy / "0003.jsonl.gz")
    forged[-1]["ranks"].reverse()
    (copy / "0003.jsonl.gz").write_text("\n".join(map(json.dumps, forged)))
    rows, complaint = rows_of(capsys, copy, game=OFFERS, status=1)
    assert len(rows) == 3 * 3 * 2 and "0003.jsonl.gz is left out: line" in complaint
