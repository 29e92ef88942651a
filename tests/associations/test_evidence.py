from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from planting import planted_study
from scipy import integrate, stats

from cospex.associations.candidates import Candidates
from cospex.associations.evidence import reference_tests
from cospex.associations.regulators import find_regulators
from cospex.enrichment.tables import no_enrichment
from cospex.kinds import SPLICING
from cospex.simulate.controls import mispaired
from cospex.stats.e_values import log_e_values, prior_weights

PLANTED, RESULTS = planted_study()
GENES = Candidates.everyone(PLANTED.study.nodes.genes)
REGULATOR = GENES.genes["id"][PLANTED.regulator]
DECOY, IDLE = "G00001", "G00002"


def with_decoy(dataset):
    """The decoy is the regulator with less noise."""
    expression = dataset.expression.copy()
    member = np.nan_to_num(stats.zscore(dataset.inclusion[PLANTED.exons], 1, nan_policy="omit"))
    leading = np.linalg.svd(member, full_matrices=False)[2][0] * np.sqrt(member.shape[1])
    leading *= np.sign(np.corrcoef(leading, expression[PLANTED.regulator])[0, 1])
    expression[1] = expression[PLANTED.regulator] + 0.7 * leading
    return replace(dataset, expression=expression)


STUDY = replace(PLANTED.study, datasets=tuple(map(with_decoy, PLANTED.study.datasets)))


def ranked(study=STUDY, enriched=(), **rows):
    tables = {name: pd.DataFrame(own).assign(family="S1") for name, own in rows.items()}
    found = replace(no_enrichment({}), enriched=dict(enriched), **tables)
    tests = reference_tests({SPLICING: found}, GENES)
    table = find_regulators(study, {SPLICING: RESULTS[SPLICING]}, GENES.rows, tests)
    return table[table["family"] == "S1"].set_index("gene")


def listed(factor, direction, **more):
    return {"factor": factor, "direction": direction, "p_value": 1e-12, "q_value": 1e-10} | more


@pytest.mark.parametrize("p_value", [1, 0.3, 1e-3, 1e-12])
def test_an_e_value_is_the_mean_of_the_power_calibrators(p_value):
    plain = integrate.quad(lambda kappa: kappa * p_value ** (kappa - 1), 0, 1)[0]
    assert np.exp(log_e_values(np.array([p_value]))) == pytest.approx(plain, rel=1e-5)


def test_weights_have_a_mean_of_1_and_are_even_without_evidence():
    tested = np.array([[True, True, True, True, False]] * 2)
    weights = prior_weights(np.array([[0, 0, 0, 0, 9], [800, np.log(2), 0, 0, 0]]), tested)
    np.testing.assert_allclose(weights[:, :4], [[1, 1, 1, 1], [1.5, 1, 0.75, 0.75]])


def test_without_references_the_decoy_is_first_by_its_correlation():
    table = ranked()
    assert table.index[:2].tolist() == [DECOY, REGULATOR]
    assert table["p_value"].equals(table["expression_p_value"])
    assert table["p_value"].is_monotonic_increasing
    assert table.loc[DECOY, "support"] == "expression"


@pytest.mark.parametrize(("region", "agrees"), [("downstream", True), ("upstream", False)])
def test_a_motif_puts_the_regulator_first_wherever_it_lies(region, agrees):
    first = ranked(motif_positions=[listed(REGULATOR, "up", region=region)]).iloc[0]
    assert (first.name, first["support"]) == (REGULATOR, "expression,motif")
    assert (first["motif_region"], first["motif_agreement"]) == (region, agrees)


def test_targets_count_only_if_the_knockdown_undoes_what_the_expression_goes_with():
    for direction, first, support in (("up", REGULATOR, ",targets"), ("down", DECOY, "")):
        table = ranked(splicing_targets=[listed(REGULATOR, direction, sign_p_value=0.01)])
        assert table.index[0] == first
        assert table.loc[REGULATOR, "support"] == f"expression{support}"
        assert table.loc[REGULATOR, "targets_agreement"] == (direction == "up")


def test_a_motif_alone_makes_no_candidate_significant():
    rows = [listed(name, "up", region="exon", p_value=1e-80) for name in (IDLE, REGULATOR)]
    table = ranked(motif_positions=rows[:1])
    assert table.index[:2].tolist() == [DECOY, REGULATOR]
    assert table.index[table["q_value"] > 0.05][0] == IDLE
    assert table.loc[IDLE, "support"] == "motif"
    assert ranked(mispaired(STUDY, 1), motif_positions=rows)["q_value"].min() > 0.05


def test_evidence_of_a_factor_whose_expression_shows_nothing_is_kept_and_is_not_expression():
    flat = ranked().query("expression_p_value > 0.05").index[0]
    for direction in ("up", "down"):
        row = ranked(splicing_targets=[listed(flat, direction, sign_p_value=0.01)]).loc[flat]
        assert row["support"] == "targets" and pd.isna(row["targets_agreement"])
        assert row["p_value"] == row["expression_p_value"]


def test_a_weak_line_supports_only_a_candidate_that_expression_alone_has_chosen():
    plain = ranked()
    nearly = plain.query("q_value > 0.05").index[0]
    p_value = 0.04 / (plain["q_value"] <= 0.05).sum()
    rows = [listed(g, "up", region="exon", p_value=p_value, q_value=0.5) for g in (DECOY, nearly)]
    support = ranked(motif_positions=rows)["support"]
    assert support[DECOY] == "expression,motif" and "motif" not in support[nearly]


def test_motifs_and_gene_sets_stand_beside_their_own_factor():
    def terms(*rows):
        return pd.DataFrame(rows, columns=["term", "factors", "q_value"]).assign(family="S1")

    enriched = {
        "splicing_motifs": terms(("m1", DECOY, 0.02), ("m2", f"X,{DECOY}", 0.01)),
        "knockdowns": terms((f"{IDLE}_targets", "", 0.03)),
        "corum": terms((DECOY, "", 0.001)),
        "tf_targets": terms(("chip", REGULATOR, 0.001)),
    }
    table = ranked(enriched=enriched)
    assert table["motif_q_value"].dropna().to_dict() == {DECOY: 0.01}
    assert table["targets_q_value"].dropna().to_dict() == {IDLE: 0.03}
