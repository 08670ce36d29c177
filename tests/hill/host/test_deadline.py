"""The deadline, extensions, trials, and the versions that count as of a time."""

import tomllib
from datetime import datetime

import pytest

from arena.errors import UsageError
from arena.hill.host.cup import CupPlan, hold_cup
from arena.hill.refusal import Malformed, NotAllowed, NotFound, OverQuota
from arena.hill.settings import read_live_settings
from arena.hill.store.hill_store import HillStore
from arena.hill.store.queries import Records
from arena.hill.times import parse_time, timestamp
from tests.hill.hills import (
    PLAIN,
    ByName,
    accept,
    author_named,
    configure,
    host_of,
    host_run,
    new_hill,
    send,
)
from tests.support import need

CLOSES = "2020-03-01T18:00:00+01:00"
EARLY, LATE = "2020-03-01T12:00:00Z", "2020-03-02T12:00:00Z"


def as_of(hill, time):
    return {it.name: it.number for it in HillStore(hill).bots.as_of(time)}


@pytest.mark.parametrize(
    "text", [CLOSES, "2020-03-01 17:00Z", " 2020-03-01t17:00:00z ", "2020-03-01 17:00 UTC"]
)
def test_a_time_is_read_as_people_type_it(text):
    assert timestamp(parse_time(text, "it")) == "2020-03-01T17:00:00Z"


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("closes = 2027-03-01T18:00:00", "`closes` has no time zone"),
        ("closes = 2027-03-01", "`closes` has no time zone"),
        ('closes = "2027-03-01 18:00"', "`closes` has no time zone"),
        *((f"closes = {it}", "`closes` takes a time") for it in ('"1/3/2027"', "18:00:00", "[]")),
        ("closes = 9999-12-31T23:59:59-10:00", "`closes` takes a time"),
    ],
)
def test_a_deadline_with_no_zone_or_no_meaning_is_refused(hill, line, said):
    configure(hill, line)
    with pytest.raises(UsageError, match=f"hill.toml: {said}"):
        HillStore(hill).settings()


def test_a_deadline_that_was_added_below_the_rules_is_not_ignored(hill):
    with (hill / "hill.toml").open("a") as file:
        file.write(f"closes = {CLOSES}\n")
    with pytest.raises(UsageError, match=r"`closes` is below \[rules\]"):
        read_live_settings(hill)


def test_setting_the_deadline_changes_one_line_of_the_file(hill):
    configure(hill, "# my own note")
    before = (hill / "hill.toml").read_text().splitlines()
    host_of(hill).change({"closes": CLOSES})
    after = (hill / "hill.toml").read_text().splitlines()
    assert [new for old, new in zip(before, after, strict=True) if old != new] == [
        f"closes = {CLOSES}"
    ]
    with pytest.raises(UsageError, match="max_authors"):
        host_of(hill).change({"closes": "none", "max_authors": -1})
    assert read_live_settings(hill).closes == datetime.fromisoformat(CLOSES)
    host_of(hill).change({"closes": "none", "join_code": "a secret"})
    assert "closes" not in tomllib.loads((hill / "hill.toml").read_text())
    assert "secret" not in str(HillStore(hill).acts.all())


def test_what_counts_is_when_an_upload_arrived_and_an_extension_is_for_one_author(hill):
    configure(hill, f"closes = {CLOSES}")
    accept(hill, "ada", "cat", at="2020-03-01T17:00:00Z")  # stored and checked years later
    assert Records.of(hill).bot(1)["versions"][0]["uploaded"] == "2020-03-01T17:00:00Z"
    with pytest.raises(NotAllowed, match=r"2020-03-01T18:00:00\+01:00 \(2020-03-01T17:00:00Z\)"):
        send(hill, "ada", "cat", at="2020-03-01T17:00:00.1Z")
    host_of(hill).extend("ADA", LATE)
    send(hill, "ada", "cat", at=LATE)
    with pytest.raises(NotAllowed, match=f"your extended deadline was {LATE}"):
        send(hill, "ada", "cat")
    with pytest.raises(NotAllowed, match="the deadline was"):
        send(hill, "bob", "dog", at=LATE)
    assert "is later, and holds" in host_of(hill).extend("bob", "2020-01-01T00:00Z")
    send(hill, "bob", "dog", at=EARLY)
    with pytest.raises(Malformed, match="no time zone"):
        host_of(hill).extend("bob", "2020-03-05T18:00")


def test_as_of_a_time_each_bot_has_the_last_version_that_was_entered_by_then(hill):
    host = host_of(hill)
    for name in ("updated", "extended", "withdrawn", "retired", "banned"):
        accept(hill, name, name, at=EARLY)
        accept(hill, name, name, at=LATE)
    accept(hill, "tried", "tried", at=EARLY)
    accept(hill, "tried", "tried", at=EARLY, trial=True)
    accept(hill, "late", "late", at=LATE)
    store, tried = HillStore(hill), author_named(hill, "tried")
    host.extend("extended", LATE)
    store.bots.retire_own(3, author_named(hill, "withdrawn").id)
    host.retire("retired")
    host.ban("banned")
    store.submissions.promote(store.settings(), tried, 6)
    assert as_of(hill, EARLY) == {"updated": 1, "extended": 2, "withdrawn": 1, "tried": 1}
    assert as_of(hill, "2999-01-01T00:00:00Z") == {
        "updated": 2,
        "extended": 2,
        "tried": 2,
        "late": 1,
    }


def test_a_final_waits_for_the_checks_of_what_arrived_in_time_and_is_in_any_format(hill):
    need("bwrap")
    for name in ("ant", "bee"):
        accept(hill, name, name, at=EARLY)
    accept(hill, "ant", "ant", at=LATE)
    accept(hill, "dog", "dog", at=LATE)
    send(hill, "cat", "cat", at=EARLY)
    with pytest.raises(Malformed, match="no deadline"):
        hold_cup(host_run(hill), CupPlan(as_of="closes"))
    configure(hill, f"closes = {CLOSES}")
    pool, records = ByName(), Records.of(hill)
    cup = records.cup(
        hold_cup(host_run(hill, pool=pool), CupPlan("round-robin", games=2, as_of="closes"))
    )
    assert (cup["format"], cup["as_of"]) == ("round-robin", "2020-03-01T17:00:00Z")
    assert [(row["bot"], row["wins"]) for row in cup["standings"]] == [
        ("ant", 4),
        ("bee", 2),
        ("cat", 0),
    ]
    played = {bot.digest for _, bots in pool.games for bot in bots if bot.name == "ant"}
    assert played == {records.bot(1)["versions"][-1]["hash"]}
    for name in ("swiss", "double-elimination", "last-standing"):
        cup = records.cup(hold_cup(host_run(hill, pool=pool), CupPlan(name, games=1)))
        assert (cup["format"], cup["champion"], cup["entrants"]) == (name, "ant", 4)


def test_a_trial_replaces_nothing_until_its_author_says_so_before_the_deadline(hill):
    store, records, ada = HillStore(hill), Records.of(hill), author_named(hill, "ada")
    accept(hill, "ada", "cat", PLAIN)
    assert accept(hill, "ada", "cat", trial=True) == 2
    assert accept(hill, "ada", "cat", trial=True) == 3
    assert [it["version"] for it in records.bot(1)["versions"]] == [1]
    assert [it["version"] for it in records.own_bots(ada.id)["trials"]] == [3]
    with pytest.raises(NotAllowed, match="not yours"):
        store.submissions.promote(store.settings(), author_named(hill, "bob"), 1)
    host_of(hill).change({"closes": CLOSES})
    with pytest.raises(NotAllowed, match="uploads are closed"):
        store.submissions.promote(store.settings(), ada, 1)
    host_of(hill).change({"closes": "none"})
    store.submissions.promote(store.settings(), ada, 1)
    assert [row["version"] for row in records.leaderboard()["standings"]] == [3]
    with pytest.raises(NotFound, match="no version on trial"):
        store.submissions.promote(store.settings(), ada, 1)


def test_the_files_that_are_in_play_make_no_trial(hill):
    accept(hill, "ada", "cat", PLAIN)
    assert accept(hill, "ada", "cat", PLAIN, trial=True) == 1
    assert accept(hill, "ada", "cat", trial=True) == 2
    send(hill, "ada", "cat", trial=True)
    latest_first = Records.of(hill).submissions(author_named(hill, "ada").id)
    assert [it["trial"] for it in latest_first] == [True, True, False, False]


def test_a_new_bot_on_trial_is_not_listed_but_keeps_its_name_and_takes_a_place(tmp_path):
    hill = new_hill(tmp_path / "hill", bots_per_author=1)
    accept(hill, "ada", "cat", trial=True)
    assert Records.of(hill).bots() == [] and Records.of(hill).bot(1) is None
    with pytest.raises(UsageError, match="belongs to another author"):
        send(hill, "bob", "cat")
    with pytest.raises(OverQuota, match="too many bots"):
        send(hill, "ada", "cow", trial=True)
