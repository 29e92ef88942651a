"""Studies from simulated junction reads, in recount3's layout.

python benchmarks/junctions.py mirror FOLDER ../shared/data   the compendium's 12 datasets
python benchmarks/junctions.py atlas FOLDER ../shared/data    from their accessions to the report
python benchmarks/junctions.py planted FOLDER                 against inclusion tables
python benchmarks/junctions.py large FOLDER ../shared/data    100 and 1,000 samples
python benchmarks/junctions.py scale FOLDER                   the time and memory of reading those
"""

import argparse
import gzip
import logging
import resource
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import yaml
from measure import run_python
from mirror_server import serving
from numpy.typing import NDArray
from pyarrow import csv
from xopen import xopen

import cospex
from cospex.config import complete, defaults
from cospex.events.catalogue import Catalogue, make_catalogue
from cospex.events.event_ids import event_ids
from cospex.paths import DEFAULT_PATHS, file_key
from cospex.profiles.inputs import require_inputs
from cospex.profiles.load import load_profile
from cospex.profiles.profile import Profile
from cospex.profiles.record import load_record, save_record
from cospex.readers.annotation import read_annotation
from cospex.readers.datasets_sheet import Entry
from cospex.readers.recount3.layout import Mirror
from cospex.readers.table import open_text
from cospex.simulate.example import EXAMPLE, write_simulation
from cospex.simulate.recount3 import SimulatedMirror

GTF = "compendium/ensembl107_protein_coding.exons.gtf.gz"
# About what 30 million reads of 100 bases give.
JUNCTION_READS = 1e7
JUNCTIONS, FURTHER_GENES, NOVEL_SHARE = 3_000_000, 43_857, 0.02
LARGE = {"SRP900100": 100, "SRP901000": 1000}

# Notes on the simulated runs that are left out, and on samples that are near-copies.
logging.disable(logging.WARNING)


def compendium(data: Path) -> dict[str, Path]:
    tables = sorted(data.glob("compendium/tpm/*.tsv.gz"))
    return {f"SRP9000{number:02d}": table for number, table in enumerate(tables, 1)}


def read_tpm(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", index_col=0)


def mirror(folder: Path, data: Path) -> None:
    simulated = SimulatedMirror(folder / "mirror", data / GTF)
    for accession, table in compendium(data).items():
        simulated.add_study(accession, read_tpm(table), JUNCTION_READS)


def atlas(folder: Path, data: Path) -> None:
    study, tables = folder / "atlas", compendium(data)
    if not study.exists():
        run_python(["-m", "cospex", "init", study, "--recount3", *tables], folder / "init.log")
    with serving(folder / "mirror") as served:
        config = yaml.safe_load((study / "config/config.yaml").read_text())
        config["recount3"] = {"root": served.address, "cache": str(folder.absolute() / "cache")}
        (study / "config/config.yaml").write_text(yaml.safe_dump(config))
        served.faults = {"MM.gz": ["cut", "html", "busy", "cut silently"]}
        print(run_python(["-m", "cospex", "run", study, "--cores", 2], folder / "run.log"))
    run = cospex.open_run(study)
    print(*(f"{len(getattr(run, kind))} {kind}" for kind in ("families", "splicing", "expression")))
    catalogue, pairs = load_record(Catalogue, study / DEFAULT_PATHS.catalogue), []
    for accession, table in tables.items():
        ours = load_record(Profile, study / DEFAULT_PATHS.profile.format(key=file_key(accession)))
        entry = Entry(accession, [str(table)], of_transcripts=True)
        theirs = load_profile(entry, defaults("profiles"), catalogue, None, True)
        both = pd.concat([_levels(ours), _levels(theirs)], axis=1, keys=["reads", "tpm"]).dropna()
        pairs.append(both.reset_index().assign(dataset=table.name.split(".")[0]))
    both = pd.concat(pairs)
    print(f"{len(both):,} levels, r = {both['reads'].corr(both['tpm']):.3f}")
    for key in ("dataset", "type"):
        print(both.groupby(key).apply(lambda own: own["reads"].corr(own["tpm"])).round(3))
    events = both.groupby(["dataset", "key"])[["reads", "tpm"]]
    centred = both[["reads", "tpm"]] - events.transform("mean")
    print(
        f"About each event's mean in its dataset, r = {centred['reads'].corr(centred['tpm']):.3f}"
    )


def _levels(profile: Profile) -> pd.Series:
    present = pd.MultiIndex.from_frame(profile.exons.query("reason == ''")[["key", "type"]])
    return pd.DataFrame(profile.inclusion, present, list(profile.samples)).stack()


def planted(folder: Path, seeds: Iterable[int] = (1, 2, 3)) -> None:
    """The tables hold the true levels, and the junctions 200 reads for an average one."""
    for seed in seeds:
        home = folder / f"planted{seed}"
        write_simulation(EXAMPLE, seed, home)
        simulated = SimulatedMirror(home / "mirror", home / "genes.gtf", seed)
        catalogue = make_catalogue(read_annotation(home / "genes.gtf"), "ratio", "")
        sheets = {"tables": "dataset\texpression\tinclusion\n", "reads": "dataset\trecount3\n"}
        for k, table in enumerate(sorted(home.glob("simulated_???.tsv"))):
            simulated.add_study(f"SRP{k:06d}", read_tpm(table), 200 * len(simulated.junctions))
            sheets["reads"] += f"d{k}\tSRP{k:06d}\n"
            sheets["tables"] += f"d{k}\t" + "\t".join(_true_tables(table, catalogue)) + "\n"
        found = {}
        for name, sheet in sheets.items():
            (home / "config").mkdir(exist_ok=True)
            (home / "config/datasets.tsv").write_text(sheet)
            config = {"datasets": "config/datasets.tsv", "annotation": "genes.gtf"}
            config["recount3"] = {"root": "mirror"}
            (home / "config/config.yaml").write_text(yaml.safe_dump(config))
            run = cospex.find(home, progress=False)
            found[name] = run.families.join(run.members.groupby("family")["id"].agg(set), "family")
        tables, reads = found.values()
        best = [max(len(a & b) / len(a | b) for b in reads["id"]) for a in tables["id"]]
        print(f"Seed {seed}: {len(reads)} families from junctions. Those from the tables:")
        print(tables[["family", "q_value", "stability"]].assign(jaccard=best).round(2))


def _true_tables(table: Path, catalogue: Catalogue) -> list[str]:
    tpm = read_tpm(table).loc[catalogue.transcripts["id"]].reset_index(drop=True)
    genes = tpm.groupby(catalogue.genes["id"].to_numpy()[catalogue.transcripts["gene"]]).sum()
    events, links = (
        catalogue.hosted_events.query("type == 'SE'"),
        catalogue.links.query("includes == 1"),
    )
    including = tpm.iloc[links["transcript"]].groupby(links["split"].to_numpy()).sum()
    levels = including.loc[events["split"]] / genes.loc[events["host"]].to_numpy()
    names = [f"{table.stem}.{layer}.tsv" for layer in ("genes", "levels")]
    for name, own in zip(names, (genes, levels.set_axis(event_ids(events))), strict=True):
        own.to_csv(table.with_name(name), sep="\t")
    return names


def large(folder: Path, data: Path) -> None:
    """Samples are drawn from the compendium's largest dataset, with genes of one exon up to
    GENCODE's number. Each has a read of 2% of the novel junctions."""
    rng, gtf = np.random.default_rng(1), folder / "large.gtf"
    tpm = max(map(read_tpm, compendium(data).values()), key=lambda table: table.shape[1])
    with open_text(data / GTF) as file:
        lines = list(file)
    extra = [f"SIM{number:05d}" for number in range(FURTHER_GENES)]
    for name in extra:
        lines.append(f'Y\t.\texon\t1\t999\t.\t+\t.\tgene_id "{name}"; transcript_id "{name}";\n')
    gtf.write_text("".join(lines))
    rare = rng.lognormal(-3, 2, (len(extra), 1)) * rng.lognormal(0, 0.5, (len(extra), tpm.shape[1]))
    tpm = pd.concat([tpm, pd.DataFrame(rare, extra, tpm.columns)])
    save_record(make_catalogue(read_annotation(gtf), "ratio", GTF), folder / "catalogue.npz")
    simulated = SimulatedMirror(folder / "large", gtf)
    known, means = simulated.junctions, simulated.junction_shares(tpm) * JUNCTION_READS
    novel = known.sample(JUNCTIONS - len(known), replace=True, random_state=rng)
    novel["end"] += rng.integers(1, 999, len(novel))
    for accession, count in LARGE.items():
        runs = pd.DataFrame({"sample_acc": [f"SRS{k}" for k in range(count)], "depth": 1})
        runs[["sample_attributes", "pred.type"]] = ""
        runs = simulated.add_runs(accession, runs.assign(column=runs.index % tpm.shape[1]))
        simulated.add_gene_sums(accession, tpm, runs)
        simulated.write_table(accession, "ID", runs[["rail_id"]])
        simulated.write_table(accession, "RR", pd.concat([known, novel]))
        matrix = folder / "large" / Mirror("human", "").study(accession)["MM"]
        _write_matrix(matrix, _entries(means, runs["column"].to_numpy(), rng), count)


def _entries(means: NDArray, columns: NDArray, rng: np.random.Generator) -> Iterator[list[NDArray]]:
    """Rows, columns and reads, in recount3's order."""
    for first in range(0, len(means), 10_000):
        reads = rng.poisson(means[first : first + 10_000][:, columns])
        row, column = reads.nonzero()
        yield [row + first, column, reads[row, column]]
    for first in range(len(means), JUNCTIONS, 100_000):
        cells = min(100_000, JUNCTIONS - first) * len(columns)
        chosen = rng.geometric(NOVEL_SHARE, int(cells * NOVEL_SHARE)).cumsum()
        row, column = np.divmod(chosen[chosen < cells], len(columns))
        yield [row + first, column, np.ones_like(row)]


def _write_matrix(path: Path, blocks: Iterable[list[NDArray]], n_runs: int) -> None:
    """The header has the number of entries, so it is packed last, as a gzip member of its own."""
    plain, count = csv.WriteOptions(include_header=False, delimiter=" "), 0
    with xopen(path, "wb", compresslevel=1, threads=0) as file:
        for row, column, reads in blocks:
            csv.write_csv(pa.table([row + 1, column + 1, reads], list("abc")), file, plain)
            count += len(row)
    header = f"%%MatrixMarket matrix coordinate integer general\n%\n{JUNCTIONS} {n_runs} {count}\n"
    path.write_bytes(gzip.compress(header.encode()) + path.read_bytes())
    print(f"{n_runs} runs, {count:,} entries, {path.stat().st_size / 1e6:.0f} MB")


def scale(folder: Path) -> None:
    """Each in a new process, from the files to the profile."""
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        seconds = list(pool.map(_read_large, [folder] * len(LARGE), LARGE))
    print(f"Ten times the samples take {seconds[1] / seconds[0]:.1f} times as long")


def _read_large(folder: Path, accession: str) -> float:
    (sheet := folder / "large.tsv").write_text(f"dataset\trecount3\nlarge\t{accession}\n")
    config = complete({"datasets": str(sheet), "recount3": {"root": str(folder / "large")}})
    catalogue, began = load_record(Catalogue, folder / "catalogue.npz"), time.process_time()
    (entry,) = require_inputs(config).entries
    profile = load_profile(entry, config["profiles"], catalogue, None, True)
    seconds, usage = time.process_time() - began, resource.getrusage(resource.RUSAGE_SELF)
    print(
        f"{len(profile.samples)} samples, {len(profile.expression):,} genes, "
        f"{len(profile.inclusion):,} events: {seconds:.1f} s of CPU, "
        f"{usage.ru_maxrss * 1024 / 1e9:.2f} GB",
        flush=True,
    )
    return seconds


if __name__ == "__main__":
    steps = {step.__name__: step for step in (mirror, atlas, planted, large, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=steps)
    parser.add_argument("folders", type=Path, nargs="+")
    given = parser.parse_args()
    given.folders[0].mkdir(parents=True, exist_ok=True)
    steps[given.step](*given.folders)
