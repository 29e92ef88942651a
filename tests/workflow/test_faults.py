"""After a fault, the next run ends with the tables of an undisturbed one."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from studies import COSPEX, cospex, run, tables

NETWORK = "results/networks/d0.exons.net"
SCRATCH = "results/networks/.partial.d0.exons.net"
# A job opens its log once it is at work.
STAGE_LOGS = [
    "profiles/annotation.log",
    "profiles/datasets/d1.log",
    "profiles/index.log",
    "networks/d1.log",
    "search/gene_modules.log",
    "search/null0.log",
    "families.log",
]


def test_a_kill_in_every_stage(fresh, undisturbed):
    command = [*COSPEX, "run", fresh, "--cores", "2", "families"]
    for log in STAGE_LOGS:
        if (fresh / "logs" / log).exists():
            (fresh / "logs" / log).unlink()
        with subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True) as job:
            while job.poll() is None and not (fresh / "logs" / log).exists():
                time.sleep(0.002)
            assert job.poll() is None, f"the run ended before {log}"
            os.killpg(job.pid, signal.SIGKILL)
        if log == STAGE_LOGS[0]:
            assert "--unlock" in cospex("run", fresh, "families").stderr
        run(fresh, "--unlock")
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


def test_a_truncated_network_and_one_of_another_version_are_rebuilt(finished, undisturbed):
    short, other = finished / NETWORK, finished / "results/networks/d1.genes.net"
    whole = short.read_bytes(), other.read_bytes()
    short.write_bytes(whole[0][:-100])
    other.write_bytes(whole[1][:8] + b"\x63" + whole[1][9:])
    said = run(finished, "families")
    assert "d0.exons.net is cut short" in said and "d1.genes.net has format version 99" in said
    assert (short.read_bytes(), other.read_bytes()) == whole
    assert tables(finished) == tables(undisturbed)
