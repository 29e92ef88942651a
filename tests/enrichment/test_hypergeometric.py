import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import false_discovery_control, hypergeom

from cospex.enrichment.hypergeometric import EnrichmentTest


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


def test_one_shared_gene_is_no_enrichment():
    membership = csr_array(np.eye(1000, 1))
    sets = np.array([[0, 1, 2]])
    assert len(EnrichmentTest(membership, 0.05, min_overlap=1).enriched(sets).terms) == 1
    assert len(EnrichmentTest(membership, 0.05, min_overlap=2).enriched(sets).terms) == 0


def test_empty_sets_and_no_terms_give_no_hits():
    empty_sets = EnrichmentTest(csr_array(np.eye(5)), 0.05, 1).enriched(np.empty((3, 0), int))
    no_terms = EnrichmentTest(csr_array((5, 0)), 0.05, 1).enriched(np.array([[0, 1]]))
    assert len(empty_sets.terms) == len(no_terms.terms) == 0
