"""A sample bot's process lasts from job to job, and nothing in a game shows it."""

import os
import signal
from dataclasses import replace
from pathlib import Path

import pytest

from arena.bots.resolve import resolve_bot
from arena.catalog import find_game
from arena.system import processes
from arena.system.worker import Worker
from tests.support import ROOT, records, wait_until

DOTS = find_game("dots")


@pytest.fixture
def samples():
    return [resolve_bot(name, DOTS) for name in ("safe", "thrifty")]


@pytest.fixture
def worker():
    with Worker() as worker:
        yield worker


@pytest.fixture
def running():
    """Finds the processes that this test has started, by their last argument."""
    others = set(processes.descendants(os.getpid()))

    def find(word):
        pids = set(processes.descendants(os.getpid(), without=others))
        return {
            pid for pid in pids if Path(f"/proc/{pid}/cmdline").read_text().endswith(f"{word}\0")
        }

    return find


def conversation(outcome, seat):
    log = records(outcome.log, seat=seat)
    return [r.get("message") or r.get("text") for r in log if r["type"] != "step"]


def test_a_later_job_has_the_same_processes_and_the_same_conversation(running, samples, batch):
    first = [conversation(game, 0) for game in batch(*samples, games=2)]
    pids = running("safe")
    second = [conversation(game, 0) for game in batch(*samples, games=2)]
    assert len(pids) == 1 and running("safe") == pids
    assert first == second and first[0][0]["id"] == 1


def test_a_copy_of_a_sample_is_somebodys_own_bot_and_ends_with_its_job(
    running, samples, batch, tmp_path
):
    (tmp_path / "copied.py").write_text((ROOT / "sample_bots/common/default.py").read_text())
    [game] = batch(resolve_bot(str(tmp_path / "copied.py"), DOTS), samples[0])
    assert not game.has_faults and running("safe") and not running("copied.py")


def test_one_that_died_while_idle_is_started_again_with_no_fault(running, samples, batch):
    [first] = batch(*samples)
    [pid] = running("safe")
    os.kill(pid, signal.SIGKILL)
    wait_until(lambda: not running("safe"))
    [second] = batch(*samples)
    assert second == first and not second.has_faults


def test_twelve_are_kept_at_most_and_none_outlives_the_worker(running, samples, batch, worker):
    for pair in range(7):
        batch(*(replace(samples[0], name=f"safe-{pair}-{seat}") for seat in range(2)))
    pids = running("safe")
    assert len(pids) == 12
    worker.close()
    assert not any(os.path.exists(f"/proc/{pid}") for pid in pids)
