"""Compare the events and levels that cospex derives with those of SUPPA2's `.ioe` files."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from cospex.config import defaults
from cospex.events.catalogue import make_catalogue
from cospex.events.event_ids import event_ids
from cospex.events.quantify import ratio_inclusion
from cospex.profiles.genes import genes_from_transcripts
from cospex.readers.abundance import read_abundance
from cospex.readers.annotation import read_annotation
from cospex.readers.splicing.suppa import suppa_inclusion


def suppa_levels(listed: pd.DataFrame, tpm: pd.DataFrame) -> pd.DataFrame:
    """As `psiPerEvent` computes them."""

    def total(names: str) -> pd.Series:
        return tpm.loc[sorted(set(names.split(",")))].sum()

    return listed["alternative_transcripts"].apply(total) / listed["total_transcripts"].apply(total)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("annotation")
    parser.add_argument("transcripts", type=Path)
    parser.add_argument("ioe", nargs="+", help="from `generateEvents -f ioe -e SE SS MX RI FL`")
    arguments = parser.parse_args()
    catalogue = make_catalogue(read_annotation(arguments.annotation), "ratio", arguments.annotation)
    table = read_abundance([arguments.transcripts])
    values = genes_from_transcripts(table, "", catalogue, defaults("profiles")).transcripts
    tpm = pd.DataFrame(values, catalogue.transcripts["id"])
    events = catalogue.hosted_events
    splits = ratio_inclusion(catalogue, events.drop_duplicates("split"), values, 0)
    ours = pd.DataFrame(splits[events["split"]], event_ids(events))

    listed = pd.concat(pd.read_csv(path, sep="\t", index_col="event_id") for path in arguments.ioe)
    read = suppa_inclusion(suppa_levels(listed, tpm), "SUPPA").events
    listed["ours"] = event_ids(read.assign(host=read["gene"]))
    transcripts = ["alternative_transcripts", "total_transcripts"]
    pooled = listed.reset_index().groupby("ours")
    pooled = pooled.agg({"event_id": "first"} | dict.fromkeys(transcripts, ",".join))
    theirs = suppa_inclusion(suppa_levels(pooled.set_index("event_id"), tpm), "SUPPA")
    gaps = np.abs(theirs.values.set_axis(pooled.index) - ours.reindex(pooled.index)).max(axis=1)
    alone = listed["ours"].value_counts()[pooled.index] == 1
    print("type\tSUPPA\tpooled\tcospex\tboth\talone\tlargest gap alone\tlargest gap\twithin 0.01")
    for kind, count in events["type"].value_counts().items():
        rows = (theirs.events["type"] == kind).to_numpy()
        shared = pooled.index[rows].isin(ours.index).sum()
        counts = (read["type"] == kind).sum(), rows.sum(), count, shared, (rows & alone).sum()
        largest = f"{gaps[rows & alone].max():.1g}", f"{gaps[rows].max():.1g}"
        print(kind, *counts, *largest, f"{(gaps[rows].dropna() <= 0.01).mean():.0%}", sep="\t")


if __name__ == "__main__":
    main()
