"""Frames and consequences against a plain reading of real annotations.

python benchmarks/consequences.py ANNOTATION...
"""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd

from cospex.events.catalogue import make_catalogue
from cospex.events.consequences import event_effects
from cospex.events.isoforms import DECAY, gather_isoforms
from cospex.readers.annotation import read_annotation

NMD = "nonsense_mediated_decay"
OF_BIOTYPES = ["nmd_on_inclusion", "nmd_on_skipping", "noncoding"]


def plain_rows(path):
    names = ["feature", "start", "end", "strand", "phase", "text"]
    rows = pd.read_csv(path, sep="\t", comment="#", usecols=[2, 3, 4, 6, 7, 8], names=names)
    rows = rows[rows["feature"].isin(["exon", "CDS", "stop_codon"])]
    keys = {"host": "gene_id", "transcript": "transcript_id", "biotype": "transcript_(?:bio)?type"}
    for name, key in keys.items():
        rows[name] = rows["text"].str.extract(rf'{key}[ =]"?([^";]+)')
    return rows.drop(columns="text")


def exons_by_cds_rows(rows):
    """Each exon of a protein-coding transcript as an event. `region` is from the CDS rows in it,
    and `phased` from the phases of its own CDS row and the next."""
    events = []
    for _, own in rows[rows["biotype"] == "protein_coding"].groupby("transcript"):
        own = own.sort_values("start", ascending=own["strand"].iloc[0] == "+")
        exons, coding = own[own["feature"] == "exon"], own[own["feature"] != "exon"]
        cds, region = own[own["feature"] == "CDS"], "5_prime_utr"
        phases = zip(cds["start"], cds["end"], cds["phase"], cds["phase"][1:], strict=False)
        frames = {(a, b): "kept" if this == later else "shifted" for a, b, this, later in phases}
        for number, exon in enumerate(exons.itertuples()):
            if coding["start"].between(exon.start, exon.end).any():
                region = "coding"
            elif region == "coding":
                region = "3_prime_utr"
            kind = {0: "AF", len(exons) - 1: "AL"}.get(number, "SE")
            frame = frames.get((exon.start, exon.end), "") if kind == "SE" else ""
            if len(cds) and len(exons) > 1:
                events.append((exon.host, kind, exon.start, exon.end, region, frame))
    events = pd.DataFrame(events, columns=["host", "type", "start", "end", "region", "phased"])
    return events.drop_duplicates().assign(rival_start=0, rival_end=0)


def events_by_biotypes(rows, catalogue):
    """The catalogue's events, with what the biotypes of the transcripts that measure them tell."""
    biotypes = catalogue.transcripts["id"].map(rows.groupby("transcript")["biotype"].first())
    links = catalogue.links.assign(biotype=biotypes.to_numpy()[catalogue.links["transcript"]])
    links = links.assign(
        protein=links["biotype"] == "protein_coding",
        decay=links["biotype"] == NMD,
        any_cds=links["biotype"].str.contains("protein_coding|decay|TEC"),
    )
    events = catalogue.hosted_events
    has = links.groupby(["includes", "split"])[["protein", "decay", "any_cds"]].any()
    skipping, including = (has.loc[form].loc[events["split"]].reset_index() for form in (0, 1))
    verdicts = [
        including["decay"] & ~including["protein"] & skipping["protein"],
        skipping["decay"] & ~skipping["protein"] & including["protein"],
        ~including["any_cds"],
    ]
    both = including["protein"] & skipping["protein"]
    return events.assign(expected=np.select(verdicts, OF_BIOTYPES, ""), both_code=both)


def compare(path):
    """The two tables above with cospex's columns, and each transcript with a CDS, with whether it
    is a target of decay by its biotype and by the rule of distance."""
    rows, catalogue = plain_rows(path), make_catalogue(read_annotation(path), "ratio", str(path))
    ids = catalogue.genes["id"]
    isoforms = gather_isoforms(catalogue, ids.set_axis(ids))
    coded = rows[rows["transcript"].isin(rows["transcript"][rows["feature"] == "CDS"])]
    unlabelled = replace(isoforms, biotypes=np.zeros_like(isoforms.biotypes))
    ruled = {own.name: own.product for gene in set(coded["host"]) for own in unlabelled.of(gene)}
    decay = pd.DataFrame({"biotype": coded.groupby("transcript")["biotype"].first() == NMD})
    exons, events = (
        table.join(event_effects(table, isoforms))
        for table in (exons_by_cds_rows(coded), events_by_biotypes(rows, catalogue))
    )
    return exons, events, decay.assign(rule=decay.index.map(ruled) == DECAY)


def agreeing(one, other):
    return f"{(one == other).sum():,} of {len(one):,}"


def main(paths):
    for path in paths:
        exons, events, decay = compare(path)
        phased = exons[exons["phased"] != ""]
        print(f"\n{path}\nregions of exons: {agreeing(exons['region'], exons['consequence'])}")
        print(f"frames of coding exons: {agreeing(phased['phased'], phased['frame'])}")
        print(f"decay by distance: {agreeing(*decay.to_numpy().T)}, {decay['biotype'].sum()} NMD")
        told = events["consequence"].where(events["consequence"].isin(OF_BIOTYPES), "")
        same = told == events["expected"]
        print(f"events by biotypes: {agreeing(told, events['expected'])}")
        print(same.groupby(events["type"]).agg(["mean", "size"]).round(3).to_string())
        print(pd.crosstab(events["expected"], told).to_string())
        cassettes = events[(events["type"] == "SE") & (events["frame"] != "")]
        groups = cassettes["consequence"].mask(cassettes["both_code"], "both forms code")
        print("cassette exons that shift the frame:")
        print((cassettes["frame"] == "shifted").groupby(groups).mean().round(2).to_string())


if __name__ == "__main__":
    main(sys.argv[1:])
