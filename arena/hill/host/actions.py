"""The host's changes to a hill. Each is recorded in the transaction that makes it."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from arena.hill.host.class_list import ClassList
from arena.hill.host.season import prepare_season
from arena.hill.pauses import Pause, pausing
from arena.hill.settings import change_settings, live_settings_from, read_live_settings, read_table
from arena.hill.store.acts import Actor
from arena.hill.store.hill_store import HillStore
from arena.hill.store.schema import require_owner
from arena.hill.times import parse_deadline, time_text
from arena.text import counted, name_key, printable


@dataclass(frozen=True)
class InvitedClass:
    csv: str
    invited: int
    notes: list[str]
    """Why some rows have no token."""


@dataclass(frozen=True)
class Host:
    """Most methods return a sentence on what was done, which is also what is recorded."""

    store: HillStore
    actor: Actor

    def invite(self, name: str, *, host: bool = False) -> str:
        """Returns the token."""
        with self._act("invite") as record:
            token = self.store.authors.invite(name, host=host)
            record(f"{name.strip()} is invited{' as a host' if host else ''}.")
        return token

    def invite_class(self, people: ClassList) -> InvitedClass:
        named = [row for row in people.rows if row.name]
        with self._act("invite") as record:
            tokenless = {name_key(it.name) for it in self.store.authors.all() if not it.has_token}
            made = self.store.authors.invite_new([row.name for row in named])
            tokens = {row.line: token for row, token in zip(named, made, strict=True) if token}
            record(f"A class list of {counted(len(named), 'name')}, {len(tokens):,} of them new.")
        return InvitedClass(people.with_tokens(tokens), len(tokens), [*_notes(people, tokenless)])

    def revoke(self, name: str) -> str:
        with self._act("revoke") as record:
            return record(f"{self.store.authors.revoke(name).name}'s token is revoked.")

    def extend(self, name: str, time: str) -> str:
        until, closes = (
            parse_deadline(time, "the time"),
            read_live_settings(self.store.folder).closes,
        )
        with self._act("extend") as record:
            author = self.store.authors.extend(name, until).name
            if until is None:
                return record(f"{author} has no extension.")
            told = f"{author}'s deadline is extended to {time_text(until)}."
            if closes is None:
                told += " The hill itself has no deadline yet."
            elif until < closes:
                told += f" The hill's own, {time_text(closes)}, is later, and holds for them too."
            return record(told)

    def retire(self, bot: str) -> str:
        with self._act("retire") as record:
            return record(f"{self.store.bots.remove(bot, 'retired')} is off the hill.")

    def ban(self, bot: str) -> str:
        with self._act("ban") as record:
            return record(f"{self.store.bots.remove(bot, 'banned')} is banned.")

    def ban_author(self, name: str) -> str:
        with self._act("ban") as record:
            bots = ", ".join(self.store.bots.ban_author(name)) or "no bots"
            return record(f"{name}'s token is revoked. Banned: {bots}.")

    def restore(self, bot: str) -> str:
        game = self.store.settings().game
        with self._act("restore") as record:
            name = self.store.bots.restore(bot)
            self.store.bots.enter_samples(game)  # a sample may have changed while it was away
            return record(f"{name} is restored.")

    def rename(self, bot: str, name: str) -> str:
        reserved = read_live_settings(self.store.folder).default_name == "author"
        with self._act("rename") as record:
            old, new = self.store.bots.rename(bot, name, reserved=reserved)
            return record(f"{old} is now {new}.")

    def unlink(self, bot: str) -> str:
        with self._act("unlink") as record:
            return record(f"{self.store.bots.unlink(bot)}'s link is removed.")

    def change(self, changes: Mapping[str, Any]) -> str:
        """Change `LiveSettings` in hill.toml. None removes a key, as does the word `none`."""
        changes = _as_stored(changes)
        with self._act("set") as record:
            table = read_table(self.store.folder) | changes
            live = live_settings_from({key: it for key, it in table.items() if it is not None})
            told = record(" ".join(_setting_text(*change) for change in changes.items()))
            self.store.touch()
            change_settings(self.store.folder, changes)
        return " ".join(filter(None, [told, live.warning]))

    def start_season(self, changes: Mapping[str, Any]) -> str:
        """`changes` are keyed as hill.toml is. A kill leaves the old season or the new one whole,
        though hill.toml may have the new season's settings a moment early.
        """
        store = self.store
        require_owner(store.folder)
        with pausing(store.folder, Pause.SEASON):
            coming = prepare_season(store, _as_stored(changes))
            with self._act("season") as record:
                waiting = store.seasons.start(coming.game.name, coming.old_rules)
                store.bots.enter_samples(coming.game)
                told = record(
                    f"Season {store.seasons.current().id} of {coming.game.name} has begun, with "
                    f"{counted(waiting, 'bot')} to check again. "
                    + _setting_text("closes", coming.closes)
                )
                change_settings(store.folder, coming.changes)
        return told

    @contextmanager
    def _act(self, act: str) -> Iterator[Callable[[str], str]]:
        def record(detail: str) -> str:
            self.store.acts.add(self.actor, act, printable(detail))
            return detail

        with self.store.transaction():
            yield record


def _as_stored(typed: Mapping[str, Any]) -> dict[str, Any]:
    changes = dict(typed)
    if changes.get("closes") is not None:
        changes["closes"] = parse_deadline(changes["closes"], "the deadline")
    if changes.get("join_code") and changes["join_code"].strip().lower() in ("", "none"):
        changes["join_code"] = None
    return changes


def _setting_text(key: str, value: object) -> str:
    match key, value:
        case "closes", datetime() as moment:
            return f"Uploads close at {time_text(moment)}."
        case "closes", _:
            return "There is no deadline."
        case "join_code", _:  # the code is a secret, so it is not recorded
            return "Whoever has the new code can sign up." if value else "Nobody can sign up."
    return f"`{key}` is now {json.dumps(value)}."


def _notes(people: ClassList, tokenless: set[str]) -> Iterator[str]:
    lines: dict[str, int] = {}
    for row in people.rows:
        first = lines.setdefault(key := name_key(row.name), row.line)
        if not row.name:
            yield f"line {row.line} has no name, and gets no token."
        elif first != row.line:
            yield (
                f"line {row.line}: {row.name} is on line {first} too, and gets no second token. "
                "If they are two people, give one another name."
            )
        elif key in tokenless:
            yield f"line {row.line}: {row.name} is an author with no token. Invite them by name."
