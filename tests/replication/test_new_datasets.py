import numpy as np
import pandas as pd

from cospex.profiles.study import Nodes
from cospex.replication.new_datasets import _match_exons


def nodes(*events):
    exons = pd.DataFrame(events, columns=["id", "type", "start", "end"]).assign(host=0)
    return Nodes(pd.DataFrame(), exons)


def test_events_on_one_interval_meet_their_own_kind_however_the_host_is_spelled():
    known = nodes(
        ("A:1:10-20", "SE", 10, 20),
        ("A:RI:1:10-20", "RI", 10, 20),
        ("A:MXE:1:10-20:30-40", "MXE", 10, 20),
        ("e7", "SE", 0, 0),
    )
    new = nodes(
        ("e7", "SE", 0, 0),
        ("a.1:MXE:1:10-20:50-60", "MXE", 10, 20),
        ("a.1:MXE:1:10-20:30-40", "MXE", 10, 20),
        ("a.1:RI:1:10-20", "RI", 10, 20),
        ("mine", "SE", 10, 20),
    )
    assert _match_exons(new, np.array([0]), known).tolist() == [3, -1, 2, 1, 0]
