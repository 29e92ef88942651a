import pandas as pd
import pytest

from cospex.errors import InputError
from cospex.notebook import find_families
from cospex.simulate.modules import Design, simulate
from cospex.simulate.recovery import jaccard


def test_frames_in_give_the_planted_module_in_the_users_ids():
    planted = simulate(Design(genes=150, exons=180, datasets=4, modules=1, decoys=0), 3)
    genes, exons = planted.study.nodes.genes["id"], planted.study.nodes.exons["id"]
    datasets = planted.study.datasets
    results = find_families(
        {d.name: pd.DataFrame(d.expression, genes, d.samples) for d in datasets},
        {d.name: pd.DataFrame(d.inclusion, exons, d.samples) for d in datasets},
        dict(zip(exons, genes[planted.study.nodes.hosts], strict=True)),
        significance={"shuffles": 0},
    )
    assert jaccard(results.families["genes"][0].split(","), genes[planted.modules[0].genes]) > 0.9


def test_an_unknown_setting_is_named():
    with pytest.raises(InputError, match="`shuffles`"):
        find_families({}, shuffles=5)
