from dataclasses import replace

import numpy as np
import pytest
from plain import plain_loadings, plain_whitened
from scipy.stats import norm

from cospex.config import complete, defaults
from cospex.kinds import EXPRESSION, FAMILIES, SPLICING
from cospex.mining.growth.activity import guides_of
from cospex.mining.growth.empirical_null import node_spreads, standing_out
from cospex.mining.merge import merge
from cospex.mining.miner import study_layers
from cospex.mining.model import Family, Scores
from cospex.mining.pipeline import mine
from cospex.mining.programmes import UNSTABLE
from cospex.mining.significance.stability import RESAMPLES, Regrown, Resampling
from cospex.networks.build import build_stack
from cospex.networks.stack import Oriented, aligned
from cospex.simulate.controls import flipped
from cospex.simulate.modules import Design, exon_signs, simulate

DESIGN = Design(
    genes=300, exons=400, datasets=4, samples=(28, 28, 28), modules=1, sizes=(14, 14), decoys=0
)
PLANTED = simulate(replace(DESIGN, recurrences=(4,), missing=0), 3)
STUDY, MODULE = PLANTED.study, PLANTED.modules[0]


def mined(study, kind, **programmes):
    settings = {"mining": {"patience": 15}, "significance": {"shuffles": 0}}
    return mine(study, complete({"datasets": "", "programmes": programmes, **settings}), kind)


@pytest.fixture(scope="module")
def stack():
    return build_stack(STUDY, "exons", defaults("network"))


def test_standing_out_is_the_capped_sum_of_loadings_over_their_bulk(stack):
    layers = study_layers(STUDY, [stack])
    members = Oriented(MODULE.exons, exon_signs(MODULE.exons)[:, 0].astype(int))
    guides, values = guides_of(layers, (members,)), []
    for k in guides.datasets:
        rows = plain_whitened(STUDY.datasets[k].inclusion)
        r = plain_loadings(rows, layers.hosts, members.nodes, members.signs)
        own = np.sign(r) * np.sqrt(-np.log(1 - r**2))
        values.append(own / np.quantile(np.abs(own), 0.8) * norm.ppf(0.9))
    cap = np.sort(np.abs(values), axis=0)[-2] + 1
    z = guides.says[0] @ np.clip(values, -cap, cap) / np.linalg.norm(guides.says[0])
    z /= max(np.quantile(np.abs(z), 0.8) / norm.ppf(0.9), 1)
    np.testing.assert_allclose(standing_out(layers, members, guides)[0], z, rtol=0.03, atol=0.06)


def test_a_nodes_spread_is_how_its_similarities_agree_between_datasets(stack):
    bases = [
        np.linalg.svd(plain_whitened(dataset.inclusion), full_matrices=False)[0][:, :27]
        for dataset in STUDY.datasets
    ]
    similarities = np.array([basis @ basis.T for basis in bases])
    own = (similarities**2).sum(axis=(0, 2))
    plain = np.sqrt(np.maximum((similarities.sum(axis=0) ** 2).sum(axis=1) / own, 1))
    np.testing.assert_allclose(node_spreads(stack, STUDY.groups), plain, atol=1e-3)


def test_every_sample_is_left_out_equally_often_whatever_the_columns_order():
    def kept(dataset):
        resampling = Resampling([dataset], 1)
        return np.array([resampling.kept(number)[0] for number in range(RESAMPLES)])

    first = STUDY.datasets[0]
    assert set(kept(first).sum(axis=0)) == {18} and set(kept(first).sum(axis=1)) == {24}
    assert (kept(replace(first, samples=first.samples[::-1])) == kept(first)[:, ::-1]).all()


def test_the_consensus_has_the_usual_members_with_their_shares():
    sets = [[0, 1, 2, 3], [0, 1, 2, 4], [0, 1, 2, 3], [7, 8, 9], []]
    again = Regrown([(aligned(nodes),) for nodes in sets])
    module = (again.consensus(np.arange(10)),)
    stability = again.stability(module, module)
    assert module[0].nodes.tolist() == [0, 1, 2, 3] and stability.whole == 0.6
    assert stability.members[0].tolist() == [0.6, 0.6, 0.6, 0.4]


def test_a_slice_of_two_better_programmes_is_merged_and_one_at_an_edge_is_not():
    def family(score, nodes):
        return Family(Scores(score, np.nan), (aligned(nodes),), (aligned(nodes),))

    large = family(90, range(100)), family(80, range(100, 200))
    sliced, edge = family(50, [*range(4), *range(100, 104), 300, 301]), family(40, range(90, 100))
    assert [kept.scores.recurrence for kept in merge([*large, sliced, edge], 0.5, 2)] == [
        90,
        80,
        40,
    ]


def test_programmes_below_min_stability_are_counted_and_not_listed():
    weak = replace(DESIGN, modules=8, sizes=(6, 10), recurrences=(3,), correlations=(0.45, 0.8))
    study = simulate(weak, 2).study
    every, stable = (mined(study, EXPRESSION, min_stability=least) for least in (0, 0.95))
    shaky = (every.families["stability"] < 0.95).sum()
    assert 0 < shaky == len(every.families) - len(stable.families) < len(every.families)
    assert stable.funnel.set_index("step")["candidates"][UNSTABLE] >= shaky
    assert stable.members["stability"].between(0.4, 1).all()


def test_an_unstable_family_is_listed_and_marked():
    weak = replace(DESIGN, modules=6, sizes=(5, 9), recurrences=(2,), samples=(14, 14, 14))
    families = mined(simulate(weak, 3).study, FAMILIES, min_stability=1).families
    assert set(families["unstable"]) == {True, False}
    assert (families["unstable"] == (families["stability"] < 1)).all()


@pytest.mark.parametrize("kind", [SPLICING, FAMILIES])
def test_the_half_of_a_flipped_module_that_agrees_is_no_finding(kind):
    design = replace(DESIGN, datasets=2, sizes=(30, 30), recurrences=(2,), correlations=(0.85,))
    study = simulate(design, 1).study
    assert mined(study, kind).families["n_exons"][0] > 25
    assert not (mined(flipped(study, 1), kind).families["n_exons"] > 6).any()
