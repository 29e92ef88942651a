"""Print the enrichment's figures of docs/benchmarks.md.

python benchmarks/enrichment.py STUDY... --references FOLDER [--only PART...]

A STUDY is finished, and has human references in its config. The first one also has an annotation
on GRCh38. FOLDER holds the `FILES` below, which no study names.
"""

import argparse
import contextlib
import io
from collections import defaultdict
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd
from goatools.go_enrichment import GOEnrichmentStudy
from scipy.spatial import KDTree

from cospex.config import defaults, load_config
from cospex.enrichment.analysis import analyse, enriched_in, members_of, sets_to_test, tests_by_draw
from cospex.enrichment.assembly import NEARBY, peaks_at_starts
from cospex.enrichment.coupling import analyse_coupling
from cospex.enrichment.loading import gene_index, load_network, load_reference, with_symbols
from cospex.enrichment.motif_reference import around_exons, in_promoters
from cospex.enrichment.outcome import Match, Outcome
from cospex.enrichment.plan import make_plan
from cospex.enrichment.regions import exon_windows, promoters
from cospex.enrichment.tables import read_enrichment
from cospex.events.placing import overlap_numbers
from cospex.kinds import KINDS
from cospex.mining.results import Results, read_results
from cospex.paths import DEFAULT_PATHS, STUDY_FILE
from cospex.profiles.study import Nodes, load_nodes
from cospex.readers.annotation import read_annotation
from cospex.readers.references.gene_sets import incidence
from cospex.readers.references.genome import read_sequences
from cospex.readers.references.go import read_ontology
from cospex.readers.references.motifs import read_motifs
from cospex.readers.references.peaks import read_peaks

FILES = {
    "genome": "genome/hg38.chr1_1-10000000.fa.gz",
    "tf_motifs": "jaspar/JASPAR2026_CORE_vertebrates_non-redundant_pfms_jaspar.txt.gz",
    "splicing_motifs": "rbp/ATtRACT.zip",
    "promoter_sets": "tf_targets/TRANSFAC_and_JASPAR_PWMs.gmt.gz",
    "hg19_peaks": "tf_targets/ENCFF002CDP.CTCF.hg19.narrowPeak.gz",
    "hg38_peaks": "rbp/ENCFF565FNW.DDX3X.K562.eCLIP.narrowPeak.gz",
}
SETTINGS = defaults("enrichment")
HUMAN = 9606
SIZES = (5, 10, 20, 40, 100)
SETS = 1000
NEIGHBOURS = 50
PAPER_PATHS = (("HTATSF1", "SFPQ", "WBP4"), ("TARDBP", "HNRNPD", "HNRNPA1"))


@dataclass(frozen=True)
class Finished:
    folder: Path
    config: dict
    nodes: Nodes
    results: Results
    analyses: dict
    references: dict


def open_study(folder, files):
    config = load_config(folder)
    given = config["references"] | {role: files[role] for role in ("genome", "splicing_motifs")}
    given["gene_sets"] = {"promoter_sets": files["promoter_sets"]}
    analyses = make_plan(given, config["enrichment"], has_exons=True).analyses
    with contextlib.chdir(folder):
        nodes = load_nodes(STUDY_FILE)
        index = gene_index(analyses["go"], nodes)
        references = {
            name: load_reference(analyses[name], nodes, index)
            for name in ("go", "corum", "tf_targets", "promoter_sets")
        }
    return Finished(folder, config, nodes, read_results(folder / "results"), analyses, references)


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def folds(studies, files):
    """The folds of all findings, significant or not, as the workflow wrote them."""
    row("Study", "Kind", "Reference", "Draw", "Findings", "Enriched", "Random", "Fold")
    for study, kind in product(studies, KINDS.values()):
        table = read_enrichment(study.folder / DEFAULT_PATHS.home(kind)).folds
        for found in (
            table.query("subset == 'all'").groupby(["reference", "draw"]).head(1).itertuples()
        ):
            row(
                *(study.folder.name, kind.name, found.reference, found.draw, found.families),
                f"{found.enriched} ({found.enriched_share:.1%})",
                f"{found.random_share:.2%}",
                f"{found.fold:.1f} ({found.fold_low:.1f} to {found.fold_high:.1f})",
            )


def tilted_sets(covariate, size, rng):
    """A node's chance grows e-fold with each standard deviation, smoothly through all strata."""
    keys = covariate / covariate.std() + rng.gumbel(size=(SETS, len(covariate)))
    return np.argpartition(-keys, size, axis=1)[:, :size]


def neighbours_of(level):
    points = level[:, np.newaxis]
    return KDTree(points).query(points, NEIGHBOURS)[1]


def like(members, neighbours, rng):
    """Each member gives way to another of the nodes that are nearest to it, without repeats."""
    chosen = {}
    for near in rng.permuted(neighbours[members], axis=1).tolist():
        free = next((node for node in near if node not in chosen), None)
        while free is None or free in chosen:
            free = rng.integers(len(neighbours))
        chosen[free] = None
    return list(chosen)


def enriched_shares(tests, sets):
    """Under the default test and, in brackets, under the plain one."""
    shares = [len(np.unique(test.enriched(sets).sets)) / len(sets) for test in tests.values()]
    return "{:.1%} ({:.1%})".format(*shares)


def calibration(studies, files):
    """The share of random sets that are enriched, in two draws that know nothing of the strata."""
    row("Study", "Reference", "Draw", *(f"{size} genes" for size in SIZES), "Families")
    for study in studies:
        level = study.nodes.genes["level"].to_numpy()
        neighbours, rng = neighbours_of(level), np.random.default_rng(1)
        for name, reference in study.references.items():
            families = sets_to_test(study.results, study.nodes, reference)
            tests = tests_by_draw(reference, SETTINGS)
            members = [members_of(family) for family in families]
            pool, draws = np.concatenate(members), -(-2 * SETS // len(families))
            stand_ins = [
                np.array([like(own, neighbours, rng) for _ in range(draws)], np.intp)
                for own in members
            ]
            whole = [
                (enriched_in(families, stand_ins, test, draw == "matched").sum(axis=1) > 0).mean()
                for draw, test in tests.items()
            ]
            near = (
                np.array([like(own, neighbours, rng) for own in rng.choice(pool, (SETS, size))])
                for size in SIZES
            )
            shares = [enriched_shares(tests, sets) for sets in near]
            row(study.folder.name, name, "neighbours", *shares, "{:.1%} ({:.1%})".format(*whole))
            shares = [enriched_shares(tests, tilted_sets(level, size, rng)) for size in SIZES]
            row(study.folder.name, name, "tilted", *shares, "")


def motifs(studies, files):
    """The same for motifs, on the annotation's distinct exons and starts that the genome has."""
    exons = read_annotation(studies[0].folder / studies[0].config["annotation"])
    exons = exons[[bool(s.strip("N")) for s in read_sequences(files["genome"], exons)]]
    exons = exons.sort_values(["transcript", "start"])
    transcripts = exons.groupby("transcript")
    introns(exons, transcripts["start"].shift(-1, fill_value=0), files["genome"])
    inner = exons[(transcripts.cumcount() > 0) & (transcripts.cumcount(ascending=False) > 0)]
    ends = transcripts.agg({"chrom": "first", "strand": "first", "start": "min", "end": "max"})
    genes = ends.assign(tss=ends["start"].where(ends["strand"] == "+", ends["end"]), level=0.0)
    genes, inner = (
        table[~pd.Series(overlap_numbers(regions)).duplicated().to_numpy()].reset_index(drop=True)
        for table, regions in ((genes, promoters(genes, 1000)), (inner, inner))
    )
    rng = np.random.default_rng(1)
    row("Reference", "Nodes", "Draw", *(f"{size} nodes" for size in SIZES[:-1]))
    for name, lay, regions in (
        ("tf_motifs", in_promoters, promoters(genes, SETTINGS["promoter_length"])),
        ("splicing_motifs", around_exons, exon_windows(inner, SETTINGS["intron_flank"])),
    ):
        matrices = read_motifs(files[name], HUMAN, SETTINGS["attract_sources"])
        reference = lay(matrices, files["genome"], Nodes(genes, inner.assign(type="SE")), SETTINGS)
        tests = tests_by_draw(reference.without_empty_terms(), SETTINGS)
        bases = pd.Series(read_sequences(files["genome"], regions.loc[reference.universe]))
        content = (bases.str.count("[GC]") / bases.str.len()).to_numpy()
        tilts = {"GC-rich": content, "GC-poor": -content}
        if name == "splicing_motifs":
            tilts["long"] = np.log(bases.str.len().to_numpy())
        for draw, tilt in tilts.items():
            shares = [enriched_shares(tests, tilted_sets(tilt, n, rng)) for n in SIZES[:-1]]
            row(name, len(bases), draw, *shares)


def introns(exons, following, genome):
    spans = exons[["chrom", "strand"]].assign(start=exons["end"] + 1, end=following - 1)
    spans = spans[following > 0].drop_duplicates()
    bases = pd.Series(read_sequences(genome, spans), index=spans.index)
    canonical = (bases.str[:2] + bases.str[-2:] == "GTAG").groupby(spans["strand"])
    for strand, found in canonical:
        print(f"strand {strand}: {found.mean():.1%} of {len(found):,} introns are GT...AG")


def peaks(studies, files):
    """How many times as dense real peaks are at the genes' starts as nearby."""
    for name in ("hg38_peaks", "hg19_peaks"):
        at_starts, nearby = peaks_at_starts(read_peaks(files[name]), studies[0].nodes.genes)
        print(f"{name}: {at_starts * len(NEARBY) / nearby:.2f} times")


def links(studies, files):
    """Links among all factors, and the share of random sets of factors that are enriched."""
    study, rng = studies[0], np.random.default_rng(1)
    with contextlib.chdir(study.folder):
        index = gene_index(study.analyses["interactions"], study.nodes)
        network = load_network(study.analyses["interactions"], index)
    tf_terms, sf_terms = (
        with_symbols([motif.term for motif in read_motifs(files[name], HUMAN, ["S"])], index)
        for name in ("tf_motifs", "splicing_motifs")
    )
    tf_terms += study.references["tf_targets"].terms
    tfs, sfs = (
        sorted({name for term in terms for name in term.factors} & network.row.keys())
        for terms in (tf_terms, sf_terms)
    )
    found = network.links(tfs, sfs)
    print(f"{len(tfs)} × {len(sfs)} pairs: {found.linked.mean():.1%} linked", end=", ")
    print(f"{(found.p_values < 0.05).mean():.1%} with p < 0.05")
    for tf, sf, mediator in PAPER_PATHS:
        mediators = network.mediators(tf, sf)
        print(
            f"{tf} and {sf}: {mediator} is mediator {mediators.index(mediator) + 1} of "
            f"{len(mediators)}, direct edge {network.interact(tf, sf)}"
        )

    def random_terms(terms, count):
        columns = np.concatenate([rng.choice(len(terms), count, False) for _ in range(SETS)])
        chosen = incidence(np.arange(SETS).repeat(count), columns, (SETS, len(terms)))
        both = dict.fromkeys(("matched", "plain"), chosen)
        return Outcome(terms, Match(*[1] * 6), 1, chosen, both, both)

    families = pd.DataFrame({"family": range(SETS), "q_value": 1, "follows_host": False})
    for counts in ((1, 1), (5, 2), (30, 5), (100, 20)):
        tf, sf = random_terms(tf_terms, counts[0]), random_terms(sf_terms, counts[1])
        outcome = analyse_coupling(network, [tf], sf, families, SETTINGS, seed=1)[2]
        shares = (
            (side["matched"].sum(axis=1) > 0).mean() for side in (outcome.real, outcome.random)
        )
        print("{} × {} random terms: {:.1%} enriched, {:.1%} matched".format(*counts, *shares))


def speed(studies, files):
    """The CPU time for the families against GO, and that of goatools for their cores alone."""
    study, reference = studies[0], studies[0].references["go"]
    analyse(reference, study.nodes, study.results, SETTINGS | {"random_families": 1}, 1)  # Compile.
    began = process_time()
    analyse(reference, study.nodes, study.results, SETTINGS, seed=1)
    ours = process_time() - began
    ids, terms = study.nodes.genes["id"].to_numpy(), defaultdict(set)
    for gene, term in zip(*reference.membership.nonzero(), strict=True):
        terms[ids[gene]].add(reference.terms[term].id)
    families = sets_to_test(study.results, study.nodes, reference)
    with contextlib.redirect_stdout(io.StringIO()):
        peer = GOEnrichmentStudy(
            ids,
            terms,
            read_ontology(study.folder / study.analyses["go"].files["ontology"]),
            propagate_counts=False,
            alternative="greater",
            methods=["fdr_bh"],
            log=None,
        )
        timed, began = families[:10], process_time()
        for family in timed:
            peer.run_study(ids[family["core"]], prt=None)
    theirs = (process_time() - began) / len(timed)
    print(f"{len(reference.terms):,} terms, {len(ids):,} genes, {len(families)} families")
    print(f"a family: cospex {1000 * ours / len(families):.0f} ms, goatools {1000 * theirs:.0f} ms")


def main():
    parts = {part.__name__: part for part in (folds, calibration, motifs, peaks, links, speed)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("studies", nargs="+", type=Path, metavar="STUDY")
    parser.add_argument("--references", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    files = {role: str((options.references / name).resolve()) for role, name in FILES.items()}
    studies = [open_study(folder.resolve(), files) for folder in options.studies]
    for name in options.only:
        print(f"\n{parts[name].__doc__}\n")
        parts[name](studies, files)


if __name__ == "__main__":
    main()
