"""Any game.toml gives a game that can be set up, or a clear error."""

import os
import shutil
import tomllib
from random import Random

import pytest
import tomlkit

from arena.catalog import find_game
from arena.cli.inputs import scoring_from, table_from, terms_from
from arena.cli.options import ScoreOptions, TermOptions
from arena.errors import UsageError
from arena.text import printable
from tests.logs.test_fuzz import spoil_bytes, spoil_value
from tests.support import ROOT

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 60))
CONTEST = {"move_time": "2s", "strikes": 2, "games": 4, "lowest_wins": True}


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(without_nulls, value))
    return float("nan") if value is None else value


@pytest.mark.parametrize("example", ["dilemma", "paint", "liars-dice"])
def test_any_manifest_is_a_game_or_a_clear_error(example, tmp_path):
    rng, sound = Random(1), 0
    for number in range(ROUNDS):
        folder = shutil.copytree(ROOT / "docs/examples" / example, tmp_path / str(number))
        keys = tomllib.loads((folder / "game.toml").read_text())
        keys["contest"] |= CONTEST
        if number % 4:
            spoil_value(keys, rng)
        data = tomlkit.dumps(without_nulls(keys)).encode()
        (folder / "game.toml").write_bytes(data if number % 4 else spoil_bytes(data, rng))
        try:
            game = find_game(str(folder))
            scoring_from(ScoreOptions(), game), table_from(None, game), dict(game.samples)
            if not game.referee:  # which would be built
                terms_from(TermOptions(), game, sandbox=False)
            sound += 1
        except UsageError as error:
            assert "game.toml" in str(error) and len(str(error)) < 600, data
            assert printable(str(error), keep="\n") == str(error), data
    assert 0 < sound < ROUNDS * 0.8
