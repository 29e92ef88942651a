"""A finding's name, and how far to trust it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan
from typing import Any

from cospex.kinds import SPLICING, Kind
from cospex.mining.results import SIGNIFICANT
from cospex.report.wording import reference_title

Row = dict[str, Any]


@dataclass(frozen=True)
class Verdict:
    label: str
    meaning: str
    colour: str = ""


# From the most trusted down. The colours are Okabe and Ito's.
TRUST = {
    "sound": Verdict(
        "Significant", f"Beats chance (q ≤ {SIGNIFICANT}), with no warning.", "#009E73"
    ),
    "caution": Verdict(
        "Significant, with a warning",
        f"Beats chance (q ≤ {SIGNIFICANT}), but may not mean what it seems to.",
        "#E69F00",
    ),
    "chance": Verdict(
        "Not significant",
        f"Shuffled data too often give as good a one (q > {SIGNIFICANT}).",
        "#8C949C",
    ),
    "untested": Verdict("Not tested", "No shuffles were run, so it may be noise.", "#8C949C"),
}
# By the column of families.tsv, but for the last.
WARNINGS = {
    "follows_host": Verdict(
        "follows hosts",
        "Its splicing tracks the expression of its own host genes: one shared cause, or an effect "
        "of read depth.",
    ),
    "neighbours": Verdict(
        "neighbours",
        "Its members lie together on a chromosome, so copy number or shared reads may join them.",
    ),
    "broad": Verdict(
        "broad",
        "It follows a main axis of its datasets, such as cell composition or RNA quality, and so "
        "do many regulators and traits.",
    ),
    "near_chance": Verdict(
        "near chance",
        "Shuffled data gave one as good. Such sets are the likeliest to be the list's false ones, "
        "and often do not replicate.",
    ),
    "capped": Verdict("capped", "It was cut at the size limit, so it is part of something larger."),
    "flagged": Verdict("flagged dataset", "Without the flagged datasets it would not recur."),
}
LEADING_GENES = "its leading genes"
# Their terms name a factor. The others say what the genes do, and so make a better name.
_OF_FACTORS = ("tf_targets", "tf_motifs", "splicing_motifs", "interactions")


@dataclass(frozen=True)
class Description:
    """`basis` says what the `title` comes from. `trust` is a key of TRUST, and `warnings` are
    keys of WARNINGS."""

    title: str
    basis: str
    trust: str
    warnings: tuple[str, ...]

    @property
    def significant(self) -> bool:
        return self.trust in ("sound", "caution")


def description(
    kind: Kind, row: Row, leaders: Sequence[str], terms: Sequence[Row], regulators: Sequence[Row]
) -> Description:
    """`row` is of families.tsv, and `leaders` are its genes or hosts. All lists are best first."""
    warnings = tuple(key for key in WARNINGS if row.get(key) is True)
    if row["q_value"] is None or isnan(row["q_value"]):
        trust = "untested"
    elif row["q_value"] > SIGNIFICANT:
        trust = "chance"
    else:
        trust = "caution" if warnings else "sound"
    return Description(*_title(kind, row, leaders, terms, regulators), trust, warnings)


def significant(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row["q_value"] <= SIGNIFICANT]


def regulator_label(row: Row) -> str:
    return row["symbol"] or row["gene"]


def term_order(term: Row) -> tuple[bool, bool, float, int]:
    """The core's own first, and what genes do before what binds them. Nested terms often tie,
    and the shortest name is then the plainest."""
    of_factor = term["reference"] in _OF_FACTORS
    return term["tested_set"] != "core", of_factor, term["q_value"], len(term["name"])


def best_term(terms: Sequence[Row]) -> Row | None:
    """The best that says what the core's own genes do."""
    own = [t for t in terms if t["reference"] not in _OF_FACTORS and t["tested_set"] == "core"]
    return min(own, key=term_order, default=None)


def _title(
    kind: Kind, row: Row, leaders: Sequence[str], terms: Sequence[Row], regulators: Sequence[Row]
) -> tuple[str, str]:
    titles = []
    if term := best_term(terms):
        name = term["name"] or term["term"]
        # Not `mRNA` or `p53`.
        name = name[0].upper() + name[1:] if re.match(r"[a-z]{3}", name) else name
        titles.append((name, f"its best term in {reference_title(term['reference'])}"))
    # Dozens of candidates follow a broad finding about equally.
    if significant(regulators[:1]) and row["n_exons"] and row["broad"] is not True:
        title = f"{regulator_label(regulators[0])}-associated splicing"
        titles.insert(0 if kind == SPLICING else 1, (title, "its best candidate regulator"))
    if row.get("neighbours") is True and row["locus"]:
        titles.insert(0, (f"Neighbours at {row['locus']}", "its place in the genome"))
    genes = list(dict.fromkeys(leaders))
    titles.append((", ".join(genes[:3]) + "…" * (len(genes) > 3), LEADING_GENES))
    return titles[0]
