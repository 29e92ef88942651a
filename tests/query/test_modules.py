from dataclasses import replace

import pandas as pd
import pytest
from simulated_reads import READS, simulate_reads

from cospex.config import defaults
from cospex.errors import InputError
from cospex.networks.build import build_stack
from cospex.query.answer import run_query, search_settings
from cospex.query.networks import study_networks
from cospex.simulate.modules import Design, simulate

LAYERS = ("genes", "exons")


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
    networks = study_networks(study, {"genes": stack})
    nodes = ids(networks, "genes", planted.coupled[0].genes)
    answer = run_query(networks, nodes[0], shuffles=19)
    assert members(answer) == set(nodes) and answer.other_layer.empty


@pytest.mark.parametrize("kind", ["genes_only", "apart", "random_signs"])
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
    networks = study_networks(study, {"genes": stack})
    answers = [run_query(networks, gene, shuffles=19) for gene in study.nodes.genes["id"][:40]]
    assert sum(answer.summary.at[0, "has_module"] for answer in answers) <= 4


@pytest.mark.parametrize("layer", ["genes", "exons"])
def test_coupled_exons_that_follow_their_hosts_are_marked(layer):
    design = replace(READS, genes=300, exons=360, datasets=8, samples=(20, 24, 30), modules=3)
    planted = simulate_reads(design, 1)
    stacks = {name: build_stack(planted.study, name, defaults("network")) for name in LAYERS}
    networks = study_networks(planted.study, stacks)
    for kind, follows in (("own_factor", False), ("one_factor", True)):
        given = ids(networks, layer, getattr(decoy(planted, kind), layer)[:1])
        summary = run_query(networks, given, shuffles=19).summary.iloc[0]
        assert summary["n_coupled"] and summary["follows_host"] == follows
        assert ("follows the hosts" in summary["verdict"]) == follows


def test_max_size_cuts_and_says_so(planted, networks):
    nodes = ids(networks, "genes", planted.coupled[0].genes)
    answer = run_query(networks, nodes[0], shuffles=19, max_size=5)
    assert len(members(answer)) == 5 and members(answer) < set(nodes)
    assert "max_size" in answer.summary.at[0, "verdict"]


def test_the_order_of_the_given_nodes_changes_nothing(planted, networks):
    nodes = ids(networks, "genes", planted.coupled[1].genes[:3])
    first, second = (run_query(networks, order, shuffles=19) for order in (nodes, nodes[::-1]))
    pd.testing.assert_frame_equal(first.members, second.members)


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


@pytest.mark.parametrize(
    ("score", "nulls", "p_value", "used"),
    [
        (500, [10] * 99, 0.05, 19),
        (500, [10, 300] + [10] * 96 + [600], 0.02, 99),
        (30, [20] * 99, 0.01, 99),
        (30, [10, 40] * 50, 6 / 11, 10),
    ],
)
def test_shuffling_stops_only_once_the_verdict_is_in(score, nulls, p_value, used):
    left = iter(nulls)
    assert search_settings({}).p_value(score, left) == pytest.approx(p_value)
    assert len(nulls) - len(list(left)) == used
