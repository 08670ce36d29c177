"""Signing up, names, the host's lists, and the record of acts."""

import csv
import gzip

import pytest

from arena.bots.starters import starter_files
from arena.hill.host.cup import CupPlan, hold_cup
from arena.hill.host.sheets import authors_sheet, submissions_sheet
from arena.hill.refusal import Malformed, NameTaken, NotAllowed, NotFound
from arena.hill.store.hill_store import HillStore
from arena.hill.store.queries import Records
from arena.hill.store.submissions import SubmissionVerdict
from arena.web.export import export_site
from tests.hill.hills import (
    PLAIN,
    ByName,
    accept,
    author_named,
    configure,
    enter,
    host_of,
    host_run,
    record,
    send,
    source_of,
)
from tests.support import need

LINK = "https://example.org/write-up"


def upload(hill, author, files, ok=True, **labels):
    store = HillStore(hill)
    source = source_of(hill.parent, files, **labels)
    submission = store.submissions.enqueue(store.settings(), author_named(hill, author), source)
    store.submissions.conclude(submission, SubmissionVerdict(ok, "", () if ok else ("crash",)))
    return source.name


def test_a_name_that_has_ever_been_used_cannot_be_signed_up_for_and_the_hill_fills(hill):
    configure(hill, "max_authors = 2")
    authors, live = HillStore(hill).authors, HillStore(hill).settings().live
    authors.invite("prof", host=True)
    assert authors.with_token(authors.sign_up(" Ada ", live)[1]).name == "Ada"
    authors.revoke("ada")
    for name in ("ADA", "A\u200bda", "Prof"):
        with pytest.raises(NameTaken):
            authors.sign_up(name, live)
    authors.sign_up("bob", live)
    with pytest.raises(NotAllowed, match="full, at 2 authors"):
        authors.sign_up("cy", live)
    assert authors.invite("cy")  # the host is not bound by it


@pytest.mark.parametrize("removal", ["none", " None ", "", None])
def test_a_join_code_is_removed_as_a_deadline_is(hill, removal):
    host_of(hill).change({"join_code": "sesame"})
    assert host_of(hill).change({"join_code": removal}) == "Nobody can sign up."
    assert HillStore(hill).settings().live.join_code is None


def test_a_class_that_uploads_the_starter_gets_a_name_each(hill):
    configure(hill, 'default_name = "author"')
    for author in ("ada", "bob"):
        assert upload(hill, author, starter_files("python", "dots"), default_name=author) == author


def test_an_upload_with_no_name_is_named_for_its_author_and_nobody_else_can_take_that(hill):
    configure(hill, 'default_name = "author"')
    long_name = "L" * 60
    for author in ("ada", "bob", long_name):
        author_named(hill, author)
    assert upload(hill, "ada", {"bot.py": PLAIN}, default_name="ada") == "ada"
    manifest = {"bot.toml": 'name = "own"\nrun = "python3 b.py"', "b.py": PLAIN}
    assert upload(hill, "ada", manifest, default_name="ada") == "own"
    for name in ("BOB", "L" * 40):
        with pytest.raises(NameTaken, match="another author's name"):
            send(hill, "ada", name)
    with pytest.raises(NameTaken, match="another author's name"):
        host_of(hill).rename("own", "bob")
    assert upload(hill, long_name, {"bot.py": PLAIN}, default_name=long_name) == "L" * 40
    with pytest.raises(NameTaken):
        HillStore(hill).authors.sign_up("own", HillStore(hill).settings().live)


def test_hidden_authors_are_on_no_exported_page_and_the_host_still_has_them(hill, tmp_path):
    need("bwrap")
    configure(hill, "show_authors = false")
    versions = [enter(hill, bot, f"Secret {bot}") for bot in ("cat", "dog", "eel")]
    record(hill, versions[:2], [1, 2], 3)
    hold_cup(host_run(hill, pool=ByName()), CupPlan(games=1))
    host_of(hill).retire("eel")
    host_of(hill).start_season({})
    export_site(hill, tmp_path / "site")
    files = {path: path.read_bytes() for path in (tmp_path / "site").rglob("*.*")}
    assert {"cups/1/standings.json", "bots/3.html"} < {
        path.relative_to(tmp_path / "site").as_posix() for path in files
    }
    for path, data in files.items():
        assert b"Secret " not in (gzip.decompress(data) if path.suffix == ".gz" else data), path
    assert Records.of(hill).bot(1)["author"] == "Secret cat"


def test_a_rename_and_a_removed_or_banned_link_hold_in_earlier_cups_too(hill):
    need("bwrap")
    for bot in ("cat", "dog", "eel"):
        upload(hill, f"{bot}'s author", {"bot.py": f"{PLAIN}# {bot}"}, name=bot, url=LINK)
    hold_cup(host_run(hill, pool=ByName()), CupPlan(games=1))
    host, records = host_of(hill), Records.of(hill)
    assert host.rename("CAT", "lynx") == "cat is now lynx."
    host.unlink("lynx")
    host.ban("dog")
    expected = {"lynx": None, "dog": None, "eel": LINK}
    assert {row["bot"]: row["url"] for row in records.bots()} == expected
    assert records.bot(2)["versions"][0]["url"] is None
    cup = records.cup(1)
    assert {row["bot"]: row["url"] for row in cup["standings"]} == expected
    assert cup["champion"] == "lynx" and "'cat'" not in str(cup)
    enter(hill, "cat", "another")  # the old name is free, and brings none of the old bot's seats
    seats_of = HillStore(hill).cups.names_of
    assert seats_of(1, author_named(hill, "another").id) == set()
    assert seats_of(1, author_named(hill, "cat's author").id) == {"cat"}


def test_a_refused_act_changes_nothing_and_is_not_recorded(hill):
    store, host = HillStore(hill), host_of(hill)
    store.bots.enter_samples(store.settings().game)
    enter(hill, "cat")
    for refusal, bot, name in [
        (NameTaken, "cat", "SAFE"),
        (Malformed, "safe", "other"),
        (NotFound, "cow", "other"),
    ]:
        with pytest.raises(refusal):
            host.rename(bot, name)
    host.retire("cat")
    [act] = store.acts.all()
    assert (act.who, act.via, act.act, act.detail) == (
        "prof",
        "shell",
        "retire",
        "cat is off the hill.",
    )


def test_the_lists_give_times_verdicts_and_files_that_another_author_has_sent(hill):
    def folder(name, **files):
        return {"bot.toml": f'name = "{name}"\nrun = "python3 main.py"', **files}

    accept(hill, "=ada", "cat", "print(1)\n", at="2020-01-01T10:00:00+01:00")
    upload(hill, "bob", {"renamed.py": "print(1)\r\n"})
    upload(hill, "cy", folder("c", **{"main.py": "own", "search.py": "deep", "__init__.py": ""}))
    upload(hill, "di", folder("d", **{"main.py": "other", "mine.py": "deep", "__init__.py": ""}))
    upload(hill, "di", {"late.py": "1 / 0"}, ok=False)
    author_named(hill, "ed")
    sheet = submissions_sheet(HillStore(hill))
    assert [(row.status, row.same_as, row.same_files) for row in sheet.rows] == [
        ("accepted", ["bob"], ["bot.py"]),
        ("accepted", ["=ada"], ["renamed.py"]),
        ("accepted", ["di"], ["search.py"]),
        ("accepted", ["cy"], ["mine.py"]),
        ("rejected", [], []),
    ]
    first, second, *_ = csv.DictReader(sheet.to_csv().splitlines())
    assert (first["author"], first["uploaded"]) == ("'=ada", "2020-01-01T09:00:00Z")
    assert second["same_as"] == "'=ada"
    *_, di, ed = authors_sheet(HillStore(hill)).rows
    assert (di.bots, di.submissions, di.status, di.same_as) == (["d"], 2, "rejected", ["cy"])
    assert (ed.author, ed.submissions, ed.uploaded) == ("ed", 0, None)


def test_a_file_that_most_authors_have_marks_nobody_unless_it_is_the_whole_bot(hill):
    for number in range(7):
        files = {"main.py": f"import starter  # {min(number, 5)}", "starter.py": "handed out"}
        upload(hill, f"author {number}", files, name=f"bot {number}", entry="main.py")
    marked = [row.same_as for row in submissions_sheet(HillStore(hill)).rows]
    assert marked == [[]] * 5 + [["author 6"], ["author 5"]]
