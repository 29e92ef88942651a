import itertools

import networkx as nx
import numpy as np
import pytest
from enrichment.made import make_nodes, make_results, shared
from scipy.sparse import csr_array

from cospex.config import defaults
from cospex.enrichment.coupling import analyse_coupling
from cospex.enrichment.outcome import Match, Outcome
from cospex.enrichment.protein_paths import ProteinNetwork
from cospex.readers.references.gene_sets import Term
from cospex.readers.references.interactions import read_interactions


def outcome(factors, draws):
    """Family n is enriched for factor n, and each of its random families for the next."""
    real = csr_array(np.eye(len(factors), dtype=bool))
    random = csr_array(np.repeat(np.roll(real.toarray(), 1, axis=1), draws, axis=0))
    terms = [Term(factor, factor, (factor,)) for factor in factors]
    by_draw = (dict.fromkeys(("matched", "plain"), found) for found in (real, random))
    return Outcome(terms, Match(*[1] * 6), draws, real, *by_draw)


def couple(edges, tfs, sfs, draws=2):
    families = make_results(make_nodes(9), [[0]] * len(tfs)).families
    outcomes = [outcome(tfs, draws)], outcome(sfs, draws)
    network = ProteinNetwork(edges)
    return analyse_coupling(network, *outcomes, families, defaults("enrichment"), 1)


def test_links_agree_with_a_plain_search():
    graph = nx.relabel_nodes(nx.barabasi_albert_graph(80, 2, seed=1), str)
    names, degree, total = list(graph)[::4], graph.degree, 2 * graph.number_of_edges()
    links = ProteinNetwork([*graph.edges, ("0", "0"), ("1", "0")]).links(names, names)

    def chance(one, other):
        return 1 - np.exp(-degree[one] * degree[other] / total)

    for (row, a), (column, b) in itertools.product(enumerate(names), repeat=2):
        assert links.linked[row, column] == (nx.shortest_path_length(graph, a, b) in (1, 2))
        if links.linked[row, column]:
            best, floor = 0, 0
            if not graph.has_edge(a, b):
                best, mediator = min((degree[m], m) for m in nx.common_neighbors(graph, a, b))
                floor = (len(set(graph[mediator]) & set(names)) ** 2 - 1) / (len(names) ** 2 - 1)
            misses = [1 - chance(a, m) * chance(m, b) for m in graph if degree[m] <= best]
            expected = max(1 - (1 - chance(a, b)) * np.prod(misses), floor)
            assert links.p_values[row, column] == pytest.approx(expected)


def test_a_hub_of_the_factors_alone_is_no_evidence():
    tfs, sfs = ["T0", "T1", "T2"], ["S0", "S1", "S2"]
    elsewhere = itertools.pairwise(map(str, range(3000)))
    links = ProteinNetwork([*(("HUB", name) for name in tfs + sfs), *elsewhere]).links(tfs, sfs)
    assert links.linked.all() and (links.p_values == 1).all()


def test_unrelated_pairs_are_rarely_significant_in_a_network_with_hubs():
    graph = nx.relabel_nodes(nx.barabasi_albert_graph(1500, 4, seed=1), str)
    edges = [*graph.edges, *(("hub", name) for name in graph)]
    links = ProteinNetwork(edges).links(list(graph)[::14], list(graph)[1::14])
    assert links.linked.all()
    assert (links.p_values < 0.05).mean() < 0.06


def test_a_specific_mediator_counts_and_a_hub_does_not():
    tfs, sfs = ["T0", "T1", "T2", "BOTH"], ["S0", "S1", "S2", "BOTH"]
    others = [f"P{number}" for number in range(100)]
    edges = [("HUB", name) for name in tfs + sfs + others]
    edges += [("T0", "M"), ("M", "S0"), ("T1", "S1"), *itertools.pairwise(others)]
    table, pairs, found = couple(edges, tfs, sfs)
    assert table[["family", "name", "mediators"]].to_numpy().tolist() == [
        ["F1", "T0 and S0 through M", "M,HUB"],
        ["F2", "T1 and S1 directly", "HUB"],
        ["F3", "T2 and S2 through HUB", "HUB"],
    ]
    assert (table["q_value"] < 0.05).tolist() == [True, True, False]
    assert found.real["matched"].sum(axis=1).tolist() == [1, 1, 0, 0]
    assert found.random["plain"].sum(axis=1).tolist() == [1, 1, 0, 0, 0, 0, 1, 1]
    assert pairs.iloc[1].tolist() == ["all", "plain", 3, 3, 3, 3, 1]


def test_the_matched_draw_gives_a_family_as_many_factors_as_it_has():
    tfs, sfs = ([f"{kind}{number}" for number in range(10)] for kind in "TS")
    edges = [*zip(tfs, sfs, strict=True), *itertools.pairwise(map(str, range(500)))]
    _, pairs, found = couple(edges, tfs, sfs, draws=200)
    matched = pairs.iloc[0]
    assert matched["pairs"] == matched["random_pairs"] == matched["linked_pairs"] == 10
    assert matched["random_linked_pairs"] == pytest.approx(1, abs=0.2)
    assert (found.random["matched"].sum(axis=1) > 0).mean() == pytest.approx(0.1, abs=0.02)


def test_the_papers_paths_are_in_the_real_edge_list():
    edges = read_interactions(shared("references/biogrid/BioGRID_human_edges.symbol.txt.gz"), 9606)
    table, _, _ = couple(edges, ["HTATSF1", "TARDBP"], ["SFPQ", "HNRNPD"])
    assert "WBP4" in table["mediators"][0].split(",")
    assert "HNRNPA1" in table["mediators"][1].split(",")


def test_a_real_tab3_file():
    path = shared("references/biogrid/BIOGRID-GENE-108403-4.4.245.tab3.txt.gz")
    edges = read_interactions(path, 9606)
    assert len(edges) > 1000
    assert all("ESR1" in edge for edge in edges)
