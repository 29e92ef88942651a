"""After a fault, the next run ends with the tables of an undisturbed one."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from studies import COSPEX, cospex, run, snapshot, tables

NETWORK = "results/networks/d0.exons.net"
SCRATCH = "results/networks/.partial.d0.exons.net"


def test_a_killed_run_resumes_but_a_live_one_keeps_its_lock(fresh, undisturbed):
    command = [*COSPEX, "run", fresh, "--cores", "2", "families"]
    # A job opens its log once it is at work.
    for log in ("profiles/index.log", "families.log"):
        with subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True) as job:
            while job.poll() is None and not (fresh / "logs" / log).exists():
                time.sleep(0.002)
            assert job.poll() is None, f"the run ended before {log}"
            try:
                if log == "profiles/index.log":
                    os.killpg(job.pid, signal.SIGSTOP)
                    assert "cannot be locked" in cospex("run", fresh, "families").stderr
            finally:
                os.killpg(job.pid, signal.SIGKILL)
    run(fresh, "families")
    assert tables(fresh) == tables(undisturbed)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_while_a_network_is_written(finished, undisturbed):
    (finished / NETWORK).unlink()
    (finished / SCRATCH).symlink_to("/dev/full")
    done = cospex("run", finished, "families")
    assert done.returncode != 0 and "is full. Free some space" in done.stderr
    assert not (finished / NETWORK).exists() and not (finished / SCRATCH).is_symlink()
    run(finished, "families")
    assert tables(finished) == tables(undisturbed)


def test_edits_that_are_saved_during_a_run_are_kept(finished, undisturbed):
    command = [*COSPEX, "run", finished, "--cores", "1", "families", "-R", "index"]
    # One before Snakemake clears the way for the search, and one while that is at work.
    edits = {"profiles/index.log": "families.tsv", "families.log": "members.tsv"}
    shutil.rmtree(finished / "logs")
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as job:
        for log, table in edits.items():
            while job.poll() is None and not (finished / "logs" / log).exists():
                time.sleep(0.002)
            (finished / "results" / table).write_text(f"my {table}")
        said = job.communicate()[1]
    kept = {path.name: path.read_text() for path in finished.glob("results/kept/*/*")}
    assert kept == {table: f"my {table}" for table in edits.values()}
    assert job.returncode == 0 and tables(finished) == tables(undisturbed)
    assert said.partition("(100%) done")[2].count("may hold your own work") == 2


def test_damaged_files_are_rebuilt_and_the_users_work_is_kept(finished, undisturbed):
    results = finished / "results"
    whole = (finished / NETWORK).read_bytes()
    for name in ("profiles/study.npz", "networks/d0.exons.net", "members.tsv"):
        os.truncate(results / name, (results / name).stat().st_size // 2)
    edited = (results / "families.tsv").read_text().replace("F1", "my favourite")
    own = {"families.tsv": edited, "networks/mine.net": "*Vertices 1", "networks/a/b.net": "*Arcs"}
    (results / "networks/a").mkdir()
    for name, text in own.items():
        (results / name).write_text(text)

    before = snapshot(finished)
    assert "exons.net is damaged" in run(finished, "families", "--dry-run")
    assert snapshot(finished) == before

    said = run(finished, "families")
    assert tables(finished) == tables(undisturbed) and (finished / NETWORK).read_bytes() == whole
    (kept,) = results.glob("kept/*/families.tsv")
    assert kept.read_text() == own.pop("families.tsv") and str(kept.relative_to(finished)) in said
    assert {name: (results / name).read_text() for name in own} == own
    assert "Nothing to be done" in run(finished, "families")
