from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy import stats

from cospex.cli.query import query
from cospex.config import defaults
from cospex.errors import InputError
from cospex.networks.build import build_networks
from cospex.query.answer import run_query
from cospex.query.networks import whole_networks
from cospex.query.targets import find_targets
from cospex.simulate.regulation import Regulation, regulated


@pytest.fixture(scope="module")
def driven(planted):
    return regulated(planted, Regulation(recurrence=3, regulator=0.85), 1)


def edited(study, change):
    datasets = (replace(d, **change(k, d)) for k, d in enumerate(study.datasets))
    return replace(study, datasets=tuple(datasets))


def test_the_datasets_where_the_factor_varies_find_its_targets(driven):
    study, gene = driven.study, driven.regulator

    def calmed(k, dataset):
        expression = dataset.expression.copy()
        expression[gene] *= 1 if k in driven.datasets else 0.1
        return {"expression": expression}

    found = find_targets(edited(study, calmed), study.nodes.genes["symbol"][gene].lower())
    truth, called = study.nodes.exons["id"][driven.exons], found.targets.query("q_value <= 0.05")
    assert set(found.targets["id"][:15]) == set(truth) and 15 <= len(called) <= 17
    assert found.target_datasets["weight"][:3].sum() > 0.97
    assert study.nodes.genes["id"][gene] not in set(found.targets["host"])
    p_values = found.targets["p_value"]
    assert p_values.is_monotonic_increasing
    assert np.allclose(found.targets["q_value"], stats.false_discovery_control(p_values))


def test_the_correlation_is_a_weighted_mean_over_measured_samples(driven):
    study, exon, found, weights = driven.study, driven.exons[0], [], []
    for dataset in study.datasets:
        factor, levels = dataset.expression[driven.regulator], pd.Series(dataset.inclusion[exon])
        found.append(
            levels.corr(pd.Series(stats.norm.ppf((stats.rankdata(factor) - 0.5) / len(factor))))
        )
        weights.append(
            (factor.std() / np.median(dataset.expression.std(1))) ** 2 * (levels.count() - 1)
        )
    table = find_targets(study, study.nodes.genes["id"][driven.regulator]).targets.set_index("id")
    expected = np.average(found, weights=weights)
    assert table.at[study.nodes.exons["id"][exon], "correlation"] == pytest.approx(
        expected, abs=2e-4
    )


def test_a_factor_that_all_genes_and_events_share_makes_no_targets(planted):
    rng = np.random.default_rng(1)
    of_events = rng.normal(0, 0.07, (450, 1))

    def confounded(_, dataset):
        hidden = rng.normal(size=len(dataset.samples))
        return {
            "expression": dataset.expression + rng.normal(0, 0.7, (300, 1)) * hidden,
            "inclusion": dataset.inclusion + of_events * hidden,
        }

    study = edited(planted.study, confounded)
    tables = [find_targets(study, gene).targets for gene in study.nodes.genes["id"][:20]]
    assert sum(table["q_value"].min() <= 0.05 for table in tables) <= 2
    assert sum(table["sampling_q_value"].min() <= 0.05 for table in tables) >= 5


def test_the_command_writes_targets_and_refuses_what_it_cannot_do(built, planted, tmp_path):
    def ask(*arguments):
        return CliRunner().invoke(query, [str(built), *arguments, "--targets", "--out", tmp_path])

    assert "correlate with G00001" in ask("G00001").output
    header = (tmp_path / "targets.tsv").read_text().partition("\n")[0].split()
    assert header[:7] == ["id", "host", "symbol", "correlation", "n_datasets", "p_value", "q_value"]
    for arguments, message in {
        ("G00001", "G00002"): "several genes",
        ("E00001",): "is an event",
        ("XIST",): "constant in 8",
        ("G00001", "--plain"): "--targets takes",
    }.items():
        assert message in ask(*arguments).output
    bare = edited(
        planted.study, lambda _, d: {"genes": d.genes[:0], "expression": d.expression[:0]}
    )
    with pytest.raises(InputError, match="has no expression"):
        find_targets(bare, "G00001")


def test_any_gene_can_be_queried_and_any_event_of_a_splicing_only_study(planted):
    study, module = planted.study, planted.coupled[0]
    hosts = np.where(study.nodes.hosts == module.genes[0], module.genes[0] + 1, study.nodes.hosts)
    exons = study.nodes.exons.assign(host=hosts)
    for flag, layer in (("hosts_only", "genes"), ("exons_only", "exons")):
        whole = replace(study, nodes=replace(study.nodes, exons=exons, **{flag: True}))
        networks = whole_networks(whole, build_networks(whole, defaults("network"), starts=False))
        ids = getattr(study.nodes, layer)["id"][getattr(module, layer)]
        members = run_query(networks, ids.iloc[0], shuffles=19).members.query("in_module")
        assert len(set(members["id"]) ^ set(ids)) <= 1
    with pytest.raises(InputError, match="networks of events only. Give .* such as E00000"):
        run_query(networks, "g00000")
