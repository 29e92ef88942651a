"""Find each event's host among a dataset's genes."""

import re

import numpy as np
import pandas as pd

from cospex.errors import InputError
from cospex.events.catalogue import Catalogue
from cospex.profiles.genes import Genes
from cospex.profiles.synonyms import Synonyms
from cospex.readers.ids import bare_id, match_ids, primary, unprefixed
from cospex.readers.matrix import transposed
from cospex.readers.splicing.events import Inclusion
from cospex.stats.rows import row_means

# SUPPA's --pool-genes joins overlapping genes so.
_POOL = re.compile(r"_and_")
_EXPRESSED = 1


def host_keys(
    events: pd.DataFrame, genes: Genes, catalogue: Catalogue | None, synonyms: Synonyms
) -> list[str]:
    """Look among the dataset's genes, then the annotation's; by id, symbol, then synonym."""
    tables = [genes.table]
    if catalogue:
        tables.append(catalogue.named_genes.assign(key=catalogue.genes["id"]))

    def as_written(names: list[str], table: pd.DataFrame) -> np.ndarray:
        return match_ids(names, table["id"].tolist(), table["symbol"].tolist())

    keys = np.full(len(events), "", dtype=object)
    for match in (as_written, synonyms.match):
        for column in ("gene", "symbol"):
            for table in tables:
                open_rows = np.flatnonzero((keys == "") & (events[column] != "").to_numpy())
                if len(open_rows):
                    names = [primary(name) for name in events[column].to_numpy()[open_rows]]
                    rows = match(names, table)
                    keys[open_rows[rows >= 0]] = table["key"].to_numpy()[rows[rows >= 0]]
    return keys.tolist()


def hosts_as_genes(
    events: pd.DataFrame, catalogue: Catalogue | None, synonyms: Synonyms
) -> pd.DataFrame:
    """A `Genes.table` of the events' hosts, with the keys that a table of expression would get."""
    names = events["gene"].mask(events["gene"] == "", events["symbol"])
    symbols = events["symbol"].mask(names.str.contains(_POOL), "")
    table = pd.DataFrame({"id": names.str.split(_POOL), "symbol": symbols}).explode("id")
    table = table[table["id"] != ""].drop_duplicates("id", ignore_index=True)
    ids = [primary(unprefixed(name)) for name in table["id"]]
    current = pd.Series([synonyms.symbol(name) for name in ids], dtype=str)
    table = table.assign(
        id=ids,
        symbol=table["symbol"].mask(table["symbol"] == "", current),
        key=current.mask(current == "", np.array([bare_id(name) for name in ids], object)),
    ).astype(str)
    if catalogue:
        known = catalogue.named_genes
        rows = match_ids(ids, known["id"].tolist(), known["symbol"].tolist())
        rows = np.where(rows < 0, synonyms.match(ids, known), rows)
        annotated = catalogue.genes[["id", "symbol"]].assign(key=catalogue.genes["id"])
        spelled = annotated.iloc[rows[rows >= 0]].assign(id=table["id"][rows >= 0].to_numpy())
        # Events that name no gene may yet find one by their place.
        table = pd.concat([spelled, table[rows < 0], annotated])
    return table.drop_duplicates("key", ignore_index=True)


def with_pooled_hosts(events: pd.DataFrame, genes: Genes, synonyms: Synonyms) -> pd.DataFrame:
    """An event of several genes and no `host` goes to the first by name that is expressed.

    The most expressed one would differ between datasets, and split the exon into two nodes.
    """
    pooled = events["gene"][(events["host"] == "") & events["gene"].str.contains(_POOL)]
    if pooled.empty:
        return events
    parts = pooled.str.split(_POOL).explode().to_frame().assign(symbol="")
    parts["host"] = host_keys(parts, genes, None, synonyms)
    parts = parts[parts["host"] != ""]
    silent = pd.Series(row_means(genes.abundance) < _EXPRESSED, genes.table["key"])
    parts = parts.assign(silent=silent[parts["host"]].to_numpy()).sort_values(["silent", "host"])
    chosen = parts["host"][~parts.index.duplicated()]
    return events.assign(host=chosen.reindex(events.index).fillna(events["host"]))


def check_hosts(events: pd.DataFrame, genes: Genes, inclusion: Inclusion) -> None:
    source, (rows, columns) = inclusion.source, inclusion.values.shape
    described = (events["gene"] != "") | (events["host"] != "")
    if described.mean() < 0.5:
        if inclusion.format == "leafcutter":
            raise InputError(
                f"{source}: LeafCutter names no genes, and no host is known for most introns. Name "
                "a GTF or GFF3 file that has their genes as `annotation` in the config."
            )
        if columns > rows:
            raise transposed(
                source, f"it has {rows} rows and {columns} columns, and no host is known"
            )
        raise InputError(
            f"{source}: no host gene is known for most exons, such as "
            f"`{events['event'][~described].iloc[0]}`. List them in a table with the columns exon "
            "and gene, and name it as `exons` in the config."
        )
    found = len(set(events["host"].tolist()) & set(genes.table["key"].tolist()))
    if found < 0.5 * min(events["gene"][described].nunique(), len(genes.table)):
        stranger = events["gene"][(described & ~events["host"].isin(genes.table["key"])).idxmax()]
        raise InputError(
            f"{source}: most hosts are not among the dataset's genes (`{stranger}` against "
            f"`{genes.table['id'].iloc[0]}`). Use one kind of gene id, or give an `annotation` "
            "that has both."
        )
