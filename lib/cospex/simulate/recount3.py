"""A simulated mirror of recount3: gene sums and junction reads drawn from transcript abundances."""

from collections.abc import Mapping
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.io import mmwrite
from scipy.sparse import coo_array, csr_array
from xopen import xopen

from cospex.readers.annotation import read_annotation
from cospex.readers.recount3.layout import Mirror
from cospex.readers.table import open_text

_READ_LENGTH, _MAPPED_READS = 100, 20_000_000


class SimulatedMirror:
    """`junctions` has the annotation's introns: chromosome, start, end and strand."""

    def __init__(self, root: Path, annotation: str | Path, seed: int = 1) -> None:
        self._mirror, self._rng = Mirror("human", str(root)), np.random.default_rng(seed)
        self._runs = 0
        exons = read_annotation(annotation).sort_values(["transcript", "start"])
        self._transcripts = pd.Index(exons["transcript"].unique())
        self._hosts = exons.groupby("transcript")["gene"].first()[self._transcripts]
        before = exons.groupby("transcript")["end"].shift()
        introns = exons.assign(chromosome=exons["chrom"], start=before + 1, end=exons["start"] - 1)
        introns = introns.dropna(subset="start").astype({"start": int})
        keys = ["chromosome", "start", "end", "strand"]
        rows, places = pd.MultiIndex.from_frame(introns[keys]).factorize(sort=True)
        self.junctions = places.to_frame(index=False, name=keys)
        holders = rows, self._transcripts.get_indexer(introns["transcript"])
        self._holds = csr_array((np.ones(len(rows)), holders), (len(places), len(self._hosts)))
        sizes = (exons["end"] - exons["start"] + 1).groupby(exons["transcript"]).sum()
        self._lengths = sizes.groupby(self._hosts).max()
        with open_text(annotation) as given, self.open(self._mirror.annotation["exons"]) as file:
            file.write(given.read().encode())
        with self.open(self._mirror.annotation["lengths"]) as file:
            for gene, length in self._lengths.items():
                file.write(f'1\t.\tgene\t1\t1\t{length}\t+\t.\tgene_id "{gene}";\n'.encode())

    def open(self, place: str) -> IO[bytes]:
        path = Path(self._mirror.path(place))
        path.parent.mkdir(parents=True, exist_ok=True)
        return xopen(path, "wb", compresslevel=1, threads=0)

    def junction_shares(self, tpm: pd.DataFrame) -> NDArray[np.float64]:
        """Of each sample's junction reads. A transcript's junctions are equally likely."""
        rates = self._holds @ tpm.reindex(self._transcripts, fill_value=0).to_numpy()
        return rates / rates.sum(axis=0)

    def add_study(
        self,
        accession: str,
        tpm: pd.DataFrame,
        junction_reads: float,
        attributes: Mapping[str, str] | None = None,
    ) -> None:
        """An SRA study of the samples of `tpm`, with their `attributes` in recount3's syntax. The
        first sample has two runs, and two further runs are single-cell and shallow."""
        first, others = tpm.columns[0], tpm.columns[1:].tolist()
        runs = pd.DataFrame(
            {
                "sample_acc": [first, first, *others, f"{accession}_cell", f"{accession}_shallow"],
                "column": [0, 0, *range(1, tpm.shape[1]), 0, 0],
                "depth": [0.5, 0.5, *[1] * len(others), 1, 0.01],
                "pred.type": [*["rna-seq"] * (len(others) + 2), "scrna-seq", "rna-seq"],
            }
        )
        runs["sample_attributes"] = runs["sample_acc"].map(dict(attributes or {}))
        # recount3's files do not agree in the order of their runs.
        runs = self.add_runs(accession, runs).sample(frac=1, random_state=self._rng)
        shares = self.junction_shares(tpm)[:, runs["column"]]
        reads = self._rng.poisson(shares * junction_reads * runs["depth"].to_numpy())
        seen = reads.any(axis=1)
        self.write_table(accession, "RR", self.junctions[seen])
        self.write_table(accession, "ID", runs[["rail_id"]])
        with self.open(self._mirror.study(accession)["MM"]) as file:
            mmwrite(file, coo_array(reads[seen]), symmetry="general")
        self.add_gene_sums(accession, tpm, runs.sort_index(ascending=False))

    def add_runs(self, accession: str, runs: pd.DataFrame) -> pd.DataFrame:
        """Write the metadata, and give each run its rail_id and external_id."""
        numbers = np.arange(len(runs)) + self._runs + 1
        self._runs += len(runs)
        ids = pd.DataFrame({"rail_id": numbers, "external_id": [f"SRR9{n:06d}" for n in numbers]})
        measures = {
            "star.all_mapped_reads": (runs["depth"] * _MAPPED_READS).astype(int),
            "intron_sum_%": self._rng.uniform(5, 15, len(runs)).round(2),
        }
        self.write_table(accession, "runs", ids.join(runs[["sample_acc", "sample_attributes"]]))
        self.write_table(accession, "quality", ids.assign(**measures))
        self.write_table(accession, "predictions", ids.join(runs["pred.type"]))
        return ids.join(runs)

    def add_gene_sums(self, accession: str, tpm: pd.DataFrame, runs: pd.DataFrame) -> None:
        genes = tpm.reindex(self._transcripts, fill_value=0).groupby(self._hosts).sum()
        rates = genes.mul(self._lengths, axis=0)
        shares = (rates / rates.sum()).to_numpy()[:, runs["column"]]
        reads = self._rng.poisson(shares * _MAPPED_READS * runs["depth"].to_numpy())
        sums = pd.DataFrame(reads * _READ_LENGTH, genes.index, runs["external_id"])
        opening = "##annotation=G026\n##date.generated=simulated\n"
        self.write_table(accession, "genes", sums.reset_index(names="gene_id"), opening)

    def write_table(
        self, accession: str, role: str, table: pd.DataFrame, opening: str = ""
    ) -> None:
        with self.open(self._mirror.study(accession)[role]) as file:
            file.write((opening + table.to_csv(sep="\t", index=False)).encode())
