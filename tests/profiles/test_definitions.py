"""Cassette exons, inclusion, normalisation and covariates, against plain versions."""

import gzip
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from readers.public import DATA, FORMATS, needs_public

from cospex.config import defaults
from cospex.events.catalogue import make_catalogue
from cospex.events.gene_events import gene_events
from cospex.events.quantify import gene_sums, paper_inclusion, ratio_inclusion
from cospex.profiles.checks.scales import sample_factors
from cospex.profiles.covariates import design_matrix, regress_out
from cospex.profiles.genes import genes_from_transcripts
from cospex.profiles.presence import exon_reasons, gene_reasons
from cospex.readers.abundance import read_abundance
from cospex.readers.annotation import COLUMNS, read_annotation

FIRST, LAST = (1, 9), (900, 990)
ISOFORMS = {
    "both": [FIRST, (100, 190), (300, 390), LAST],
    "neither": [FIRST, LAST],
    "retained": [(1, 990)],
}


def catalogue(rule):
    rows = [("1", *exon, "+", "g", name, "") for name, exons in ISOFORMS.items() for exon in exons]
    rows += [("2", 1, 9, "+", f"h{n}", f"x{n}", "") for n in range(9)]
    return make_catalogue(pd.DataFrame(rows, columns=list(COLUMNS)), rule, "test")


@pytest.mark.parametrize("seed", range(20))
def test_cassettes_match_their_definition(seed):
    rng = np.random.default_rng(seed)
    transcripts = {
        number: [
            (100 * k, 100 * k + rng.choice([40, 40, 60])) for k in range(8) if rng.random() < 0.7
        ]
        for number in range(5)
    }
    expected = {}
    for exon in {exon for exons in transcripts.values() for exon in exons[1:-1]}:
        including = tuple(t for t, exons in transcripts.items() if exon in exons)
        skipping = tuple(
            t
            for t, exons in transcripts.items()
            if any(left[1] < exon[0] and exon[1] < right[0] for left, right in pairwise(exons))
        )
        if skipping:
            expected[exon] = set(including), set(skipping)
    found = [event for event in gene_events(transcripts, "+", covering=False) if event.type == "SE"]
    assert {event.places: event[2:] for event in found} == expected


def test_ratio_inclusion():
    transcripts = np.zeros((12, 4))
    transcripts[:3] = [[30, 5, 0, np.nan], [10, 5, 0, 50], [60, 60, 60, 60]]
    known = catalogue("ratio")
    events = known.chosen_events(["SE"])
    assert events[["start", "node"]].to_numpy().tolist() == [[100, 0], [300, 0]]
    np.testing.assert_array_equal(gene_sums(known, transcripts)[0], [100, 70, 60, np.nan])
    np.testing.assert_array_equal(
        ratio_inclusion(known, events[:1], transcripts, 15), [[0.75] + [np.nan] * 3]
    )
    np.testing.assert_array_equal(
        ratio_inclusion(known, events[:1], transcripts, 0)[0, 1:3], [0.5, np.nan]
    )


def test_paper_inclusion_needs_a_high_host_in_six_samples():
    transcripts = np.ones((12, 7))
    transcripts[:3] = [[30], [10], [60]]
    transcripts[3:6, 0] = 500
    known = catalogue("paper")
    exon = known.chosen_events(["SE"])[:1]
    found = paper_inclusion(known, exon, transcripts, 80, 6)
    np.testing.assert_allclose(found, np.full((1, 7), 0.9))
    transcripts[3:6, 1] = 500
    assert np.isnan(paper_inclusion(known, exon, transcripts, 80, 6)).all()


def test_median_of_ratios():
    genes = np.random.default_rng(0).lognormal(4, 1, (50, 6))
    genes[0, 0] = 0
    shares = genes / genes.sum(axis=0) * 1e6
    sizes = np.median(shares[1:] / shares[1:].prod(axis=1, keepdims=True) ** (1 / 6), axis=0)
    expected = shares / sizes * sizes.prod() ** (1 / 6)
    np.testing.assert_allclose(genes * sample_factors(genes, "median_ratio"), expected)
    np.testing.assert_allclose(genes * sample_factors(genes, "total"), shares)


def test_one_dominant_gene_moves_no_other():
    genes = np.tile(np.arange(1.0, 51)[:, None], 6)
    genes[0] = [1, 10, 100, 1000, 10_000, 5]
    normalised = genes * sample_factors(genes, "median_ratio")
    np.testing.assert_allclose(normalised[1:].std(axis=1), 0, atol=1e-9)


def test_reasons_for_absence():
    wave, gaps = np.tile([0.0, 1.0], 7), np.where(np.arange(14) < 6, 0, np.nan)
    rows = np.array([0.5 * wave, 0.01 * wave, 0 * wave + 0.3, 0.5 * wave + gaps])
    settings = defaults("profiles")
    absent = ["", "nearly constant", "constant", "measured in too few samples"]
    assert exon_reasons(rows, settings).tolist() == absent
    assert exon_reasons(rows - 5, settings).tolist() == ["", "", *absent[2:]]
    assert gene_reasons(rows - 5, None, settings).tolist() == ["", "", "constant", ""]
    assert gene_reasons(rows, rows, settings)[0] == "expressed below 1 TPM"


def test_covariates_are_regressed_out_of_each_rows_own_samples():
    rng = np.random.default_rng(0)
    age, batch = rng.uniform(20, 80, 12), np.tile(["a", "b", "c"], 4)
    values = rng.normal(size=(3, 12))
    values[1, :2] = values[2, :4] = np.nan
    found = regress_out(values, design_matrix({"age": age, "batch": batch}, 12), 6)
    for row in (0, 1):
        seen = np.isfinite(values[row])
        x = np.column_stack([age, batch == "a", batch == "b", batch == "c"])[seen]
        y = values[row, seen]
        expected = y - x @ np.linalg.solve(x.T @ x, x.T @ y) + y.mean()
        np.testing.assert_allclose(found[row, seen], expected)
        assert np.isnan(found[row, ~seen]).all()
    assert np.isnan(found[2]).all()


@needs_public
def test_inclusion_matches_suppa(tmp_path):
    with gzip.open(DATA / "compendium/ensembl107_protein_coding.exons.gtf.gz", "rb") as file:
        (tmp_path / "22.gtf").write_bytes(b"".join(line for line in file if line[:3] == b"22\t"))
    known = make_catalogue(read_annotation(tmp_path / "22.gtf"), "ratio", "22.gtf")
    table = read_abundance([DATA / "compendium/tpm/airway_smooth_muscle_dex.tsv.gz"])
    transcripts = genes_from_transcripts(table, "", known, defaults("profiles")).transcripts
    splits = known.events.drop_duplicates("split").sort_values("split")
    ours = ratio_inclusion(known, splits, transcripts, defaults("profiles")["min_inclusion_tpm"])
    links = known.links.assign(id=known.transcripts["id"].to_numpy()[known.links["transcript"]])
    nodes = {
        (frozenset(rows["id"][rows["includes"] == 1]), frozenset(rows["id"])): split
        for split, rows in links.groupby("split")
    }
    theirs = pd.read_csv(FORMATS / "suppa2/airway_chr22_SE.psi", sep="\t")
    errors = []
    for event in pd.read_csv(FORMATS / "suppa2/chr22_SE_strict.ioe", sep="\t").itertuples():
        sets = (event.alternative_transcripts, event.total_transcripts)
        node = nodes.get(tuple(frozenset(names.split(",")) for names in sets))
        if node is not None and np.isfinite(ours[node]).any():
            seen = np.isfinite(ours[node])
            errors.append(np.abs(ours[node] - theirs.loc[event.event_id].to_numpy())[seen].max())
    assert len(errors) >= 50
    assert np.max(errors) < 0.001
