"""A finding's name, and how far to trust it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan
from typing import Any

from cospex.associations.tables import LINES
from cospex.mining.results import SIGNIFICANT
from cospex.report.wording import reference_title
from cospex.runtime.files import split_list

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
# The same, of a finding that is scored in new datasets.
REPLICATION = {
    "sound": Verdict(
        "Replicates",
        f"Its members go together in a new dataset (q ≤ {SIGNIFICANT}), with no warning.",
        TRUST["sound"].colour,
    ),
    "caution": Verdict(
        "Replicates, with a warning",
        f"Its members go together in a new dataset (q ≤ {SIGNIFICANT}), but it may not mean what "
        "it seems to.",
        TRUST["caution"].colour,
    ),
    "chance": Verdict(
        "Does not replicate",
        f"Random sets too often go together as well (q > {SIGNIFICANT}).",
        TRUST["chance"].colour,
    ),
    "untested": Verdict(
        "Scored only",
        "Too few samples, or too few of its members, to test whether they go together.",
        TRUST["untested"].colour,
    ),
}
# By the column of families.tsv, but for the last two.
WARNINGS = {
    "within": Verdict(
        "one cohort",
        "It recurs in two halves of one dataset, and was not found across datasets. That is a "
        "weaker claim: what is peculiar to the cohort, such as a batch, recurs there too.",
    ),
    "follows_host": Verdict(
        "follows hosts",
        "Its splicing tracks the expression of its own host genes: one shared cause, or an effect "
        "of read depth.",
    ),
    "neighbours": Verdict(
        "neighbours",
        "Its members lie together on a chromosome, so copy number or shared reads may join them.",
    ),
    "follows": Verdict(
        "technical",
        "A technical measure of the samples explains much of it, so it may come from RNA quality "
        "or library preparation. Intron retention can be biology too.",
    ),
    "broad": Verdict(
        "broad",
        "It follows a main axis of its datasets, such as cell composition or RNA quality, and so "
        "do many regulators and traits.",
    ),
    "unstable": Verdict(
        "unstable",
        "It often fails to come back when some of the samples are left out, so a second study "
        "may well give other members.",
    ),
    "capped": Verdict("capped", "It was cut at the size limit, so it is part of something larger."),
    "flagged": Verdict("flagged dataset", "Without the flagged datasets it would not recur."),
    "unproven": Verdict("not significant when found", "In its own study it may have been chance."),
}
LEADING_GENES = "its leading genes"
_OF_TYPE = {
    "SE": "Cassette exons",
    "MXE": "Mutually exclusive exons",
    "RI": "Retained introns",
    "A3": "Alternative acceptors",
    "A5": "Alternative donors",
    "AF": "First exons",
    "AL": "Last exons",
}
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
    verdict: Verdict

    @property
    def significant(self) -> bool:
        return self.trust in ("sound", "caution")


def description(
    row: Row,
    leaders: Sequence[str],
    types: Sequence[str],
    terms: Sequence[Row],
    regulators: Sequence[Row],
) -> Description:
    """`row` is of families.tsv, `leaders` are its genes or hosts, and `types` those of its events.
    All lists are best first."""
    marks = row | {key: bool(row.get(key)) for key in ("follows", "within")}
    warnings = tuple(key for key in WARNINGS if marks.get(key) is True)
    title, trust = _title(row, leaders, types, terms, regulators), _trust(row, warnings)
    return Description(*title, trust, warnings, TRUST[trust])


def scored_description(row: Row, leaders: Sequence[str], types: Sequence[str]) -> Description:
    """Of a finding in new datasets, whose row has what its signature tells."""
    marks = row["marks"].split(",") + ["unproven"] * row["class"].startswith("not_")
    # To replicate is to be more than one cohort's.
    answered = {"within"} if row["q_value"] <= SIGNIFICANT else set()
    warnings = tuple(key for key in WARNINGS if key in set(marks) - answered)
    title, basis = _title(row, leaders, types, (), ())
    if row["title"]:
        title, basis = row["title"], "its signature"
    trust = _trust(row, warnings)
    return Description(title, basis, trust, warnings, REPLICATION[trust])


def _trust(row: Row, warnings: Sequence[str]) -> str:
    if row["q_value"] is None or isnan(row["q_value"]):
        return "untested"
    return "chance" if row["q_value"] > SIGNIFICANT else "caution" if warnings else "sound"


def significant(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row["q_value"] <= SIGNIFICANT]


def regulator_label(row: Row) -> str:
    return row["symbol"] or row["gene"]


def further_support(candidate: Row) -> list[str]:
    return [line for line in LINES if line in split_list(candidate["support"])]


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
    row: Row,
    leaders: Sequence[str],
    types: Sequence[str],
    terms: Sequence[Row],
    regulators: Sequence[Row],
) -> tuple[str, str]:
    if row.get("neighbours") is True and row["locus"]:
        return f"Neighbours at {row['locus']}", "its place in the genome"
    # Dozens of genes correlate about equally, and a few samples change which is first.
    backed = [candidate for candidate in significant(regulators) if further_support(candidate)]
    term = best_term(terms)
    # A family is its genes first of all.
    if backed and row["n_exons"] and not (term and row["n_genes"]):
        title = f"{regulator_label(backed[0])}-associated splicing"
        lines = " and ".join(further_support(backed[0]))
        return title, f"a candidate regulator, by its expression and its {lines}"
    if term:
        name = term["name"] or term["term"]
        # Not `mRNA` or `p53`.
        name = name[0].upper() + name[1:] if re.match(r"[a-z]{3}", name) else name
        return name, f"its best term in {reference_title(term['reference'])}"
    genes = list(dict.fromkeys(leaders))
    named = ", ".join(genes[:3]) + "…" * (len(genes) > 3)
    if row["n_genes"]:
        return named, LEADING_GENES
    ((commonest, count),) = Counter(types).most_common(1)
    events = _OF_TYPE.get(commonest) if 2 * count > len(types) else None
    return f"{events or 'Splicing'} in {named}", LEADING_GENES
