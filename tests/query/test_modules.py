import numpy as np
import pandas as pd
import pytest

from cospex.config import defaults
from cospex.errors import InputError
from cospex.networks.build import build_stack
from cospex.networks.stack import heaviness, stack_networks
from cospex.networks.store import Network
from cospex.query.answer import run_query
from cospex.query.growth import background, grow_cores, settle
from cospex.query.networks import study_networks
from cospex.query.null import adjusted_p_values, shuffles
from cospex.simulate.modules import Design, simulate


def ids(networks, layer, numbers):
    return networks.layers[layer].nodes["id"][numbers].tolist()


def members(answer):
    return set(answer.members["id"][answer.members["in_module"]])


def decoy(planted, kind):
    return next(module for module in planted.modules if module.kind == kind)


@pytest.mark.parametrize(("layer", "other"), [("genes", "exons"), ("exons", "genes")])
def test_one_node_leads_to_its_module_its_datasets_and_its_other_layer(
    planted, networks, layer, other
):
    for module in planted.coupled[:3]:
        nodes = ids(networks, layer, getattr(module, layer))
        answer = run_query(networks, nodes[0], shuffles=19)
        assert members(answer) == set(nodes)
        datasets = {planted.study.names[k] for k in module.gene_datasets}
        assert set(answer.contributions["dataset"][:4]) == datasets
        assert set(answer.summary.at[0, "datasets"].split(",")) == datasets
        coupled = answer.other_layer["id"][answer.other_layer["coupled"]]
        assert set(coupled) == set(ids(networks, other, getattr(module, other)))
        assert answer.members["score"].sum() == pytest.approx(1)


def test_absolute_weights_lead_to_the_module_too(planted):
    study = planted.study
    stack = build_stack(study, "genes", defaults("network") | {"gene_weights": "absolute"})
    networks = study_networks(study.nodes, study.names, {"genes": stack})
    nodes = ids(networks, "genes", planted.coupled[0].genes)
    answer = run_query(networks, nodes[0], shuffles=19)
    assert members(answer) == set(nodes) and answer.other_layer.empty


@pytest.mark.parametrize("kind", ["genes_only", "apart"])
def test_exons_that_are_not_co_spliced_in_the_same_datasets_are_not_coupled(
    planted, networks, kind
):
    answer = run_query(networks, ids(networks, "genes", decoy(planted, kind).genes[:1]))
    assert answer.summary.at[0, "has_module"]
    assert len(answer.other_layer) and not answer.other_layer["coupled"].any()


def test_a_set_that_is_heavy_in_one_dataset_is_no_module(planted, networks):
    answer = run_query(networks, ids(networks, "genes", decoy(planted, "one_dataset").genes[:1]))
    assert not members(answer) and answer.summary.at[0, "verdict"].startswith("No module")


def test_a_stray_given_node_is_named_and_left_out(planted, networks):
    nodes = ids(networks, "genes", planted.coupled[0].genes)
    (stray,) = ids(networks, "genes", decoy(planted, "exons_only").genes[:1])
    answer = run_query(networks, [*nodes[:3], stray], shuffles=19)
    symbol = answer.members.set_index("id").at[stray, "symbol"]
    assert members(answer) == set(nodes) and symbol in answer.summary.at[0, "verdict"]


def test_few_genes_of_noise_are_given_a_module():
    study = simulate(Design(200, 200, datasets=6, factors=0, modules=0, decoys=0), seed=1).study
    stack = build_stack(study, "genes", defaults("network"))
    networks = study_networks(study.nodes, study.names, {"genes": stack})
    answers = [run_query(networks, gene, shuffles=19) for gene in study.nodes.genes["id"][:40]]
    assert sum(answer.summary.at[0, "has_module"] for answer in answers) <= 4


def test_the_core_score_follows_its_definition(planted, networks):
    layer, given = networks.layers["genes"], planted.coupled[0].genes[:1]
    cores = grow_cores(layer.stack, given, layer.background)
    core = cores.best()
    pairs = [heaviness(layer.stack, np.array([given[0], other])) for other in core[1:]]
    heavy = np.minimum(heaviness(layer.stack, core), np.mean(pairs, axis=0))
    excess = np.sort(np.maximum(heavy - layer.background.floor, 0))[:-1]
    assert cores.scores.max() == pytest.approx(np.sqrt(len(core) - 1) * excess.sum(), rel=1e-5)


def test_max_size_cuts_and_says_so(planted, networks):
    nodes = ids(networks, "genes", planted.coupled[0].genes)
    answer = run_query(networks, nodes[0], shuffles=19, max_size=5)
    assert len(members(answer)) == 5 and members(answer) < set(nodes)
    assert "max_size" in answer.summary.at[0, "verdict"]


def test_the_order_of_the_given_nodes_changes_nothing(planted, networks):
    nodes = ids(networks, "genes", planted.coupled[1].genes[:3])
    first, second = (run_query(networks, order, shuffles=19) for order in (nodes, nodes[::-1]))
    pd.testing.assert_frame_equal(first.members, second.members)


def test_adjusted_p_values_are_exact_when_any_row_could_be_the_real_one():
    rows = np.random.default_rng(0).gamma(2, np.arange(1, 7), (20, 6))
    least = [adjusted_p_values(rows[k], np.delete(rows, k, axis=0)).min() for k in range(20)]
    assert sorted(least) == pytest.approx(np.arange(1, 21) / 20)


def test_a_small_set_is_not_hidden_by_the_large_sets_of_the_null():
    null = np.random.default_rng(0).normal([2, 4, 6], 0.3, (99, 3))
    p_values = adjusted_p_values(np.array([4, 4, 0]), null)
    assert p_values[0] == 0.01 and p_values[1] > 0.5 and p_values[2] == 1


def test_a_module_does_not_drift_to_a_tighter_one_beside_it():
    own, tighter = np.arange(40), np.arange(40, 100)
    weights = np.full((600, 600), 10, np.uint8)
    weights[:100, :100] = 110
    weights[np.ix_(own, own)], weights[np.ix_(tighter, tighter)] = 170, 250
    np.fill_diagonal(weights, 0)
    stack = stack_networks([Network(np.arange(600), weights)] * 3, np.arange(600))
    core = np.r_[own[:20], tighter[:10]]
    module = settle(stack, core, own[:1], background(stack), most=200)
    assert set(module.members) == {*own, *tighter}


def test_shuffles_keep_each_node_in_its_stratum():
    strata = np.random.default_rng(0).integers(-1, 3, (2, 60))
    for labels in shuffles(strata, 3, np.random.default_rng(1)):
        assert (np.take_along_axis(strata, labels, axis=1) == strata).all()
        assert (np.sort(labels) == np.arange(60)).all() and (labels != np.arange(60)).mean() > 0.5


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"alpha": 0}, "query.alpha"),
        ({"alfa": 0.8}, "Did you mean `alpha`"),
        ({"shuffles": 5}, "no p-value can reach"),
        ({"plain": True, "max_iterations": 1}, "did not converge"),
    ],
)
def test_settings_that_cannot_work_are_refused(networks, settings, message):
    with pytest.raises(InputError, match=message):
        run_query(networks, "G00001", **settings)
