from functools import reduce

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import false_discovery_control, hypergeom

from cospex.enrichment.hypergeometric import EnrichmentTest
from cospex.enrichment.reference import least_stratum
from cospex.stats.strata import narrow_strata


@pytest.mark.parametrize("size", [1, 6, 40, 290])
def test_agrees_with_scipy(size):
    rng = np.random.default_rng(size)
    dense = rng.random((300, 80)) < np.geomspace(0.002, 0.9, 80)
    dense[:30, :25] |= rng.random((30, 25)) < np.linspace(0.1, 1, 25)
    weights = np.where(np.arange(300) < 30, 8, 1) / 510
    sets = np.array([rng.choice(300, size, replace=False, p=weights) for _ in range(25)])
    test = EnrichmentTest(csr_array(dense), max_q=0.2, min_overlap=1)

    p_values = hypergeom.sf(dense[sets].sum(axis=1) - 1, 300, dense.sum(axis=0), size)
    q_values = false_discovery_control(p_values, axis=1)

    found = test.overlapping(sets)
    np.testing.assert_allclose(found.p_values, p_values[found.sets, found.terms], rtol=1e-9)
    np.testing.assert_allclose(test.q_values(sets[0]), q_values[0], rtol=1e-9)
    hits = test.enriched(sets)
    assert set(zip(hits.sets, hits.terms, strict=True)) == set(
        map(tuple, np.argwhere(q_values < 0.2))
    )
    assert len(hits.sets) or size in (1, 290)


def stratified_tail(marked, strata, members):
    masses = [
        hypergeom.pmf(range(len(members) + 1), inside.sum(), marked[inside].sum(), drawn)
        for inside in strata == np.unique(strata)[:, np.newaxis]
        if (drawn := inside[members].sum())
    ]
    return reduce(np.convolve, masses)[marked[members].sum() :].sum()


def test_strata_and_the_joint_correction_agree_with_a_plain_convolution():
    rng = np.random.default_rng(1)
    strata = np.repeat([0, 1, 2, 3], [6, 24, 70, 100])
    dense = rng.random((200, 12)) < np.geomspace(0.02, 0.9, 12)
    dense[:30:2, :4] = True
    weights = np.where(dense[:, 0], 15.0, 1)
    sets = np.array([rng.choice(200, 16, False, weights / weights.sum()) for _ in range(6)])
    parts = [sets, sets[:, :7]]
    test = EnrichmentTest(csr_array(dense), 0.2, 1, strata)

    p_values = np.array(
        [
            [[stratified_tail(t, strata, part[n]) for t in dense.T] for part in parts]
            for n in range(6)
        ]
    )
    q_values = false_discovery_control(np.minimum(p_values, 1).reshape(6, -1), axis=1)

    found = test.overlapping(sets)
    np.testing.assert_allclose(found.p_values, p_values[found.sets, 0, found.terms], rtol=1e-9)
    np.testing.assert_allclose(test.q_values(sets[0], sets[0, :7]), q_values[0], rtol=1e-9)
    hits = {
        (row, 12 * part + term)
        for part, found in enumerate(test.enriched_together(parts))
        for row, term in zip(found.sets, found.terms, strict=True)
    }
    assert hits and hits == set(map(tuple, np.argwhere(q_values < 0.2)))


@pytest.mark.parametrize("size", [10, 40, 150])
def test_a_smooth_bias_towards_expressed_genes_enriches_few_sets(size):
    rng = np.random.default_rng(size)
    level = rng.gamma(4, 0.5, 4000)
    odds = np.exp(level - 4)[:, np.newaxis] * np.geomspace(0.05, 3, 40)
    membership = csr_array(rng.random(odds.shape) < odds / (1 + odds))
    sets = np.argsort(-(0.7 * level + rng.gumbel(size=(400, 4000))), axis=1)[:, :size]
    matched, plain = (
        len(set(EnrichmentTest(membership, 0.05, 2, strata).enriched(sets).sets)) / 400
        for strata in (narrow_strata([level], least_stratum(membership)), None)
    )
    assert matched <= 0.05 and plain > 0.2


def test_one_shared_gene_is_no_enrichment():
    membership = csr_array(np.eye(1000, 1))
    sets = np.array([[0, 1, 2]])
    assert len(EnrichmentTest(membership, 0.05, min_overlap=1).enriched(sets).terms) == 1
    assert len(EnrichmentTest(membership, 0.05, min_overlap=2).enriched(sets).terms) == 0


def test_empty_sets_and_no_terms_give_no_hits():
    empty_sets = EnrichmentTest(csr_array(np.eye(5)), 0.05, 1).enriched(np.empty((3, 0), int))
    no_terms = EnrichmentTest(csr_array((5, 0)), 0.05, 1).enriched(np.array([[0, 1]]))
    assert len(empty_sets.terms) == len(no_terms.terms) == 0
