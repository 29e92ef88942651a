from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from Bio.Seq import reverse_complement
from enrichment.made import analyses, make_nodes, make_results, write

from cospex.config import complete, defaults
from cospex.enrichment.checkup import lay_references
from cospex.enrichment.event_features import FeatureTests
from cospex.enrichment.event_sequences import REGIONS, read_event_sequences, spelled
from cospex.enrichment.motif_positions import motif_positions
from cospex.enrichment.pipeline import enrich
from cospex.enrichment.reference_store import load_laid, save_laid
from cospex.enrichment.scanning import fitting_factors
from cospex.enrichment.signed_sets import SignedSet
from cospex.enrichment.splice_sites import site_scores
from cospex.enrichment.words import WORDS, WordTests, density, merged, words_in
from cospex.kinds import SPLICING
from cospex.profiles.study import Nodes
from cospex.readers.references.gene_sets import Term
from cospex.readers.references.motifs import Motif

SETTINGS = defaults("enrichment")
NODES = make_nodes(300)
RISING, FALLING = np.arange(0, 30, 3), np.arange(31, 61, 3)
WEAK = np.arange(100, 112)
PLANTED = SignedSet("S1", np.r_[RISING, FALLING], np.repeat([1, -1], 10))
FOX = Motif(Term("m1", "FOX", ("FOX",)), ("GCATG",))
OTHER = Motif(Term("m2", "OTHER", ("OTHER",)), ("CCCAAG",))


def window(row, rng):
    """100 bases before an exon of 100, and 100 after it."""
    bases = list("".join(rng.choice(list("ACGT"), 300)))
    bases[94:100], bases[200:206] = "TTTCAG", "GTCCCC" if row in WEAK else "GTAAGT"
    at = rng.integers(10, 80)
    if row in RISING:
        bases[200 + at : 206 + at] = "TGCATG"
    if row in FALLING:
        bases[at : at + 6] = "ACTAAC"
    return "".join(bases)


WINDOWS = [window(row, np.random.default_rng(row)) for row in range(300)]


@pytest.fixture(scope="module")
def genome(tmp_path_factory):
    bases = bytearray(b"N" * 5000 * 301)
    for exon, own in zip(NODES.exons.itertuples(), WINDOWS, strict=True):
        forward = own if exon.strand == "+" else reverse_complement(own)
        bases[exon.start - 101 : exon.end + 100] = forward.encode()
    return str(write(tmp_path_factory.mktemp("genome") / "genome.fa", ">chr1", bases.decode()))


@pytest.fixture(scope="module")
def sequences(genome):
    return read_event_sequences(genome, NODES.exons, 100)


@pytest.fixture(scope="module")
def tests(sequences):
    return WordTests(sequences, NODES.exons, SETTINGS)


def test_the_regions_are_read_along_the_transcript_on_both_strands(sequences):
    found = zip(*(spelled(sequences.region(name)) for name in REGIONS), strict=True)
    assert list(found) == [(w[:100], f"{w[100:200]}N{w[100:200]}", w[200:]) for w in WINDOWS]


def test_a_region_ends_with_the_exon_and_a_first_exon_has_no_upstream(genome):
    exons = NODES.exons[:3].assign(type=["AF", "AL", "SE"])
    exons.loc[2, "end"] -= 90
    found = read_event_sequences(genome, exons, 100)
    known = [[len(own.replace("N", "")) for own in spelled(found.region(r))] for r in REGIONS]
    assert known == [[0, 100, 100], [100, 100, 20], [100, 0, 100]]


def test_words_are_those_that_a_search_of_the_text_finds(sequences):
    bases = sequences.region("exon")[:5]
    plain = [[word in text for word in WORDS] for text in spelled(bases)]
    assert words_in(bases).toarray().tolist() == plain


def test_each_planted_word_is_found_once_with_its_region_direction_and_factor(tests):
    found = tests.words(PLANTED, [FOX, OTHER]).set_index("word")
    assert found[["region", "direction", "overlap", "factors"]].T.to_dict("list") == {
        "TGCATG": ["downstream", "up", 10, "FOX"],
        "ACTAAC": ["upstream", "down", 10, ""],
    }
    assert "GCATG" in found.loc["TGCATG", "merged"].split(",")
    assert found.loc["TGCATG", "members"] == ",".join(NODES.exons["id"][RISING])


def test_other_events_and_a_lone_one_have_no_word(tests):
    for events in (np.arange(200, 230), np.array([0])):
        members = SignedSet("S2", events, np.ones(len(events), int))
        words = tests.words(members, [FOX])
        assert words.empty and tests.maps(members, words).empty


def test_words_merge_into_the_best_that_they_overlap():
    assert merged(["TGCATG", "ACTAAC", "CATGTT", "GCAT", "TTTGC", "GGGG"]) == {
        "TGCATG": ["CATGTT", "GCAT", "TTTGC"],
        "ACTAAC": [],
        "GGGG": [],
    }


def test_a_density_is_the_covered_share_of_a_window(sequences, tests):
    found = density(sequences, "GCAT", {"all": np.ones(300)}).set_index(["site", "position"])
    covered = [
        any(own[start : start + 4] == "GCAT" for start in range(at - 3, at + 1))
        for own in WINDOWS
        for at in range(230, 250)
    ]
    assert found.loc[("end", 40), "all"] == pytest.approx(np.mean(covered), abs=1e-4)
    drawn = tests.maps(PLANTED, tests.words(PLANTED, ())).query("word == 'TGCATG'")
    means = drawn.query("site == 'end' and position > 0")[["up", "down", "matched"]].mean()
    assert means["up"] > 0.05 > 0.01 > max(means["down"], means["matched"])


@pytest.mark.parametrize(
    ("word", "fits"),
    [("TGCATG", "FOX,SHARP"), ("CATGTT", "FOX"), ("ATGTTT", ""), ("TGCAT", "FOX,SHARP")],
)
def test_a_word_fits_a_motif_that_it_is_most_of(word, fits):
    sharp = Motif(Term("m3", "", ("SHARP",)), frequencies=np.eye(4)[[3, 2, 1, 0, 3, 2]])
    long = Motif(Term("m4", "", ("LONG",)), ("AAAAATGCATGAAAAA",))
    assert ",".join(fitting_factors(word, [FOX, OTHER, sharp, long], 0.001)) == fits


def test_a_factors_motif_is_placed(sequences):
    (found,) = motif_positions([PLANTED], sequences, [OTHER, FOX], NODES.exons, SETTINGS)
    assert found[["factor", "region", "direction"]].values.tolist() == [["FOX", "downstream", "up"]]
    assert found["q_value"].item() == pytest.approx(2 * found["p_value"].item())


def test_a_site_scores_by_the_studys_own_sites(sequences):
    donors = pd.DataFrame([list(own[197:206]) for own in WINDOWS])
    shares = donors.apply(lambda bases: bases.map(bases.value_counts(normalize=True)))
    plain = np.log2(4 * (shares + 0.01) / 1.04).sum(axis=1)
    np.testing.assert_allclose(site_scores(sequences, NODES.exons)["donor"] / 100, plain, atol=0.05)


def features(events, signs, sequences=None, **columns):
    tested = FeatureTests(Nodes(NODES.genes, NODES.exons.assign(**columns)), sequences, SETTINGS)
    found = tested.features(SignedSet("S1", events, np.resize(signs, len(events))))
    return found[["feature", "direction"]].values.tolist()


def test_shared_features_are_named_with_their_direction(sequences):
    events = np.arange(0, 300, 25)
    held = NODES.exons.index.isin(events)
    assert features(events, [1, -1]) == []
    assert features(events, [-1]) == [["SE", "down"]]
    assert features(events, [1, -1], type=np.where(held, "RI", "SE")) == [["RI", "both"]]
    assert features(events, [1, -1], length=np.where(held, 27, 28)) == [["microexon", "both"]]
    assert features(WEAK, [1, -1], sequences) == [["weak_donor", "both"]]


def test_a_feature_that_a_type_always_has_is_not_the_members_own():
    events = np.arange(0, 300, 25)
    retained = NODES.exons.index % 5 == 0
    effects = np.where(retained, "nmd_on_inclusion", "coding")
    found = features(events, [1, -1], type=np.where(retained, "RI", "SE"), consequence=effects)
    assert found == [["RI", "both"]]


def test_a_genome_alone_gives_sequences_which_are_stored_with_the_motifs(genome, tmp_path):
    planned = list(analyses(genome=genome).values())
    matrix = Motif(Term("m", "M"), frequencies=np.eye(4))
    laid = replace(lay_references(planned, NODES), motifs=[FOX, matrix])
    save_laid(laid, tmp_path / "laid.npz")
    back = load_laid(tmp_path / "laid.npz")
    assert spelled(back.sequences.region("downstream")) == [own[200:] for own in WINDOWS]
    assert back.motifs[0] == FOX and (back.motifs[1].frequencies == np.eye(4)).all()
    unplaced = Nodes(NODES.genes, NODES.exons.assign(start=0, end=0))
    laid, config = lay_references(planned, unplaced), complete({"datasets": ""})
    found = enrich(laid, {}, unplaced, SPLICING, make_results(unplaced, [([], RISING)]), config)
    assert found.skipped["reference"].tolist() == ["words"]
