"""The figures of docs/binding.md.

    python benchmarks/binding.py planted --genome GENOME --annotation GTF
    python benchmarks/binding.py random_sets --genome GENOME --annotation GTF
    python benchmarks/binding.py speed --genome GENOME --annotation GTF
    python benchmarks/binding.py known STUDY

The first three put simulated levels on the annotation's real internal exons. STUDY is a finished
run, whose config has `references.splicing_targets`.
"""

import argparse
import time
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from cospex.associations.candidates import Candidates, find_candidates
from cospex.associations.evidence import reference_tests
from cospex.associations.regulators import find_regulators
from cospex.config import complete, load_config
from cospex.enrichment.checkup import lay_references
from cospex.enrichment.event_sequences import read_event_sequences, spelled
from cospex.enrichment.event_tables import event_tables
from cospex.enrichment.knockdown_targets import Targets
from cospex.enrichment.plan import make_plan
from cospex.enrichment.reference_store import LaidReferences
from cospex.enrichment.signed_sets import SignedSet
from cospex.enrichment.tables import no_enrichment
from cospex.enrichment.words import WordTests
from cospex.kinds import SPLICING
from cospex.mining.pipeline import mine
from cospex.mining.results import SIGNIFICANT, read_results
from cospex.paths import DEFAULT_PATHS
from cospex.profiles.study import Nodes, Study, load_study
from cospex.readers.annotation import read_annotation
from cospex.readers.references.gene_sets import Term
from cospex.readers.references.motifs import Motif
from cospex.simulate.controls import mispaired
from cospex.simulate.modules import Design, exon_signs, mixed, simulate
from cospex.simulate.regulation import Regulation, programme_results, regulated
from cospex.stats.rows import standardised

CONFIG = complete({"datasets": "", "significance": {"shuffles": 0}})
SETTINGS = CONFIG["enrichment"]
DESIGN = Design(1000, 1500, 10, (12, 25, 60), modules=10, decoys=5, recurrences=(3, 5))
PLACE = ["chrom", "start", "end", "strand"]
WORD, DECOY_CORRELATION, OTHER_FACTORS = "TGCATG", 0.9, 100


def real_exons(options):
    """The distinct internal exons that have sequence, and whether `WORD` is downstream."""
    exons = read_annotation(options.annotation).sort_values(["transcript", "start"])
    order = exons.groupby("transcript")
    inner = exons[(order.cumcount() > 0) & (order.cumcount(ascending=False) > 0)]
    inner = inner[PLACE].drop_duplicates(ignore_index=True).assign(type="SE")
    found = read_event_sequences(options.genome, inner, SETTINGS["intron_flank"])
    has_word = [WORD in bases for bases in spelled(found.region("downstream"))]
    return inner.loc[found.events].assign(has_word=has_word).reset_index(drop=True)


def planted_study(exons, seed):
    """The programme's exons have `WORD` downstream, and all rise with the regulator. A decoy
    follows them more closely."""
    rng, planted = (
        np.random.default_rng(seed),
        regulated(simulate(DESIGN, seed), Regulation(), seed),
    )
    nodes, members = planted.study.nodes, planted.exons
    chosen = rng.choice(len(exons), len(nodes.exons), replace=False)
    chosen[members] = rng.choice(np.setdiff1d(exons.index[exons["has_word"]], chosen), 15, False)
    placed = nodes.exons.assign(**exons.loc[chosen, PLACE].reset_index(drop=True))
    decoy, datasets = rng.choice(np.setdiff1d(nodes.genes.index, planted.regulator)), []
    for k, dataset in enumerate(planted.study.datasets):
        expression, inclusion = dataset.expression.copy(), dataset.inclusion.copy()
        inclusion[members] = 0.5 + exon_signs(members) * (inclusion[members] - 0.5)
        if k in planted.datasets:
            score = standardised(np.nanmean(standardised(inclusion[members]), axis=0)[None])[0]
            own = mixed(rng.normal(size=len(score)), score, DECOY_CORRELATION**2)
            expression[decoy] = expression[decoy].mean() + 0.7 * own
        datasets.append(replace(dataset, expression=expression, inclusion=inclusion))
    return replace(planted, study=Study(Nodes(nodes.genes, placed), tuple(datasets))), decoy


def simulated_references(planted, decoy, rng):
    """Motifs and targets of the regulator, and of other genes but the decoy. The regulator's
    knockdown lowers 8 of the members, and some events change in most knockdowns."""
    nodes = planted.study.nodes
    others = np.setdiff1d(nodes.genes.index, [planted.regulator, decoy])
    names = nodes.genes["id"][[planted.regulator, *rng.choice(others, OTHER_FACTORS, False)]]
    terms = [Term(name, name, (name,)) for name in names]
    words = [WORD, *("".join(rng.choice(list("ACGT"), 6)) for _ in range(OTHER_FACTORS))]
    chances = rng.pareto(1.5, len(nodes.exons))
    pairs = {
        (event, column): rng.choice([-1, 1])
        for column in range(len(terms))
        for event in rng.choice(len(chances), 60, False, chances / chances.sum())
    }
    pairs |= {(event, 0): 1 for event in rng.choice(planted.exons, 8, False)}
    targets = Targets(terms, np.array([(*key, sign) for key, sign in pairs.items()]), None)
    return [Motif(term, (word,)) for term, word in zip(terms, words, strict=True)], targets


def regulators(study, results, laid, candidates, settings=SETTINGS):
    tables = event_tables(laid, study.nodes.part(SPLICING), results, settings)
    tests = reference_tests({SPLICING: replace(no_enrichment({}), **tables)}, candidates)
    return find_regulators(study, {SPLICING: results}, candidates.rows, tests), tables


def planted(options):
    exons, rows = real_exons(options), []
    print(f"{len(exons):,} exons, {exons['has_word'].mean():.1%} with {WORD} downstream")
    for seed in range(options.first_seed, options.first_seed + options.seeds):
        own, decoy = planted_study(exons, seed)
        study, nodes = own.study, own.study.nodes
        results, genes = mine(study, CONFIG, SPLICING), Candidates.everyone(nodes.genes)
        members = results.members[results.members["id"].isin(nodes.exons["id"][own.exons])]
        family, regulator = members["family"].mode()[0], nodes.genes["id"][own.regulator]
        sequences = read_event_sequences(options.genome, nodes.exons, SETTINGS["intron_flank"])
        motifs, targets = simulated_references(own, decoy, np.random.default_rng(seed))
        both = LaidReferences(sequences=sequences, motifs=motifs, targets=targets)
        opposed = replace(targets, pairs=targets.pairs * [1, 1, -1])
        row = {}
        for label, laid in {
            "no reference": LaidReferences(),
            "targets": LaidReferences(targets=targets),
            "targets of the wrong sign": LaidReferences(targets=opposed),
            "motif": replace(both, targets=None),
            "both": both,
        }.items():
            table, tables = regulators(study, results, laid, genes)
            first = table[table["family"] == family].iloc[0]
            called = first["gene"] == regulator and first["q_value"] <= SIGNIFICANT
            row[f"regulator first, with {label}"] = called
        words = tables["words"][tables["words"]["family"] == family]
        first = words[["word", "region", "direction"]].head(1).to_numpy().tolist()
        row["word first"] = first == [[WORD, "downstream", "up"]]
        row["further words"] = len(words) > 1
        control = regulators(mispaired(study, seed), results, both, genes)[0]
        row["mispaired, any candidate"] = (control["q_value"] <= SIGNIFICANT).any()
        rows.append(row)
    print(f"Of {options.seeds} studies:\n{pd.DataFrame(rows).sum().to_string()}")


def sampled(exons, count, options):
    own = exons.sample(min(count, len(exons)), random_state=options.first_seed, ignore_index=True)
    own = own.assign(id=own.index.astype(str))
    return own, read_event_sequences(options.genome, own, SETTINGS["intron_flank"])


def random_sets(options):
    """In a tilted set, an exon's chance grows e-fold with each standard deviation."""
    exons, rng, rows = real_exons(options), np.random.default_rng(options.first_seed), {}
    for count in sorted({min(count, len(exons)) for count in (1500, 15_000)}):
        own, sequences = sampled(exons, count, options)
        tests, length = WordTests(sequences, own, SETTINGS), np.log(own["end"] - own["start"] + 1)
        strong = np.isin(sequences.bases, [1, 2]).sum(axis=(1, 2))
        content = strong / (sequences.bases < 4).sum(axis=(1, 2))
        tilts = {"GC-rich": content, "GC-poor": -content, "long": length, "short": -length}
        tilts = {"plain": 0} | {name: np.asarray(x / x.std()) for name, x in tilts.items()}
        for name, tilt in tilts.items():
            for size in (15, 50, 200):
                found = 0
                for _ in range(options.sets):
                    events = np.sort(np.argsort(-tilt - rng.gumbel(size=count))[:size])
                    signs = np.where(rng.random(size) < rng.choice([0.5, 1]), 1, -1)
                    found += len(tests.words(SignedSet("", events, signs), ())) > 0
                rows.setdefault((count, name), {})[size] = found / options.sets
    print("Share of sets with any word, by exons, tilt and size:")
    print(pd.DataFrame(rows).T.to_string(float_format="{:.1%}".format))


def speed(options):
    """200 programmes of 5 to 200 events, each with a word to map, among 30,000 events."""
    exons, rng = real_exons(options), np.random.default_rng(options.first_seed)
    own = sampled(exons, 30_000, options)[0]
    own = own.assign(host=own.index, presence=5)
    study = Study(Nodes(pd.DataFrame({"level": rng.random(len(own))}), own), ())
    sizes = np.geomspace(5, 200, 200).astype(int)
    sets = [(rng.choice(own.index[own["has_word"]], size, False), []) for size in sizes]
    results = programme_results(study, SPLICING, sets)
    began = time.process_time()
    sequences = read_event_sequences(options.genome, own, SETTINGS["intron_flank"])
    tables = event_tables(LaidReferences(sequences=sequences), study.nodes, results, SETTINGS)
    mapped = tables["word_maps"]["family"].nunique()
    print(f"{len(own):,} events, {mapped} programmes mapped: {time.process_time() - began:.1f} s")


def traded(targets, exons, rng):
    """Knockdowns trade events of one type. Each keeps its size, and each event its frequency."""
    pairs, types = targets.pairs.copy(), exons["type"].to_numpy()[targets.pairs[:, 0]]
    for kind in np.unique(types):
        pairs[types == kind, 1] = rng.permutation(pairs[types == kind, 1])
    return replace(targets, pairs=pairs)


def known(options):
    config = load_config(options.study)
    with chdir(options.study):
        study = load_study(DEFAULT_PATHS.study, None)
        plan = make_plan(config["references"], config["enrichment"], has_exons=True)
        laid = lay_references([plan.analyses["splicing_targets"]], study.nodes)
        results = read_results(DEFAULT_PATHS.home(SPLICING))
        genes = find_candidates(config["references"], study.nodes.genes)
    runs = [("real", study, laid)]
    for seed in range(options.first_seed, options.first_seed + 5):
        shuffled = traded(laid.targets, study.nodes.exons, np.random.default_rng(seed))
        runs += [("mispaired", mispaired(study, seed), laid)]
        runs += [("traded targets", study, replace(laid, targets=shuffled))]
    print(f"{len(results.families)} programmes. Those with:")
    for label, own, references in sorted(runs, key=lambda run: run[0] != "real"):
        table, tables = regulators(own, results, references, genes, config["enrichment"])
        called = table[table["q_value"] <= SIGNIFICANT]
        backed = called[called["support"].str.contains("targets")]
        enriched = tables["splicing_targets"].query("q_value <= @SIGNIFICANT")
        counts = (part["family"].nunique() for part in (enriched, called, backed))
        print("{}: a knockdown {}, a candidate {}, one with targets {}".format(label, *counts))
        if label == "real":
            shown = ["family", "rank", "symbol", "correlation", "q_value", "targets_p_value"]
            print(backed[shown].to_string(index=False))


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (planted, random_sets, speed, known)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("study", nargs="?", type=Path)
    parser.add_argument("--genome")
    parser.add_argument("--annotation")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--sets", type=int, default=200)
    arguments = parser.parse_args()
    measures[arguments.measure](arguments)
