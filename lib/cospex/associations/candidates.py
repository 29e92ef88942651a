"""Which genes are candidate regulators: a user's list, or GO's RNA splicing terms."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.config import Config
from cospex.config.addresses import local_path
from cospex.enrichment.gene_index import GeneIndex
from cospex.errors import InputError
from cospex.readers.references.gene_list import read_gene_list
from cospex.readers.references.gene_table import read_gene_table
from cospex.readers.references.go import read_go

# RNA splicing and its regulation, with all terms below them.
_SPLICING_TERMS = ("GO:0008380", "GO:0043484")


@dataclass(frozen=True)
class Candidates:
    """`rows` of the study's `genes`, whose names the `index` knows."""

    rows: NDArray[np.intp]
    source: str
    genes: pd.DataFrame
    index: GeneIndex

    @classmethod
    def everyone(cls, genes: pd.DataFrame, index: GeneIndex | None = None) -> "Candidates":
        return cls(np.arange(len(genes)), "all expressed genes", genes, index or GeneIndex(genes))


def named_candidates(
    names: Iterable[str], genes: pd.DataFrame, index: GeneIndex | None = None
) -> Candidates:
    """Ids or symbols. Those that the study does not express are passed over."""
    names = [names] if isinstance(names, str) else list(map(str, names))
    return _listed(names, "the list of regulators", genes, index or GeneIndex(genes))


def find_candidates(references: Config, genes: pd.DataFrame) -> Candidates:
    """By the config's `references`, whose paths start at the working directory."""
    gene_ids, taxon = local_path(references.get("gene_ids", "")), references["taxon"]
    index = GeneIndex(genes, read_gene_table(gene_ids, taxon) if gene_ids else [])
    if path := local_path(references.get("regulators", "")):
        return _listed(read_gene_list(path), path, genes, index)
    if go := references.get("go"):
        files = local_path(go["ontology"]), local_path(go["annotations"])
        sets = read_go(*files, taxon, np.iinfo(int).max)
        terms = [place for place, term in enumerate(sets.terms) if term.id in _SPLICING_TERMS]
        annotated = sets.membership[:, terms].nonzero()[0]
        if rows := [row for gene in annotated for row in index.rows(sets.genes[gene])]:
            return Candidates(np.unique(rows), "GO's RNA splicing terms", genes, index)
    return Candidates.everyone(genes, index)


def _listed(names: list[str], source: str, genes: pd.DataFrame, index: GeneIndex) -> Candidates:
    rows = [row for name in names for row in index.rows([name])]
    if not rows:
        raise InputError(
            f"{source} names none of the study's genes. Give ids or symbols such as "
            f"`{genes['id'].iloc[0]}` in its first column, or references.gene_ids to translate."
        )
    return Candidates(np.unique(rows), source, genes, index)
