"""What a finding's events share and which factors bind or change them, as the report shows it."""

import numpy as np
import pandas as pd

from cospex.enrichment.tables import no_enrichment
from cospex.kinds import Kind
from cospex.report.charts import GREY, MISSING, OPPOSED, TOGETHER, Key, Panel, Plot, Series, rounded
from cospex.report.descriptions import Row, significant
from cospex.report.findings import Finding, Findings, by_finding
from cospex.report.wording import EVENT_TYPES, abridged, q_words
from cospex.runtime.files import split_list

_FEATURES = {
    "microexon": "microexon",
    "frame_kept": "keeps the reading frame",
    "nmd_on_inclusion": "nonsense-mediated decay if included",
    "nmd_on_skipping": "nonsense-mediated decay if skipped",
    "weak_donor": "weak donor site",
    "weak_acceptor": "weak acceptor site",
} | EVENT_TYPES
_REGIONS = {"upstream": "upstream", "exon": "in the exon", "downstream": "downstream"}
_AMONG = {"up": "events that rise", "down": "events that fall", "both": "all events"}
_EFFECTS = {"up": "its knockdown lowers the score", "down": "its knockdown raises the score"}
_LINES = {"up": TOGETHER, "down": OPPOSED, "matched": GREY}
_NAMED_FACTORS = 4


def shared_features(findings: Findings, finding: Finding) -> list[Row]:
    """The significant rows of its four tables, each with `what` it is and `among` which events."""
    described = {
        "event_features": lambda row: _FEATURES[row["feature"]],
        "words": _word,
        "motif_positions": lambda row: f"{row['factor']}'s motif {_REGIONS[row['region']]}",
        "splicing_targets": _targets,
    }
    return [
        {key: row[key] for key in ("overlap", "set_size", "expected", "q_value")}
        | {"table": table, "what": describe(row)}
        | {"among": _AMONG["both" if table == "splicing_targets" else row["direction"]]}
        for table, describe in described.items()
        for row in significant(_rows(findings, finding, table))
    ]


def _word(row: Row) -> str:
    factors = abridged(split_list(row["factors"]), _NAMED_FACTORS)
    return f"{row['word']} {_REGIONS[row['region']]}" + f", which fits {factors}" * bool(factors)


def _targets(row: Row) -> str:
    if not row["direction"]:
        return f"targets of {row['factor']}"
    agreeing = f"{row['n_agreeing']} of {row['n_signed']} signs"
    return f"targets of {row['factor']}; {_EFFECTS[row['direction']]}, by {agreeing}"


def mapped_words(findings: Findings, finding: Finding) -> list[str]:
    return list(dict.fromkeys(row["word"] for row in _rows(findings, finding, "word_maps")))


def rna_map_chart(findings: Findings, finding: Finding, word: str) -> Plot:
    """One of its `mapped_words` along both ends of the events."""
    rows = pd.DataFrame(_rows(findings, finding, "word_maps")).query("word == @word")
    found = [row for row in _rows(findings, finding, "words") if row["word"] == word]
    shares = 100 * rows[list(_LINES)].dropna(axis=1, how="all")
    # The border's line is as high in both panels, which gives them one scale.
    border = Series([0, 0], rounded([0, shares.max(axis=None)]), MISSING, joined=True)
    panels = []
    for site, heading in (("start", "Upstream | exon"), ("end", "Exon | downstream")):
        series = [border]
        for name in shares.columns[::-1]:
            for side in (-1, 1):
                own = (rows["site"] == site) & (np.sign(rows["position"]) == side)
                if (own := own & shares[name].notna()).any():
                    x, y = rows["position"][own].tolist(), rounded(shares[name][own])
                    series.append(Series(x, y, _LINES[name], joined=True))
        panels.append(Panel(heading, series))
    claims = [
        f"{_REGIONS[row['region']]}, in {row['overlap']} of {row['set_size']} "
        f"{_AMONG[row['direction']]} ({q_words(row['q_value'])})"
        for row in found
    ]
    names = _AMONG | {"matched": "matched events"}
    return Plot(
        f"{finding.name}: RNA map of {word}",
        f"The word is enriched {', and '.join(claims)}. Lines are means over windows of 20 nt. "
        "The exon is the stretch whose inclusion is measured. Matched events are the study's "
        "others of like type, GC content and length.",
        [Key(names[name], _LINES[name], "line") for name in shares],
        panels,
        "Distance from the splice site (nt)",
        "Bases in the word (%)",
    )


def _rows(findings: Findings, finding: Finding, table: str) -> list[Row]:
    return findings.remembered(_grouped, finding.kind, table)[finding.name]


def _grouped(findings: Findings, kind: Kind, table: str) -> dict[str, list[Row]]:
    every = (findings.enrichment.get(kind) or no_enrichment({})).table(table)
    return by_finding(every.to_dict("records"))
