"""A hill's settings: reading hill.toml, writing the first one, and changing it."""

import os
import re
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from functools import cache
from math import isnan
from pathlib import Path
from typing import Any, Literal

import orjson
import tomlkit
from tomlkit.exceptions import ConvertError

from arena.bots.manifest import label
from arena.catalog import GAME_MANIFEST, OPENSPIEL, PROTOCOL, GameInfo, built_in_names, find_game
from arena.config import MAX_TOML, parse_duration, read_text, read_toml
from arena.errors import UsageError
from arena.games import Json, Seats
from arena.hill.times import parse_time
from arena.referee.settings import packages_from
from arena.referee.terms import TimeControl
from arena.results.scoring import Scoring
from arena.runner.job import KeepLogs
from arena.wire.schemas import MAX_INTEGER, Schema

SETTINGS = "hill.toml"
MAX_TITLE = 100
BOTS_UNDER_POINTS = 1
"""The default of `bots_per_author` under points, where a second bot could feed the first."""


@dataclass(frozen=True)
class LiveSettings:
    """The settings that a running hill reads again whenever hill.toml changes."""

    closes: datetime | None
    join_code: str | None
    max_authors: int
    default_name: Literal["file", "author"]
    show_authors: bool
    challenges_per_hour: int

    @property
    def warning(self) -> str | None:
        if self.default_name == "author" and not self.show_authors:
            return "Authors are hidden, but a bot that is named for its author shows that name."
        return None


@dataclass(frozen=True)
class HillSettings:
    """protocol/hill.schema.json describes each setting."""

    game: GameInfo
    title: str
    table: int | Literal["all"]
    scoring: Scoring
    rules: Json
    clock: TimeControl | None
    strikes: int
    stand_in: str | None
    packages: tuple[str, ...]
    min_games: int
    max_games: int
    bots_per_author: int
    submissions_per_hour: int
    keep_logs: KeepLogs
    log_budget: int
    """In bytes."""
    sandbox: bool
    remote: bool
    remote_latency_ms: int
    remote_king: bool
    jobs: int | None
    live: LiveSettings
    season: int = 1
    """The season for which these were read. It comes from the store, and not from the file."""

    @property
    def seats(self) -> Seats:
        return self.game.seats_under(self.rules)

    @property
    def fewest_bots(self) -> int:
        """The bots that the hill needs before it can play a rated game."""
        return max(2, self.seats.least)

    @property
    def most_seats(self) -> int:
        return self.seats.most if self.table == "all" else self.table

    @property
    def usual_seats(self) -> int:
        """The seats of a table that is not made of the hill's field, such as a grading's."""
        return self.seats.usual if self.table == "all" else self.table

    @property
    def draws_evenly(self) -> bool:
        return self.scoring.by_points or self.table == "all"

    def clock_json(self) -> Json | None:
        return asdict(self.clock) | {"game_ms": self.clock.total_ms} if self.clock else None


def read_settings(folder: Path, flags: Mapping[str, Any] | None = None) -> HillSettings:
    """The folder's settings, with `flags`, which are keyed as the file is, laid over them."""
    path = folder / SETTINGS
    table = read_table(folder)
    try:
        saved = settings_from(table, folder)
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
    if not flags:
        return saved
    rules = saved.rules | flags.get("rules", {})
    given = flags.get("game", saved.game.name)
    if given != saved.game.name and find_game(given).name != saved.game.name:
        raise UsageError(
            f"{folder} is a hill of {saved.game.name}: {given} needs a new folder, or "
            f"`arena hill season {folder} --game {given}`"
        )
    if saved.game.rules(rules) != saved.rules:
        raise UsageError(f"--rule differs from what this hill is played by: change it in {path}")
    changes = with_author_limit(table, flags) | {"game": table["game"], "rules": rules}
    settings = settings_from(table | changes, folder)
    check_forfeit_points(flags, settings)
    return settings


def read_table(folder: Path) -> dict[str, Any]:
    """hill.toml as it is written."""
    return read_toml(folder / SETTINGS, _schema())


def read_live_settings(folder: Path) -> LiveSettings:
    """They are read even while the rest of the file is that of a season yet to be started."""
    table = read_table(folder)
    try:
        if table.get("rules", {}).keys() & _schema()["properties"].keys():
            settings_from(table, folder)  # to report a key that was added below [rules]
        return live_settings_from(table)
    except UsageError as error:
        raise UsageError(f"{folder / SETTINGS}: {error}") from None


def live_settings_from(table: Mapping[str, Any]) -> LiveSettings:
    values = _checked_defaults(table) | dict(table)
    return LiveSettings(
        closes=None if values["closes"] in (None, "") else parse_time(values["closes"], "`closes`"),
        join_code=str(table.get("join_code", "")).strip() or None,
        max_authors=int(values["max_authors"]),
        default_name=values["default_name"],
        show_authors=values["show_authors"],
        challenges_per_hour=int(values["challenges_per_hour"]),
    )


def settings_from(table: Mapping[str, Any], folder: Path) -> HillSettings:
    values = _checked_defaults(table)
    game = _game_at(table["game"], folder)
    values |= with_author_limit({}, with_game_defaults(table, game))
    if misplaced := [key for key in values["rules"] if key in values and key not in game.options]:
        raise UsageError(f"`{misplaced[0]}` is below [rules], so it is a rule. Move it above.")
    rules = game.rules(values["rules"])
    if (seats := values["table"]) != "all":
        if isinstance(seats, str):
            raise UsageError('`table` must be a number of seats, or "all"')
        seats = int(seats) or game.seats_under(rules).usual
        game.check_players(seats, rules)
    if isnan(values["log_budget_mb"]):
        raise UsageError("`log_budget_mb` must be a number of megabytes")
    if values["max_games"] < values["min_games"]:
        raise UsageError("`max_games` is less than `min_games`: raise it")
    name = game.name.removeprefix(OPENSPIEL).replace("_", " ")
    title = values["title"] or f"{name.title()} King of the Hill"
    return HillSettings(
        game=game,
        title=label("title", title, MAX_TITLE),
        table=seats,
        scoring=_scoring(values),
        rules=rules,
        clock=_clock(values),
        strikes=int(values["strikes"]),
        stand_in=values["stand_in"] or None,
        packages=packages_from(values["packages"], "`packages`"),
        min_games=int(values["min_games"]),
        max_games=int(values["max_games"]),
        bots_per_author=int(values["bots_per_author"]),
        submissions_per_hour=int(values["submissions_per_hour"]),
        keep_logs=values["keep_logs"],
        log_budget=round(values["log_budget_mb"] * 1_000_000),
        sandbox=values["sandbox"],
        remote=values["remote"],
        remote_latency_ms=parse_duration(
            str(values["remote_latency"]), "`remote_latency`", zero=True
        ),
        remote_king=values["remote_king"],
        jobs=int(values["jobs"]) or None,
        live=live_settings_from(table),
    )


def with_game_defaults(table: Mapping[str, Any], game: GameInfo) -> dict[str, Any]:
    """`table`, over those keys of the game's [contest] that a hill has too."""
    shared = _schema()["properties"].keys() - {"format"}  # there it is a tournament's format
    return {key: value for key, value in game.contest.under(table).items() if key in shared} | dict(
        table
    )


def with_author_limit(table: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`changes` to `table`. If they turn it to points, `bots_per_author` takes its default there,
    unless the host has chosen another number than the usual default.
    """
    usual = _schema()["properties"]["bots_per_author"]["default"]
    turns = changes.get("score") == "points" != table.get("score")
    if turns and table.get("bots_per_author", usual) == usual:
        return {"bots_per_author": BOTS_UNDER_POINTS} | dict(changes)
    return dict(changes)


def check_forfeit_points(changes: Mapping[str, Any], settings: HillSettings) -> None:
    if changes.get("forfeit_points", "none") != "none" and not settings.scoring.by_points:
        raise UsageError("--forfeit-points needs --score points")


def change_settings(folder: Path, changes: Mapping[str, Any]) -> None:
    """Set these keys in hill.toml, or remove those that are None. The host's comments stay."""
    text = read_text(folder / SETTINGS, MAX_TOML)
    for key in changes.keys() - tomlkit.parse(text).keys():
        if changes[key] is not None and (example := _example(key)):  # so that it keeps its place
            text = re.sub(rf"(?m)^# {re.escape(example)}$", example, text, count=1)
    document = tomlkit.parse(text)
    for key, value in changes.items():
        if value is None:
            document.pop(key, None)
        else:
            _put(document, key, value)
    _save(folder, document)


def write_settings(folder: Path, table: Mapping[str, Any]) -> None:
    """Write a first hill.toml: every key with its meaning, ready to be edited."""
    document = tomlkit.document()
    document.add(tomlkit.comment("This hill's settings. Most need a restart of `arena serve`."))
    for key, rule in _schema()["properties"].items():
        document.add(tomlkit.nl()).add(tomlkit.comment(rule["description"]))
        if key not in table and (example := _example(key)):
            document.add(tomlkit.comment(example))
        else:
            _put(document, key, table.get(key, rule.get("default")))
    document["rules"].trivia.indent = ""  # no blank line between the table and its comment
    _save(folder, document)


def _example(key: str) -> str | None:
    """The line, to be commented out, that shows an optional key in a first hill.toml."""
    if not (examples := _schema()["properties"][key].get("examples")):
        return None
    return f"{key} = {examples[0] if key == 'closes' else tomlkit.item(examples[0]).as_string()}"


def _put(document: tomlkit.TOMLDocument, key: str, value: object) -> None:
    try:
        document[key] = value
    except ConvertError:  # null is the only value of JSON that TOML lacks
        raise UsageError(f"{SETTINGS} cannot hold null: give that rule another value") from None


def _save(folder: Path, document: tomlkit.TOMLDocument) -> None:
    draft = folder / f"{SETTINGS}.new"
    with draft.open("w", encoding="utf-8") as file:
        with suppress(FileNotFoundError):  # it may hold a join code, and be private
            shutil.copymode(folder / SETTINGS, draft)
        file.write(document.as_string())
        file.flush()
        os.fsync(file.fileno())
    os.replace(draft, folder / SETTINGS)


def _checked_defaults(table: Mapping[str, Any]) -> dict[str, Any]:
    """Check `table` against the schema, and return every key's default."""
    if problem := Schema(_schema()).problem(dict(table)):
        raise UsageError(problem)
    return {key: rule.get("default") for key, rule in _schema()["properties"].items()}


def _game_at(source: str, folder: Path) -> GameInfo:
    """A path is read from the hill's folder."""
    is_path = source.endswith((".py", GAME_MANIFEST)) or (
        source not in built_in_names() and os.path.isfile(folder / source / GAME_MANIFEST)
    )
    return find_game(str(folder / source) if is_path else source)


@cache
def _schema() -> Json:
    schema: Json = orjson.loads((PROTOCOL / "hill.schema.json").read_bytes())
    return schema


def _scoring(values: Mapping[str, Any]) -> Scoring:
    scoring, forfeit = Scoring(values["score"], values["lowest_wins"]), values["forfeit_points"]
    if forfeit == "none":
        return scoring
    if isinstance(forfeit, str) or not abs(forfeit) <= MAX_INTEGER:
        raise UsageError('`forfeit_points` must be a number below 2^53, or "none"')
    return replace(scoring, forfeit_points=float(forfeit)) if scoring.by_points else scoring


def _clock(values: Mapping[str, Any]) -> TimeControl | None:
    def ms(key: str, zero: bool = False) -> int:
        return parse_duration(str(values[key]), f"`{key}`", zero=zero)

    clock = TimeControl(
        move_ms=ms("move_time"),
        bank_ms=ms("time_bank", zero=True),
        increment_ms=ms("increment", zero=True),
        startup_ms=ms("startup_time"),
        game_ms=None if values["game_time"] == "" else ms("game_time"),
    )
    return None if values["no_clock"] else clock
