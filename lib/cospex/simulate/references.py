"""A simulated genome and simulated databases for the built-in example.

Every module but the last gets a GO term, a complex, a transcription factor with targets and a
motif, a splicing factor with a motif, and a protein that joins the two factors. The planted
regulator gets a motif and the targets of its knockdown.
"""

import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from cospex.runtime.files import split_list, write_result
from cospex.simulate.regulation import CANDIDATES

EXAMPLE_REFERENCES = {
    role: f"results/example/references/{name}"
    for role, name in {
        "gene_ids": "gene_ids.tsv",
        "ontology": "go.obo",
        "annotations": "go.gaf",
        "corum": "complexes.tsv",
        "tf_targets": "targets.gmt",
        "genome": "genome.fa",
        "tf_motifs": "motifs.jaspar",
        "splicing_motifs": "ATtRACT.zip",
        "splicing_targets": "knockdowns.tsv",
        "interactions": "interactions.tsv",
        "regulators": "regulators.tsv",
        "planted": "planted.tsv",
    }.items()
}
_DECOYS = 30
_PLANTED_SHARE = 0.85
_REGULATOR_WORD = "TGCATG"
_OTHER_TARGETS = 30
_COMPLEMENT = str.maketrans("ACGT", "TGCA")

# Its host, start and end.
_Exon = tuple[str, int, int]


@dataclass(frozen=True)
class _Theme:
    """What one number has in each database. A decoy's members are random, and `module` is ""."""

    number: int
    module: str
    genes: list[str]
    exons: list[_Exon]
    dna_word: str
    rna_word: str

    @property
    def names(self) -> dict[str, str]:
        return {
            "go": f"GO:99{self.number:05}",
            "corum": str(self.number),
            "tf_targets": f"SIMTF{self.number}",
            "tf_motifs": f"SIM{self.number:04}.1",
            "splicing_motifs": f"SIMSF{self.number}_{self.number}",
            "interactions": f"SIMTF{self.number}--SIMSF{self.number}",
            "mediator": f"SIMLINK{self.number}",
        }


def write_references(
    annotation: pd.DataFrame,
    truth: pd.DataFrame,
    regulation: pd.DataFrame,
    paths: Mapping[str, str | Path],
    seed: int,
) -> None:
    """Write a file for each role of `EXAMPLE_REFERENCES`. `planted` lists each module's terms."""
    rng = np.random.default_rng(seed)
    genes = annotation.groupby("gene").agg(
        chrom=("chrom", "first"),
        start=("start", "min"),
        end=("end", "max"),
        strand=("strand", "first"),
        symbol=("symbol", "first"),
    )
    genes["accession"] = [f"SIMP{number:05}" for number in range(len(genes))]
    themes = _themes(genes, truth, rng)
    regulator, exons, rising = regulation.loc[0, ["regulator", "exons", "rising"]]
    promoted = {_exon_place(exon): exon in split_list(rising) for exon in split_list(exons)}
    binders = [(f"SIMSF{theme.number}", theme.rna_word) for theme in themes]
    binders.append((genes.loc[regulator, "symbol"], _REGULATOR_WORD))

    def members(theme: _Theme, others: int) -> pd.DataFrame:
        chosen = {*_most(theme.genes, rng), *rng.choice(genes.index, others, replace=False)}
        return genes.loc[sorted(chosen)]

    texts = {
        "gene_ids": genes.reset_index().to_csv(
            sep="\t",
            columns=["symbol", "gene", "accession"],
            header=["symbol", "ensembl_gene_id", "uniprot_ids"],
            index=False,
        ),
        "ontology": "".join(_ontology(themes)),
        "annotations": "".join(_gaf([(theme, members(theme, 6)) for theme in themes])),
        "corum": "".join(_corum([(theme, members(theme, 2)) for theme in themes])),
        "tf_targets": "".join(
            _row(theme.names["tf_targets"], "", *members(theme, 20)["symbol"]) for theme in themes
        ),
        "genome": "".join(_genome(annotation, genes, themes, promoted, rng)),
        "tf_motifs": "".join(_jaspar(themes)),
        "interactions": "".join(_row(*edge) for edge in _edges(themes, genes["symbol"], rng)),
        "regulators": "".join(map(_row, ["symbol", *genes["symbol"].iloc[CANDIDATES]])),
        "splicing_targets": "".join(_knockdowns(annotation, genes, regulator, promoted, rng)),
    }
    for role, text in texts.items():
        Path(paths[role]).write_text(text, encoding="utf-8")
    with zipfile.ZipFile(paths["splicing_motifs"], "w") as archive:
        archive.writestr(zipfile.ZipInfo("ATtRACT_db.txt"), "".join(_attract(binders)))
    planted = [{"module": theme.module, **theme.names} for theme in themes if theme.module]
    write_result(pd.DataFrame(planted), paths["planted"])


def _themes(genes: pd.DataFrame, truth: pd.DataFrame, rng: np.random.Generator) -> list[_Theme]:
    modules = truth[["module", "genes", "exons"]].to_numpy().tolist()[:-1]
    decoys = [["", ",".join(rng.choice(genes.index, 8, replace=False)), ""] for _ in range(_DECOYS)]
    return [
        _Theme(
            number,
            module,
            split_list(gene_cell),
            [_exon_place(exon) for exon in split_list(exon_cell)],
            _bases(10, rng),
            _bases(7, rng),
        )
        for number, (module, gene_cell, exon_cell) in enumerate(modules + decoys, 1)
    ]


def _exon_place(exon: str) -> _Exon:
    host, _, span = exon.rsplit(":", 2)
    start, end = span.split("-")
    return host, int(start), int(end)


def _bases(length: int, rng: np.random.Generator) -> str:
    return rng.choice(np.frombuffer(b"ACGT", np.uint8), length).tobytes().decode()


def _most(items: Sequence, rng: np.random.Generator) -> list:
    kept = rng.permutation(len(items))[: round(_PLANTED_SHARE * len(items))]
    return [items[place] for place in kept]


def _row(*cells: object) -> str:
    return "\t".join(map(str, cells)) + "\n"


def _ontology(themes: list[_Theme]) -> Iterator[str]:
    yield "format-version: 1.2\n\n[Term]\nid: GO:9900000\nname: simulated process\n"
    for theme in themes:
        yield f"\n[Term]\nid: {theme.names['go']}\nname: simulated process {theme.number}\n"
        yield "is_a: GO:9900000\n"


def _gaf(sets: list[tuple[_Theme, pd.DataFrame]]) -> Iterator[str]:
    yield "!gaf-version: 2.2\n"
    for theme, genes in sets:
        for gene in genes.itertuples():
            claim = "SIM", gene.accession, gene.symbol, "involved_in", theme.names["go"]
            yield _row(*claim, "SIM:1", "IEA", "", "P", "", "", "protein", "taxon:9606", *[""] * 4)


def _corum(sets: list[tuple[_Theme, pd.DataFrame]]) -> Iterator[str]:
    yield _row(
        "complex_id", "complex_name", "organism", "subunits_gene_name", "subunits_uniprot_id"
    )
    for theme, genes in sets:
        subunits = ";".join(genes["symbol"]), ";".join(genes["accession"])
        yield _row(theme.names["corum"], f"simulated complex {theme.number}", "Human", *subunits)


def _jaspar(themes: list[_Theme]) -> Iterator[str]:
    for theme in themes:
        yield _row(f">{theme.names['tf_motifs']}", theme.names["tf_targets"])
        for base in "ACGT":
            counts = " ".join("17" if base == wanted else " 1" for wanted in theme.dna_word)
            yield f"{base} [ {counts} ]\n"


def _attract(binders: list[tuple[str, str]]) -> Iterator[str]:
    yield _row("Gene_name", "Mutated", "Organism", "Motif", "Database", "Matrix_id")
    for number, (factor, word) in enumerate(binders, 1):
        yield _row(factor, "no", "Homo_sapiens", word.replace("T", "U"), "S", number)


def _knockdowns(
    annotation: pd.DataFrame,
    genes: pd.DataFrame,
    regulator: str,
    promoted: dict[_Exon, bool],
    rng: np.random.Generator,
) -> Iterator[str]:
    """Each candidate's changes random exons, and the regulator's also most of its own."""
    yield _row("factor", "chrom", "start", "end", "sign")
    exons = annotation[["gene", "start", "end"]].drop_duplicates().to_numpy()
    for gene, factor in genes["symbol"].iloc[CANDIDATES].items():
        falling = {tuple(exon): rng.random() < 0.5 for exon in rng.choice(exons, _OTHER_TARGETS)}
        if gene == regulator:
            falling |= dict(_most(list(promoted.items()), rng))
        for (host, start, end), falls in falling.items():
            yield _row(factor, genes.loc[host, "chrom"], start, end, -1 if falls else 1)


def _edges(
    themes: list[_Theme], symbols: Iterable[str], rng: np.random.Generator
) -> Iterator[Sequence[str]]:
    """Random edges, a hub that touches every factor, and each module's mediator."""
    factors = [f"SIM{kind}{theme.number}" for theme in themes for kind in ("TF", "SF")]
    others = list(symbols)
    yield from rng.choice(others, (6 * len(others), 2))
    for factor in factors:
        yield from ((factor, partner) for partner in ("SIMHUB", *rng.choice(others, 2)))
    for theme in themes:
        if theme.module:
            for kind in ("TF", "SF"):
                yield f"SIM{kind}{theme.number}", theme.names["mediator"]


def _genome(
    annotation: pd.DataFrame,
    genes: pd.DataFrame,
    themes: list[_Theme],
    promoted: dict[_Exon, bool],
    rng: np.random.Generator,
) -> Iterator[str]:
    chromosomes = {
        chrom: bytearray(_bases(end + 1500, rng), "ascii")
        for chrom, end in genes.groupby("chrom")["end"].max().items()
    }

    def plant(word: str, chrom: str, strand: str, anchor: int, offset: int) -> None:
        """Begin `word` at `offset` bases downstream of `anchor`, on that strand."""
        start = anchor + offset if strand == "+" else anchor - offset - len(word) + 1
        word = word if strand == "+" else word.translate(_COMPLEMENT)[::-1]
        chromosomes[chrom][start - 1 : start - 1 + len(word)] = word.encode()

    for chrom, start, end, strand in annotation[["chrom", "start", "end", "strand"]].to_numpy():
        first, last = (start, end) if strand == "+" else (end, start)
        plant("AG", chrom, strand, first, -2)
        plant("GT", chrom, strand, last, 1)
    for theme in (theme for theme in themes if theme.module):
        for gene in genes.loc[_most(theme.genes, rng)].itertuples():
            tss = gene.start if gene.strand == "+" else gene.end
            plant(theme.dna_word, gene.chrom, gene.strand, tss, -int(rng.integers(30, 400)))
        for host, start, end in _most(theme.exons, rng):
            chrom, strand = genes.loc[host, ["chrom", "strand"]]
            last = end if strand == "+" else start
            plant(theme.rna_word, chrom, strand, last, int(rng.integers(10, 90)))
    for (host, start, end), rises in _most(list(promoted.items()), rng):
        chrom, strand = genes.loc[host, ["chrom", "strand"]]
        border, way = end if rises == (strand == "+") else start, 1 if rises else -1
        plant(_REGULATOR_WORD, chrom, strand, border, way * int(rng.integers(20, 50)))
    for chrom, bases in chromosomes.items():
        yield f">chr{chrom} simulated\n"
        yield from (f"{bases[at : at + 80].decode()}\n" for at in range(0, len(bases), 80))
