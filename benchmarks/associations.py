"""The figures of docs/method/associations.md.

    python benchmarks/associations.py simulated
    python benchmarks/associations.py controls STUDY [--regulators FILE]
    python benchmarks/associations.py known STUDY --regulators FILE --targets FILE...
    python benchmarks/associations.py subjects STUDY --seeds 5
    python benchmarks/associations.py traits STUDY --traits 500
    python benchmarks/associations.py speed

STUDY is a finished run. The first column of each --targets file has the symbols of known targets
of ESRP1, which only judge.
"""

import argparse
import resource
import time
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

from cospex.associations.candidates import find_candidates
from cospex.associations.numbered_cores import find_cores
from cospex.associations.programme_links import find_links
from cospex.associations.regulators import find_regulators
from cospex.associations.sample_scores import sample_scores, sample_table
from cospex.associations.sample_traits import match_traits
from cospex.associations.traits import compact_trait_table, relate_traits
from cospex.config import complete, load_config
from cospex.kinds import EXPRESSION, KINDS, SPLICING
from cospex.mining.pipeline import mine
from cospex.mining.results import SIGNIFICANT, read_results
from cospex.networks.build import build_networks
from cospex.paths import DEFAULT_PATHS
from cospex.profiles.study import Study, load_study
from cospex.query.targets import find_targets
from cospex.readers.references.gene_list import read_gene_list
from cospex.readers.samples_sheet import as_sheet
from cospex.runtime.files import write_result
from cospex.simulate.controls import mispaired, repeated, scrambled
from cospex.simulate.modules import Design, simulate
from cospex.simulate.regulation import Regulation, programme_results, regulated

DESIGN = Design(1000, 1500, 10, (12, 25, 60), modules=10, decoys=5, recurrences=(3, 5))
PLANTED_TRAITS = ("size", "response", "survival")


def rates(table):
    return {
        "tests": len(table),
        "p <= 0.05": (table["p_value"] <= 0.05).mean(),
        "p <= 0.001": (table["p_value"] <= 0.001).mean(),
        "calls": (table["q_value"] <= SIGNIFICANT).sum(),
        "runs with a call": float((table["q_value"] <= SIGNIFICANT).any()),
    }


def show(rows):
    """The mean of each measure over the runs."""
    table = pd.DataFrame(rows).groupby(["table", "study"], sort=False)
    print(table.mean().assign(runs=table.size()).to_string(float_format="{:.4g}".format))


def permuted(samples, rng):
    """Within each dataset. A time stays with its event."""
    order = np.lexsort((rng.random(len(samples)), samples["dataset"]))
    traits = samples.filter(like="trait_").iloc[order].reset_index(drop=True)
    return samples[["dataset", "sample"]].join(traits)


def trait_rates(study, results, samples, label):
    table = relate_traits(study, results, samples)
    for name, rows in table.groupby(np.where(table["dataset"] == "", "pooled", "by dataset")):
        yield {"table": f"traits, {name}", "study": label, **rates(rows)}


def holding(results, ids):
    """The programme with most of these members."""
    members = results.members
    return members["family"][members["id"].isin(ids)].mode().get(0)


def is_first(table, **wanted):
    best = table.head(1)
    named = all((best[column] == value).any() for column, value in wanted.items())
    return bool(named and (best["q_value"] <= SIGNIFICANT).any())


def simulated(options):
    config, firsts, rows = complete({"datasets": "", "significance": {"shuffles": 0}}), [], []
    for seed in range(1, options.seeds + 1):
        planted, rng = (
            regulated(simulate(DESIGN, seed), Regulation(), seed),
            np.random.default_rng(seed),
        )
        study, genes = planted.study, planted.study.nodes.genes["id"]
        networks = build_networks(study, config["network"])
        results = {k: mine(study, config, k, networks=networks) for k in (SPLICING, EXPRESSION)}
        exons = study.nodes.exons["id"][planted.exons]
        own, linked = (
            holding(results[SPLICING], exons),
            holding(results[EXPRESSION], genes[planted.genes]),
        )
        regulators, traits = (
            find_regulators(study, results),
            relate_traits(study, results, planted.samples),
        )
        pooled = traits[traits["dataset"] == ""]
        targets = find_targets(study, genes[planted.regulator]).targets
        firsts.append(
            {
                "regulator": is_first(
                    regulators[regulators["family"] == own], gene=genes[planted.regulator]
                ),
                "link": is_first(find_links(study, results), splicing=own, expression=linked),
                **{
                    f"trait {name}": is_first(pooled[pooled["trait"] == name], family=own)
                    for name in PLANTED_TRAITS
                },
                "targets among the first 15": targets["id"][:15].isin(exons).mean(),
                "targets called": targets["id"][targets["q_value"] <= SIGNIFICANT].isin(exons).sum()
                / len(exons),
            }
        )
        unrelated = rng.choice(
            np.setdiff1d(genes.index, [planted.regulator, *planted.genes]), 200, False
        )
        tables = {
            "regulators": find_regulators(study, results, unrelated),
            "targets": find_targets(study, genes[unrelated[0]]).targets,
        }
        rows += [{"table": n, "study": "unrelated genes", **rates(t)} for n, t in tables.items()]
        rows += trait_rates(study, results, permuted(planted.samples, rng), "permuted")
    print(pd.DataFrame(firsts).mean().to_string())
    show(rows)


def open_run(options):
    listed = {"regulators": str(options.regulators.resolve())} if options.regulators else {}
    references = load_config(options.study)["references"] | listed
    with chdir(options.study):
        study = load_study(DEFAULT_PATHS.study, None)
        results = {kind: read_results(DEFAULT_PATHS.home(kind)) for kind in KINDS.values()}
        return study, results, find_candidates(references, study.nodes.genes).rows


def genes_scrambled(study, seed):
    """The events keep their names, so that the programmes stay."""
    pairs = zip(study.datasets, scrambled(study, seed).datasets, strict=True)
    datasets = (replace(own, genes=new.genes, expression=new.expression) for own, new in pairs)
    return Study(study.nodes, tuple(datasets))


def awkward_traits(study, rng):
    """Unrelated to the samples: a skewed number with gaps, a rare level, four levels, survival."""
    samples = sample_table(study)
    size = len(samples)
    return samples.assign(
        trait_skewed=np.where(rng.random(size) < 0.2, np.nan, rng.lognormal(0, 1.5, size)),
        trait_rare=np.where(rng.random(size) < 0.1, "yes", "no"),
        trait_stage=rng.choice(["I", "II", "III", "IV"], size),
        trait_os_time=rng.exponential(30, size).round(),
        trait_os_event=(rng.random(size) < 0.3).astype(int),
    )


def controls(options):
    (real, results, candidates), rows = open_run(options), []
    genes = real.nodes.genes["id"].to_numpy()[candidates]
    runs = [("real", lambda study, _: study, 1)] + [
        (label, control, seed)
        for label, control in (("mispaired", mispaired), ("scrambled", genes_scrambled))
        for seed in range(1, options.seeds + 1)
    ]
    for label, control, seed in runs:
        study, rng = control(real, seed), np.random.default_rng(seed)
        tables = [
            ("regulators", find_regulators(study, results, candidates)),
            ("links", find_links(study, results)),
            *(("targets", find_targets(study, gene).targets) for gene in rng.choice(genes, 5)),
        ]
        rows += [{"table": name, "study": label, **rates(table)} for name, table in tables]
    for seed in range(1, 2 * options.seeds + 1):
        rows += trait_rates(
            real, results, awkward_traits(real, np.random.default_rng(seed)), "random"
        )
    show(sorted(rows, key=lambda row: row["table"]))


def many_traits(study, rng, count):
    """So many columns or pairs of `awkward_traits`, without the samples' names."""
    sheets = (awkward_traits(study, rng).filter(like="trait_") for _ in range(count // 4))
    numbered = (
        s.set_axis(s.columns.str.replace("trait_", f"trait_{n}"), axis=1)
        for n, s in enumerate(sheets)
    )
    return pd.concat(numbered, axis=1)


def subjects(options):
    """Null traits, where each of the study's samples has become a subject with 1 to 3."""
    (real, results, _), rows = open_run(options), []
    for seed in range(options.first_seed, options.first_seed + options.seeds):
        study, rng = repeated(real, seed, (1, 2, 3)), np.random.default_rng(seed)
        names = sample_table(study)
        owners = pd.factorize(np.concatenate([dataset.subjects for dataset in study.datasets]))[0]
        null = names.join(many_traits(real, rng, 20).iloc[owners].reset_index(drop=True))
        varying = names.assign(**{f"trait_{n}": rng.normal(size=len(names)) for n in range(10)})
        age = np.where(
            rng.random(owners.max() + 1) < 0.1, np.nan, rng.normal(size=owners.max() + 1)
        )
        unnamed = Study(study.nodes, tuple(d.changed(subjects=()) for d in study.datasets))
        for label, own, sheet in (
            ("of subjects", study, null),
            ("of subjects, adjusted", study, null.assign(adjust_age=age[owners])),
            ("of samples", study, varying),
            ("subjects not named", unnamed, null),
        ):
            table = relate_traits(own, results, sheet)
            for (test, pooled), part in table.groupby(["test", table["dataset"] == ""]):
                name = f"{test}, {'pooled' if pooled else 'by dataset'}"
                rows.append({"table": name, "study": label, **rates(part)})
            rows.append({"table": "all", "study": label, **rates(table)})
    show(sorted(rows, key=lambda row: row["study"]))


def traits(options):
    """The time and peak memory of so many null traits, a quarter of each awkward kind."""
    (study, results, _), rng = open_run(options), np.random.default_rng(1)
    sheet = sample_table(study).join(many_traits(study, rng, options.traits))
    start = time.process_time()
    samples = match_traits(study, as_sheet(sheet))
    table = compact_trait_table(study, results, samples)
    with TemporaryDirectory() as folder:
        write_result(table, Path(folder, "traits.tsv"))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    print(f"{len(table):,} rows: {time.process_time() - start:.1f} s, {peak / 1e6:.0f} MB")


def known(options):
    study, results, candidates = open_run(options)
    targets = {name for path in options.targets for name in read_gene_list(path)}
    hosts = study.nodes.genes["symbol"].iloc[np.unique(study.nodes.hosts)].isin(targets)
    regulators, programmes = find_regulators(study, results, candidates), results[SPLICING]
    significant = programmes.families["family"][programmes.families["q_value"] <= SIGNIFICANT]
    for name in significant:
        own = programmes.members["symbol"][programmes.members["family"] == name].isin(targets)
        chance = hypergeom.sf(own.sum() - 1, len(hosts), hosts.sum(), len(own))
        if chance <= SIGNIFICANT / len(significant):
            best = regulators[regulators["family"] == name].head(3).itertuples()
            print(
                f"{name}: {own.sum()} known of {len(own)}, p = {chance:.1g}:",
                *(f"{r.symbol} (r = {r.correlation:.2f}, q = {r.q_value:.1g})" for r in best),
            )
    events = find_targets(study, "ESRP1").targets
    first = events.drop_duplicates("host")["symbol"][:40].isin(targets)
    print(f"ESRP1: {first.sum()} known among the first 40 hosts, and {hosts.mean():.1%} of all")
    print(f"ESRP1: {(events['q_value'] <= SIGNIFICANT).sum()} events called")


def speed(options):
    """500 programmes of 30 members, each active in 25 of 100 datasets."""
    design = Design(15000, 30000, datasets=100, samples=(10, 25, 80), modules=0, decoys=0)
    study, rng = simulate(design, 1).study, np.random.default_rng(1)
    results = {
        kind: programme_results(
            study,
            kind,
            [(rng.choice(15000, 30, False), rng.choice(100, 25, False)) for _ in range(250)],
        )
        for kind in (SPLICING, EXPRESSION)
    }
    samples = awkward_traits(study, rng)
    samples = samples.assign(**{f"trait_{n}": rng.normal(size=len(samples)) for n in range(6)})
    steps = {
        "sample scores": lambda: [
            sample_scores(study, find_cores(study, found), kind.layer)
            for kind, found in results.items()
        ],
        "regulators, 500 candidates": lambda: find_regulators(study, results, np.arange(500)),
        "regulators, all genes": lambda: find_regulators(study, results),
        "links": lambda: find_links(study, results),
        "10 traits": lambda: relate_traits(study, results, samples),
        "targets": lambda: find_targets(study, "G00001"),
    }
    for name, step in steps.items():
        start = time.process_time()
        step()
        print(f"{name}: {time.process_time() - start:.1f} s")


if __name__ == "__main__":
    measures = {m.__name__: m for m in (simulated, controls, subjects, traits, known, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("study", nargs="?", type=Path)
    parser.add_argument("--regulators", type=Path)
    parser.add_argument("--targets", nargs="+", default=[])
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--traits", type=int, default=500)
    arguments = parser.parse_args()
    measures[arguments.measure](arguments)
