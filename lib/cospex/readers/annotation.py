"""Read the exons of a GTF or GFF3 file, and what their transcripts code for.

gtfparse 3.0 takes no GFF3 or `track` line, names no line in its errors, and needs 2.5 times the
memory for a file of GENCODE's size. oxbow 0.8 drops damaged lines without a word.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from sys import intern
from urllib.parse import unquote

import pandas as pd

from cospex.errors import InputError
from cospex.readers.chromosomes import remoteness
from cospex.readers.ids import is_accession, named, original, unprefixed
from cospex.readers.table import open_text

COLUMNS = ("chrom", "start", "end", "strand", "gene", "transcript", "symbol")
# Of the exon's transcript, with what stands for unknown. The CDS includes its stop codon.
CODING_COLUMNS = {"cds_start": 0, "cds_end": 0, "biotype": ""}
_BIOTYPE_KEYS = ("transcript_biotype", "transcript_type", "biotype")
_GTF_ATTRIBUTE = re.compile(r'([^\s;"]+) +(?:"([^"]*)"|([^\s;]*))')
_GTF_IDS = re.compile(r'gene_id "[^"]*";[^\n]*? transcript_id "[^"]*";')
_GFF3_START = re.compile(r'\s*[^\s;="]+=')
_GFF3_KEYS = frozenset(
    ["ID", "Parent", "Name", "gene", "gene_id", "geneID", "gene_name", "transcript_id"]
).union(_BIOTYPE_KEYS)
_CODING = ("CDS", "stop_codon")
_UNUSED = frozenset(["five_prime_UTR", "three_prime_UTR", "start_codon"])

# By transcript and chromosome, the first and last coding base.
Spans = dict[tuple[str, str], tuple[int, int]]


def read_annotation(path: str | Path) -> pd.DataFrame:
    """A row for each exon of each transcript, with `COLUMNS` and `CODING_COLUMNS`. Places are
    1-based and inclusive.

    Where a transcript has several copies, one is kept: on a chromosome before a patch or an
    alternative contig, and on X before Y. A gene's first row is on such a sequence too.
    """
    first = next((cells for _, cells in feature_lines(path) if cells[2] == "exon"), None)
    if first is None:
        raise InputError(f"{path} has no `exon` lines. Give a GTF or GFF3 file with exons.")
    exons = _gff3_exons(path) if _GFF3_START.match(first[8]) else _gtf_exons(path)
    exons = _one_copy_each(exons[~exons["transcript"].str.endswith("_PAR_Y")])
    return exons.drop_duplicates(["transcript", "start", "end"]).reset_index(drop=True)


def _one_copy_each(exons: pd.DataFrame) -> pd.DataFrame:
    ranks = {name: remoteness(name) for name in exons["chrom"].unique()}
    exons = exons.sort_values("chrom", key=lambda names: names.map(ranks), kind="stable")
    copy = ["transcript", "chrom"]
    numbers = exons.groupby(copy, sort=False).ngroup().to_numpy()
    copies = exons.drop_duplicates(copy).reset_index(drop=True)
    names = copies["transcript"].map(original)
    away = copies["chrom"] != copies.groupby("gene")["chrom"].transform("first")
    ranked = pd.DataFrame(
        {
            "rank": copies["chrom"].map(ranks),
            "away": away,
            "numbered": names != copies["transcript"],
        }
    ).sort_values(["rank", "away", "numbered"], kind="stable")
    kept = ~names[ranked.index].duplicated().sort_index().to_numpy()
    return exons.assign(transcript=names.array[numbers])[kept[numbers]]


def feature_lines(path: str | Path) -> Iterator[tuple[int, list[str]]]:
    """Each feature's line number and nine fields."""
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            if line.startswith("##FASTA"):
                return
            if line.startswith(("#", "track ", "browser ")) or line.isspace():
                continue
            cells = line.rstrip("\n").split("\t", 8)
            if len(cells) < 9:
                raise InputError(
                    f"{path}, line {number}: {len(cells)} tab-separated fields, where GTF and GFF3 "
                    "have 9. Give the whole annotation, as it was published."
                )
            yield number, cells


def gtf_attributes(text: str) -> dict[str, str]:
    return {key: quoted or bare for key, quoted, bare in _GTF_ATTRIBUTE.findall(text)}


def _place(path: str | Path, number: int, cells: list[str]) -> tuple[str, int, int, str]:
    whole = cells[3].isdecimal() and cells[4].isdecimal()
    if not whole or (start := int(cells[3])) > (end := int(cells[4])):
        raise InputError(
            f"{path}, line {number}: `{cells[3]}` to `{cells[4]}` is no interval. "
            "Give whole numbers, the smaller first."
        )
    return intern(cells[0]), start, end, cells[6]


def _widen(spans: Spans, transcript: str, place: tuple[str, int, int, str]) -> None:
    chrom, start, end, _ = place
    known = spans.get((transcript, chrom), (start, end))
    spans[transcript, chrom] = min(known[0], start), max(known[1], end)


def _coding(keys: pd.DataFrame, spans: Spans, biotypes: dict[str, str]) -> pd.DataFrame:
    """The `CODING_COLUMNS` for rows of a transcript's key and its chromosome."""
    numbers = keys.groupby(list(keys), sort=False).ngroup().to_numpy()
    rows = [
        (*spans.get(key, (0, 0)), biotypes.get(key[0], ""))
        for key in keys.drop_duplicates().itertuples(index=False, name=None)
    ]
    return pd.DataFrame(rows, columns=list(CODING_COLUMNS)).iloc[numbers].set_axis(keys.index)


def _biotype(attributes: dict[str, str]) -> str:
    return next((attributes[key] for key in _BIOTYPE_KEYS if key in attributes), "")


def _gtf_exons(path: str | Path) -> pd.DataFrame:
    exons: list[tuple] = []
    symbols: dict[str, str] = {}
    biotypes: dict[str, str] = {}
    spans: Spans = {}
    opening = ""
    for number, cells in feature_lines(path):
        if cells[2] not in ("exon", "gene", "transcript", *_CODING):
            continue
        # A transcript's lines follow each other, and parsing their attributes takes most time.
        follows = opening and cells[8].startswith(opening)
        if cells[2] in _CODING:
            name = exons[-1][5] if follows else gtf_attributes(cells[8]).get("transcript_id", "")
            _widen(spans, name, _place(path, number, cells))
            continue
        if follows and cells[2] == "exon":
            exons.append((*_place(path, number, cells), *exons[-1][4:]))
            continue
        attributes = gtf_attributes(cells[8])
        gene, transcript = attributes.get("gene_id", ""), attributes.get("transcript_id", "")
        symbol = _symbol(attributes.get("gene_name"), attributes.get("gene"))
        # UCSC repeats the transcript as gene_id, and names the gene in gene_name only.
        if symbol and original(gene) == original(transcript) and is_accession(gene):
            gene = symbol
        if symbol:
            symbols.setdefault(gene, symbol)
        if biotype := _biotype(attributes):
            biotypes.setdefault(transcript, biotype)
        if cells[2] != "exon":
            continue
        if not (gene and transcript):
            if "transcript_id" in attributes and "gene_id" in attributes:
                continue  # RefSeq leaves the id of an untranscribed segment empty
            raise InputError(
                f"{path}, line {number}: an exon without gene_id or transcript_id. Add both."
            )
        exons.append((*_place(path, number, cells), intern(gene), intern(transcript)))
        ids = _GTF_IDS.match(cells[8])
        opening = ids[0] if ids else ""
    table = pd.DataFrame(exons, columns=COLUMNS[:-1]).astype({"gene": str, "transcript": str})
    table["symbol"] = [symbols.get(exon[4], "") for exon in exons]
    return table.join(_coding(table[["transcript", "chrom"]], spans, biotypes))


def _gff3_exons(path: str | Path) -> pd.DataFrame:
    features: dict[str, dict[str, str]] = {}
    children = []
    biotypes: dict[str, str] = {}
    spans: Spans = {}
    for number, cells in feature_lines(path):
        if cells[2] in _UNUSED:
            continue
        pairs = (item.strip().partition("=") for item in cells[8].split(";"))
        attributes = {key: value for key, _, value in pairs if key in _GFF3_KEYS}
        if cells[2] == "exon":
            if not attributes.get("Parent"):
                raise InputError(f"{path}, line {number}: an exon without Parent. Add it.")
            place = _place(path, number, cells)
            children += [(place, intern(parent)) for parent in attributes["Parent"].split(",")]
        elif cells[2] in _CODING:
            for parent in attributes.get("Parent", "").split(","):
                _widen(spans, parent, _place(path, number, cells))
        elif "ID" in attributes:
            features[attributes["ID"]] = attributes
            # RefSeq has it as the feature's type.
            biotypes[attributes["ID"]] = _biotype(attributes) or cells[2]
    names = {parent: _gff3_names(parent, features) for parent in {p for _, p in children}}
    if not any(parent in features for parent in names):
        raise InputError(f"{path} has no transcript lines, so exons have no genes. Give them too.")
    table = pd.DataFrame([(*place, *names[parent]) for place, parent in children], columns=COLUMNS)
    keys = table.assign(transcript=[parent for _, parent in children])[["transcript", "chrom"]]
    return table.join(_coding(keys, spans, biotypes))


def _gff3_names(parent: str, features: dict[str, dict[str, str]]) -> tuple[str, str, str]:
    """Gene, transcript and symbol, spelled as in the same source's GTF."""
    transcript = features.get(parent, {})
    gene_key = transcript.get("Parent", parent).split(",")[0]
    gene = features.get(gene_key, {})
    gene_id = gene.get("gene_id") or transcript.get("gene_id") or transcript.get("geneID")
    symbol = _symbol(gene.get("gene_name"), gene.get("Name"), transcript.get("gene_name"))
    # GENCODE marks a copy on Y in ID only.
    name = transcript.get("transcript_id", unprefixed(parent))
    name = parent if parent.endswith("_PAR_Y") else name
    return unquote(gene_id or unprefixed(gene_key)), unquote(name), unquote(symbol)


def _symbol(*names: str | None) -> str:
    """The first that is one. In an annotation, `nan` is the fly's gene."""
    return next((name for name in names if name and (named(name) or name == "nan")), "")
