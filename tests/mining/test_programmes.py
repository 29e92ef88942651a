from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cospex.config import complete, defaults
from cospex.kinds import EXPRESSION, FAMILIES, SPLICING
from cospex.mining.pipeline import mine, mine_all
from cospex.mining.tables.overlaps import programmes_of
from cospex.mining.tables.places import Neighbourhoods, loci
from cospex.networks.build import build_stack
from cospex.profiles.study import Nodes, Study
from cospex.simulate.controls import scrambled
from cospex.simulate.modules import Design, simulate
from cospex.simulate.recovery import jaccard

SMALL = Design(
    genes=300, exons=380, datasets=6, samples=(14, 18, 24), modules=2, sizes=(8, 14), decoys=5
)
PLANTED = simulate(replace(SMALL, recurrences=(3, 4)), 11)
NODES = PLANTED.study.nodes


def config(shuffles=20, **sections):
    quick = {"mining": {"patience": 15}, "significance": {"shuffles": shuffles}}
    return complete({"datasets": "", **quick, **sections})


def called(results, layer):
    lists = results.families.query("q_value <= 0.05")[layer]
    return [[int(name[1:]) for name in cell.split(",")] for cell in lists]


@pytest.fixture(scope="module")
def found():
    return mine_all(PLANTED.study, config())


@pytest.mark.xdist_group("programmes")
@pytest.mark.parametrize(
    "kind, true",
    [
        (SPLICING, {"coupled", "exons_only", "apart"}),
        (EXPRESSION, {"coupled", "genes_only", "apart", "random_signs"}),
    ],
)
def test_programmes_are_the_sets_that_recur_in_their_layer(found, kind, true):
    programmes = called(found[kind], kind.layer)
    for module in PLANTED.modules:
        likeness = max(jaccard(own, getattr(module, kind.layer)) for own in programmes)
        assert likeness >= 0.7 if module.kind in true else likeness < 0.3
    assert set(found[kind].members["layer"]) == {kind.layer[:-1]}
    assert found[kind].families["stability"].between(0.6, 1).all()
    assert found[kind].families["family"][0] == f"{kind.prefix}1"


@pytest.mark.xdist_group("programmes")
def test_a_family_names_a_programme_of_each_layer(found):
    table = programmes_of(found)
    for family in found[FAMILIES].families["family"][:2]:
        assert sorted(table["programme"][table["family"] == family].str[0]) == ["G", "S"]


@pytest.mark.xdist_group("programmes")
def test_cores_change_no_table(found):
    again = mine(PLANTED.study, config(), SPLICING, cores=2)
    for name in ("families", "null_scores", "nulls"):
        pd.testing.assert_frame_equal(getattr(again, name), getattr(found[SPLICING], name))


def test_a_scrambled_study_has_no_programme():
    results = mine(scrambled(PLANTED.study, 1), config(), EXPRESSION)
    assert results.funnel["candidates"][0] > 0 and not called(results, "genes")


def nested_study():
    """Ten genes with a weak factor of their own, among 200 that share a strong one."""
    design = Design(genes=1500, exons=1500, datasets=4, samples=(40, 40, 40), modules=0, decoys=0)
    study, rng = simulate(design, 1).study, np.random.default_rng(1)
    for dataset in study.datasets:
        dataset.expression[:200] += 1.2 * rng.normal(size=40)
        dataset.expression[:10] += 0.7 * rng.normal(size=40)
    return study


def test_a_large_programme_shows_once_and_a_small_one_within_it_too():
    study = nested_study()
    families = mine(study, config(0), EXPRESSION).families
    large, small = (set(cell.split(",")) for cell in families["genes"])
    assert jaccard(large, study.nodes.genes["id"][:200]) > 0.8
    assert jaccard(small, study.nodes.genes["id"][:10]) >= 0.7


def test_a_continuum_that_all_datasets_share_is_no_programme():
    design = Design(genes=1500, exons=1500, datasets=4, samples=(40, 40, 40), modules=0, decoys=0)
    study, rng = simulate(design, 1).study, np.random.default_rng(1)
    loadings = rng.normal(0, 0.25, (1500, 8))
    for dataset in study.datasets:
        dataset.expression[:] += loadings @ rng.normal(size=(8, 40))
        dataset.expression[:12] += 1.2 * rng.normal(size=40)
    (genes,) = mine(study, config(0), EXPRESSION).families["genes"]
    assert jaccard(genes.split(","), study.nodes.genes["id"][:12]) > 0.8


def test_overlapping_events_are_one_locus_and_no_programme():
    module = PLANTED.coupled[0]
    starts = np.where(
        np.isin(np.arange(SMALL.exons), module.exons), 5, 1000 * NODES.exons.index + 999
    )
    exons = NODES.exons.assign(chrom="1", strand="+", start=starts, end=starts + 100)
    nodes = Nodes(NODES.genes, exons)
    assert len(set(loci(nodes, "exons"))) == SMALL.exons - len(module.exons) + 1
    assert len(set(loci(NODES, "exons"))) == SMALL.exons
    families = mine(Study(nodes, PLANTED.study.datasets), config(0), SPLICING).families
    best = [
        max(jaccard(cell.split(","), exons["id"][own.exons]) for cell in families["exons"])
        for own in PLANTED.coupled
    ]
    assert best[0] < 0.3 < 0.7 < best[1]


def test_neighbours_are_marked_by_arm_or_chromosome():
    numbers = np.arange(SMALL.genes)
    on_chromosomes = NODES.genes.assign(chrom=[f"chr{n // 15}" for n in numbers])
    on_arms = NODES.genes.assign(band=[f"{n // 15}q2{n % 3}.1" for n in numbers])
    for genes, locus in ((on_chromosomes, "chr1"), (on_arms, "chr1q")):
        mark = Neighbourhoods(Nodes(genes, NODES.exons)).mark
        assert mark(numbers[15:23]) == {"neighbours": True, "locus": locus}
        assert mark(numbers[::40]) == {"neighbours": False, "locus": ""}
    assert "neighbours" not in Neighbourhoods(NODES).mark(numbers[:8])


def test_shared_neighbours_are_those_that_two_groups_list():
    stack, groups = (
        build_stack(PLANTED.study, "exons", defaults("network")),
        np.array([0, 1, 0, 2, 3, 3]),
    )
    lists = [{*zip(*stack.neighbour_edges(k), strict=True)} for k in range(6)]
    votes = {
        edge: len({groups[k] for k in range(6) if edge in lists[k]}) for edge in set().union(*lists)
    }
    assert {*zip(*stack.shared_neighbours(groups, 200), strict=True)} == {
        e for e, n in votes.items() if n > 1
    }
    for head, tail in np.transpose(stack.shared_neighbours(groups, 1))[:20].tolist():
        assert votes[head, tail] == max(n for edge, n in votes.items() if edge[0] == head)
