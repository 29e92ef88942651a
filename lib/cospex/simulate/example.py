"""The built-in example: a simulated study, written as a GTF and transcript tables."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.profiles.study import Dataset
from cospex.runtime.files import atomic, write_result
from cospex.simulate.modules import Design, Simulation, exon_signs, simulate
from cospex.simulate.regulation import Regulated, Regulation, regulated

EXAMPLE = Design(
    genes=400,
    exons=520,
    datasets=6,
    samples=(12, 18, 30),
    modules=6,
    sizes=(8, 16),
    recurrences=(3, 4),
    correlations=(0.85, 0.75),
    decoys=4,
)
EXAMPLE_REGULATION = Regulation(coherence=0.7, regulator=0.85, link=0.7, following=0.35)
ANNOTATION_FILE = "results/example/genes.gtf"
TRUTH_FILE = "results/example/truth.tsv"
TABLE_FILES = [
    *(f"results/example/simulated_{k:03d}.tsv" for k in range(EXAMPLE.datasets)),
    "results/example/samples.tsv",
    "results/example/regulation.tsv",
]
_INTRON, _BETWEEN_GENES, _CHROMOSOMES = 300, 1500, 3


@dataclass(frozen=True)
class GeneModel:
    """`spans` alternate between constitutive and cassette exons, whose numbers are `cassettes`."""

    number: int
    chrom: str
    strand: str
    spans: list[tuple[int, int]]
    cassettes: NDArray[np.int64]

    @property
    def id(self) -> str:
        return f"SIMG{self.number:05d}"

    @property
    def exon_ids(self) -> list[str]:
        return [f"{self.id}:{self.chrom}:{start}-{end}" for start, end in self.spans[1::2]]

    def isoforms(self) -> Iterator[tuple[str, NDArray[np.bool_]]]:
        """A transcript for each choice of cassettes."""
        for number, choice in enumerate(product((False, True), repeat=len(self.cassettes))):
            yield f"SIMT{self.number:05d}_{number}", np.array(choice)


def gene_models(hosts: NDArray, rng: np.random.Generator) -> list[GeneModel]:
    models, ends = [], [0] * _CHROMOSOMES
    for gene in range(hosts.max() + 1):
        cassettes, chrom = np.flatnonzero(hosts == gene), gene % _CHROMOSOMES
        start, spans = ends[chrom] + _BETWEEN_GENES, []
        for length in rng.integers(90, 151, 2 * len(cassettes) + 1).tolist():
            spans.append((start, start + length - 1))
            start += length + _INTRON
        ends[chrom] = spans[-1][1]
        models.append(GeneModel(gene, str(chrom + 1), "+-"[rng.integers(2)], spans, cassettes))
    return models


def gtf_lines(models: list[GeneModel]) -> Iterator[str]:
    for gene in models:
        for transcript, choice in gene.isoforms():
            names = f'gene_id "{gene.id}"; transcript_id "{transcript}"; '
            names += f'gene_name "SIM{gene.number}";'
            for place, (start, end) in enumerate(gene.spans):
                if place % 2 == 0 or choice[place // 2]:
                    cells = gene.chrom, "simulated", "exon", start, end, ".", gene.strand, "."
                    yield "\t".join(map(str, (*cells, names))) + "\n"


def transcript_table(dataset: Dataset, models: list[GeneModel]) -> pd.DataFrame:
    """TPM. A transcript table has no gaps, so a missing level is the exon's mean."""
    genes = 2**dataset.expression
    genes *= 1e6 / genes.sum(axis=0)
    means = np.nanmean(dataset.inclusion, axis=1, keepdims=True)
    levels = np.where(np.isnan(dataset.inclusion), means, dataset.inclusion)
    rows = {
        transcript: genes[gene.number]
        * np.where(choice[:, None], levels[gene.cassettes], 1 - levels[gene.cassettes]).prod(0)
        for gene in models
        for transcript, choice in gene.isoforms()
    }
    table = pd.DataFrame(list(rows.values()), list(rows), list(dataset.samples))
    return table.reset_index(names="transcript")


def truth_table(simulation: Simulation, models: list[GeneModel]) -> pd.DataFrame:
    """The coupled modules, in the ids that the results use."""
    exon_ids = np.array([exon for gene in models for exon in gene.exon_ids])
    rows = [
        (
            f"M{number}",
            ",".join(models[gene].id for gene in module.genes),
            ",".join(exon_ids[module.exons]),
            ",".join(simulation.study.names[k] for k in module.gene_datasets),
        )
        for number, module in enumerate(simulation.coupled, 1)
    ]
    return pd.DataFrame(rows, columns=["module", "genes", "exons", "datasets"])


def regulation_table(planted: Regulated, models: list[GeneModel]) -> pd.DataFrame:
    """The regulator, its programme's exons, the linked genes and the exons that rise, likewise."""
    exon_ids = np.array([exon for gene in models for exon in gene.exon_ids])
    row = {
        "regulator": models[planted.regulator].id,
        "exons": ",".join(exon_ids[planted.exons]),
        "genes": ",".join(models[gene].id for gene in planted.genes),
        "rising": ",".join(exon_ids[planted.exons][exon_signs(planted.exons)[:, 0] > 0]),
    }
    return pd.DataFrame([row])


def write_simulation(
    design: Design, seed: int, folder: str | Path, regulation: Regulation | None = None
) -> None:
    """Write `genes.gtf`, `truth.tsv` and a transcript table under each dataset's name. With a
    `regulation`, also `regulation.tsv` and the samples sheet `samples.tsv`."""
    simulation = simulate(design, seed)
    models = gene_models(simulation.study.nodes.hosts, np.random.default_rng([seed, 1]))
    if regulation:
        planted = regulated(simulation, regulation, seed)
        simulation = replace(simulation, study=planted.study)
        write_result(planted.samples, Path(folder) / "samples.tsv")
        write_result(regulation_table(planted, models), Path(folder) / "regulation.tsv")
    with atomic(Path(folder) / "genes.gtf") as scratch:
        scratch.write_text("".join(gtf_lines(models)), encoding="utf-8")
    for dataset in simulation.study.datasets:
        write_result(transcript_table(dataset, models), Path(folder) / f"{dataset.name}.tsv")
    write_result(truth_table(simulation, models), Path(folder) / "truth.tsv")
