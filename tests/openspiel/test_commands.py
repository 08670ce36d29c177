"""`openspiel:NAME` as the GAME of real commands."""

import json
import os
import shlex
import sys

from arena.bots.resolve import resolve_bots
from arena.catalog import find_game
from arena.hill.settings import settings_from
from tests.support import ROOT, arena, play, records

KUHN = "openspiel:kuhn_poker"
PATIENT = ("--move-time", 30, "--jobs", 1)


def test_a_series_is_played_logged_and_verified(tmp_path):
    options = ("--games", 3, "--seed", 1, "--out", "run", *PATIENT)
    results = play(KUHN, "random", "random", "default", *options, cwd=tmp_path)

    assert {(result["game"], result["reason"]) for result in results} == {(KUHN, "finished")}
    [begin] = records(tmp_path / "run/0001.jsonl.gz", "begin")
    assert begin["setup"] == {"name": "kuhn_poker", "parameters": {"players": 3}}
    assert len({card for stream, card in begin["chance"] if stream == "chance"}) == 3
    arena("verify", *(tmp_path / "run").glob("*.gz"), cwd=tmp_path)


def test_a_rule_for_the_number_of_players_sets_the_table(tmp_path):
    three = ("--rule", "players=3")
    refused = arena("play", KUHN, "random", "random", *three, cwd=tmp_path, status=2)
    assert "seats 3 bots, not 2" in refused.stderr

    options = ("--games", 3, "--out", "run", *three, *PATIENT)
    arena("tournament", KUHN, "random", "default", *options, cwd=tmp_path)
    [header] = records(next((tmp_path / "run").rglob("*.jsonl.gz")), "header")
    assert len(header["bots"]) == 3

    hill = settings_from({"game": KUHN, "rules": {"players": 4}}, tmp_path)
    assert (hill.table, hill.seats.least, hill.title) == (4, 4, "Kuhn Poker King of the Hill")


def test_a_game_that_crashes_is_void_and_the_next_is_played(played):
    game = "openspiel:connect_four"
    bots = resolve_bots(["random", "random"], find_game(game), sandbox=False)

    crashed = played(game, bots, {"rows": 0}, games=2)
    [sound] = played(game, bots)

    assert [outcome.reason for outcome in (*crashed, sound)] == ["void", "void", "finished"]
    assert "OpenSpielFailed: it crashed (Segmentation fault" in crashed[1].error
    assert not any(seat.faults for outcome in crashed for seat in outcome.seats)


def test_a_folder_may_name_a_game_of_openspiels(tmp_path):
    (tmp_path / "game.toml").write_text('game = "openspiel:hex"\n[rules]\nboard_size = 4\n')
    rules = find_game(str(tmp_path)).rules({"num_cols": 5})
    assert (rules["num_rows"], rules["num_cols"]) == (4, 5)


def test_the_games_are_listed(tmp_path):
    listed = json.loads(arena("games", "openspiel", "--json", cwd=tmp_path).stdout)
    [kuhn] = [game for game in listed if game["game"] == KUHN]
    assert kuhn["seats"] == {"least": 2, "most": 10, "usual": 2}


def test_without_the_extra_it_says_what_to_install(tmp_path):
    (tmp_path / "pyspiel.py").write_text("raise ModuleNotFoundError('No module named pyspiel')")
    env = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = arena("play", KUHN, "random", "random", cwd=tmp_path, env=env, status=2)
    hint = shlex.split(done.stderr.partition("Install koth-arena[openspiel] with: ")[2])
    assert hint == [sys.executable, "-m", "pip", "install", "-e", f"{ROOT}[openspiel]"]
    assert "`openspiel` extra" in arena("games", cwd=tmp_path, env=env).stdout
