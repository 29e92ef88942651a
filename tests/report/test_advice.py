import pandas as pd
import pytest

from cospex.config import complete
from cospex.mining.paper.definition import TOO_LIGHT, TOO_SMALL, UNCOUPLED
from cospex.report.advice import without_families, without_significance

CONFIG = complete({"datasets": ""})


def funnel(**counts):
    steps = {"small": TOO_SMALL, "uncoupled": UNCOUPLED, "light": TOO_LIGHT}
    rows = [(step, counts.get(name, 0)) for name, step in steps.items()]
    return pd.DataFrame(rows, columns=["step", "candidates"])


@pytest.mark.parametrize(
    ("counts", "setting"),
    [
        ({"small": 9, "light": 2}, "min_genes"),
        ({"small": 1, "uncoupled": 5}, "min_coverage"),
        ({"uncoupled": 5, "light": 6}, "min_heaviness"),
    ],
)
def test_the_first_advice_is_about_the_commonest_loss(counts, setting):
    assert f"mining.{setting}" in without_families(funnel(**counts), CONFIG, True)[1][0]


def test_no_candidate_is_a_reason_of_its_own():
    assert "to start from" in without_families(funnel(), CONFIG, True)[0]


def test_too_few_shuffles_are_named():
    few = CONFIG | {"significance": {"shuffles": 5}}
    assert "takes 4 findings" in without_significance(few, 2)[0]
    assert not any("shuffles" in line for line in without_significance(CONFIG, 2))
