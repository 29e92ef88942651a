import subprocess
import sys

import psutil

from cospex.runtime.workers import in_order

ABANDON = """
import time
from cospex.runtime.workers import in_order
with in_order(time.sleep, [0, 60, 60], 2) as results:
    next(results)
    print(flush=True)
    time.sleep(60)
"""


def test_results_come_in_order_and_the_rest_may_be_left():
    with in_order(lambda n: n * n, range(1000), 2) as squares:
        assert [next(squares) for _ in range(4)] == [0, 1, 4, 9]


def test_workers_end_with_a_parent_that_is_killed():
    with subprocess.Popen([sys.executable, "-c", ABANDON], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        assert len(psutil.Process(parent.pid).children()) == 2
        parent.kill()
        # The pipe closes only once no worker holds it.
        assert parent.communicate(timeout=20)[0] == b""
