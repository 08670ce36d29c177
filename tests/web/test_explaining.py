"""Every place, cut and figure has its reason beside it, and no page claims what did not happen."""

import shutil
from dataclasses import replace

import httpx
import pytest
from playwright.sync_api import expect

from arena.cli.output.bracket import draw_rounds
from arena.contest.tournament.report import read_tournament
from arena.hill.store.queries import Records
from arena.referee.outcome import Fault, FaultKind
from arena.results.database import sole_writer
from arena.web.export import export_site
from arena.web.local import local_site
from arena.web.pages.names import split_names
from tests.contest.contests import InProcessPool, Stopped
from tests.hill.hills import enter, new_hill, record
from tests.web.browsing import Document, viewing
from tests.web.fields import held, rate


class Scripted(InProcessPool):
    """Gives each game in turn these (rank, score) pairs, by name."""

    def __init__(self, *games):
        super().__init__()
        self._script = games

    def outcome(self, job, fixture):
        outcome, game = super().outcome(job, fixture), self._script[fixture.number - 1]
        seats = (replace(s, rank=game[s.bot][0], score=game[s.bot][1]) for s in outcome.seats)
        return replace(outcome, seats=tuple(seats))


def html(folder, path="index.html"):
    return local_site(folder).get(path).body.decode()


def terminal(folder):
    return " ".join(line.plain for line in draw_rounds(read_tournament(folder), 200))


def test_a_tied_table_says_what_decided_it_on_the_site_in_json_and_in_a_terminal(
    page, url_of, tmp_path
):
    pool = Scripted({"cat": (1, 5), "dog": (2, 4)}, {"cat": (2, 0), "dog": (1, 9)})
    run = held(tmp_path / "run", ["cat", "dog"], pool)
    [table] = read_tournament(run)["rounds"][0]["tables"]
    assert (table["decided_by"], table["within_noise"]) == ("mean_score", True)
    reason = "Tied on wins. Decided by mean score, 6.5 to 2.5."
    assert f"Final: dog over cat. {reason}" in terminal(run)
    url = url_of(run)
    page.goto(url)
    expect(page.locator(".box .note")).to_have_text(reason)
    expect(page.locator(".box .champion")).to_contain_text("dog")
    page.locator(".cross").get_by_role("link", name="1–1").first.click()  # noqa: RUF001
    expect(page.locator(".table-heading")).to_have_text("Round 1, the final")


@pytest.mark.parametrize("format", ["knockout", "last-standing"])
@pytest.mark.parametrize(
    ("names", "games", "cut"),
    [
        (["b9", "b1"], 2, ("score", True)),  # equal bots split 2-0 half the time
        (["b9", "b1"], 12, ("score", False)),
        (["b5a", "b5b"], 2, ("lot", True)),
    ],
)
def test_a_cut_is_within_the_noise_unless_there_are_games_enough(
    tmp_path, format, names, games, cut
):
    [played] = read_tournament(held(tmp_path, names, games=games, format=format))["rounds"]
    decided = played["tables"][0] if format == "knockout" else played
    assert (decided["decided_by"], decided["within_noise"]) == cut
    for text in (terminal(tmp_path), html(tmp_path)):
        assert ("within the noise" in text or "Tied throughout" in text) == cut[1]


def test_a_swiss_has_running_scores_and_no_final(tmp_path):
    run = held(tmp_path, ["b9", "b7", "b5", "b3"], format="swiss")
    for text in (terminal(run), html(run)):
        assert "Places go by wins a game over all rounds" in text
        assert "50.0%" in text and "Final" not in text
    # b7 beat b5 and lost to b9, and b5 beat b3. So b7 met the better rivals.
    reasons = [row["decided_by"] for row in read_tournament(run)["standings"]]
    assert reasons == ["score", "rivals", "score", None]
    assert all("above it by its rivals" in text for text in (terminal(run), html(run)))


def test_a_tournament_that_nothing_plays_says_so(tmp_path):
    with pytest.raises(Stopped):
        held(tmp_path, ["b9", "b7", "b5"], InProcessPool(games=1))
    assert "was stopped" in html(tmp_path)
    with sole_writer(tmp_path):
        assert "being played" in html(tmp_path) and "was stopped" not in html(tmp_path)


def test_the_chart_shows_no_gain_for_the_same_bot_among_weak_newcomers(page, url_of, tmp_path):
    hill = new_hill(tmp_path / "hill")
    first, rival = enter(hill, "same"), enter(hill, "rival")

    def play_evenly(version):
        for ranks in ([1, 2], [2, 1]):
            record(hill, [version, rival], ranks, 20)
        rate(hill)

    play_evenly(first)
    for number in range(3):
        weak = enter(hill, f"weak{number}")
        record(hill, [rival, weak], [1, 2], 18)
        record(hill, [rival, weak], [2, 1], 2)
    play_evenly(first)
    play_evenly(enter(hill, "same"))
    bot = Records.of(hill).bot(1)
    assert bot["rating"] > 1650  # the newcomers have lifted it from 1500
    assert [point["rating"] for point in bot["history"]] == pytest.approx(
        [bot["rating"]] * 3, abs=5
    )
    url = url_of(hill)
    page.goto(f"{url}bots/1.html")
    lines = page.locator(".history polyline")
    expect(lines).to_have_count(2)
    heights = lines.evaluate_all("all => all.flatMap(it => [...it.points].map(p => p.y))")
    assert max(heights) - min(heights) < 5  # in percent of the chart


def test_a_bots_page_counts_its_games_and_faults_and_leads_to_all_of_them(tmp_path):
    hill = new_hill(tmp_path / "hill")
    pair = [enter(hill, "cat"), enter(hill, "dog")]
    record(hill, pair, [1, 2], 101, faults=[Fault(1, FaultKind.TIMEOUT, "late", "strike")] * 2)
    record(hill, pair, [1, 2], 4)
    text = html(hill, "bots/1.html")
    assert all(it in text for it in ("20 of 105", "20 of 101", "timeout: 202", "1/faults.html"))
    assert "bots/1/faults-before-2.html" in html(hill, "bots/1/faults.html")
    assert "game-1" in Document(html(hill, "bots/1/faults-before-2.html")).ids


def test_names_that_begin_alike_keep_the_part_that_differs():
    assert split_names(["greedy_chain_v1", "greedy_chain_v2_with_more", "other"]) == {
        "greedy_chain_v1": ("greedy_chain", "_v1", ""),
        "greedy_chain_v2_with_more": ("greedy_chain", "_v2_wi", "th_more"),
        "other": ("other", "", ""),
    }


def test_a_folder_shows_logs_that_come_later_and_a_path_needs_no_last_slash(tournament, tmp_path):
    first, second, *_ = sorted(tournament.glob("logs/*.gz"))
    shutil.copy(first, tmp_path)
    with viewing(tmp_path) as url, httpx.Client(timeout=120, trust_env=False) as http:
        shutil.copy(second, tmp_path)
        assert {"game-1", "game-2"} <= Document(http.get(url).text).ids
        assert http.get(f"{url}protocol", follow_redirects=True).url == f"{url}protocol/"


def test_a_first_export_may_go_into_a_new_repository(tournament, tmp_path):
    (tmp_path / ".git").mkdir()
    export_site(tournament, tmp_path, replays=0)
    assert (tmp_path / ".git").is_dir() and (tmp_path / "index.html").is_file()


def test_a_live_page_says_when_it_waits_and_passes_the_focus_on(page, tmp_path):
    with pytest.raises(Stopped):
        held(tmp_path, ["b9", "b7", "b5"], InProcessPool(games=1))
    with sole_writer(tmp_path), viewing(tmp_path) as url:
        page.goto(url)
        page.locator("h1").select_text()
        expect(page.locator(".paused .pulse")).to_be_visible()
        page.locator("h1").evaluate("""heading => {
            const gone = Object.assign(document.createElement("a"), { href: "gone.html" });
            heading.after(gone);
            gone.focus();
            getSelection().removeAllRanges();
        }""")
        expect(page.get_by_role("link", name="1 game", exact=True)).to_be_focused()
        page.goto("about:blank")
