"""Read stretches of a genome in FASTA or 2bit."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from Bio import SeqIO
from Bio.Seq import Seq, reverse_complement
from Bio.SeqIO.FastaIO import SimpleFastaParser

from cospex.errors import InputError
from cospex.readers.chromosomes import bare_name
from cospex.readers.references.source import first_bytes, first_line, unzipped
from cospex.readers.table import open_text

_TWO_BIT = (b"\x43\x27\x41\x1a", b"\x1a\x41\x27\x43")


def chromosome_key(name: str) -> str:
    """One spelling for the names of UCSC, Ensembl and RefSeq."""
    return bare_name(name.upper())


def chromosome_keys(names: pd.Series) -> pd.Series:
    return names.map({name: chromosome_key(name) for name in names.unique()})


def read_sequences(path: str | Path, regions: pd.DataFrame, enough: int | None = None) -> list[str]:
    """The upper-case sense strand of each region (chrom, start, end, strand; 1-based, inclusive).

    What lies beyond a chromosome's ends is N, and a region on an absent chromosome is "".
    Once `enough` regions are found, the remaining chromosomes count as absent.
    """
    sequences = [""] * len(regions)
    rows_on = regions.groupby(chromosome_keys(regions["chrom"]).to_numpy()).indices
    places = regions[["start", "end", "strand"]].to_numpy()
    names = []
    for name, chromosome in _chromosomes(path):
        names.append(name)
        for row in rows_on.get(chromosome_key(name), ()):
            start, end, strand = places[row]
            bases = "N" * (1 - start) + str(chromosome[max(start - 1, 0) : end]).upper()
            bases = bases.ljust(end - start + 1, "N")
            sequences[row] = reverse_complement(bases) if strand == "-" else bases
        if enough and len(sequences) - sequences.count("") >= enough:
            break
    if not any(sequences):
        raise InputError(
            f"{path} has none of the study's chromosomes: it has {', '.join(names[:5])}, and the "
            f"study {', '.join(regions['chrom'].unique()[:5])}. Give the annotation's own genome."
        )
    return sequences


def first_chromosome(path: str | Path) -> str:
    for name, _ in _chromosomes(path):
        return name
    raise InputError(f"{path} holds no sequence. Download it again.")


def _chromosomes(path: str | Path) -> Iterator[tuple[str, str | Seq]]:
    """FASTA is streamed, so that it may be compressed and needs no index beside it."""
    with unzipped(path) as plain:
        if first_bytes(plain).startswith(_TWO_BIT):
            with plain.open("rb") as packed:
                try:
                    for record in SeqIO.parse(packed, "twobit"):
                        yield record.id, record.seq
                except ValueError as error:
                    raise InputError(f"{plain} is damaged: {error}. Download it again.") from error
        elif first_line(plain).startswith(">"):
            with open_text(plain) as file:
                for title, bases in SimpleFastaParser(file):
                    yield "".join(title.split()[:1]), bases
        else:
            raise InputError(f"{plain} is neither FASTA nor 2bit. Give the genome in one of them.")
