"""The words that the page, its charts and the methods share."""

from collections.abc import Mapping, Sequence
from typing import Any

from cospex.events import consequences
from cospex.kinds import FAMILIES, Kind
from cospex.mining.results import SIGNIFICANT

EVENT_TYPES = {
    "SE": "cassette exon",
    "MXE": "mutually exclusive exons",
    "RI": "retained intron",
    "A3": "alternative acceptor",
    "A5": "alternative donor",
    "AF": "alternative first exon",
    "AL": "alternative last exon",
    "other": "other",
}
# What a layer's nodes, and their values, are called.
MEMBERS = {"genes": "gene", "exons": "event"}
VALUES = {"genes": "expression", "exons": "inclusion"}
_MEASURES = {
    "length_bias": "transcript-length bias",
    "intron_retention": "mean intron retention",
    "distal_last_exons": "use of distal last exons",
    "missing_values": "missing values",
}
_REFERENCES = {
    "go": "Gene Ontology",
    "corum": "CORUM complexes",
    "tf_targets": "Transcription-factor targets",
    "tf_motifs": "Promoter motifs",
    "splicing_motifs": "Splicing-factor motifs",
    "splicing_targets": "Knockdown targets",
    "words": "Words around events",
    "interactions": "Factor interactions",
}


def reference_title(reference: str) -> str:
    return _REFERENCES.get(reference, reference)


def measure_title(measure: str) -> str:
    return _MEASURES.get(measure, measure)


def consequence_words(consequence: str, up: bool) -> str:
    """Of an event whose included form goes `up` with the score, or down."""
    included, other = ("rising", "falling") if up else ("falling", "rising")
    return {
        consequences.UTR5: "5′ UTR",
        consequences.UTR3: "3′ UTR",
        consequences.NONCODING: f"no CDS in the {included} form",
        consequences.NMD_ON_INCLUSION: f"NMD of the {included} form",
        consequences.NMD_ON_SKIPPING: f"NMD of the {other} form",
    }.get(consequence, consequence)


def plural(kind: Kind) -> str:
    return "families" if kind == FAMILIES else f"{kind.noun}s"


def heaviness_note(kind: Kind) -> str:
    return "Heaviness is the mean correlation weight among the members, from 0 to 1. " + (
        "A programme can be active where it is light, since it is sought with each dataset's "
        "dominant factors damped."
        if kind.layer
        else "Unrelated members reach up to 0.3."
    )


def trait_label(test: Mapping[str, Any]) -> str:
    return f"{test['trait']}: {test['level']}" if test["level"] else test["trait"]


def brief(value: float) -> str:
    """An effect, to two decimals or, if it is far from 1, to two digits."""
    text = f"{value:.2f}" if 0.01 <= abs(value) < 10 else f"{float(f'{value:.2g}'):g}"
    return text.replace("-", "−")


def q_words(q: float) -> str:
    """One just above the level must not read as the level itself."""
    return f"q = {q:.{4 if SIGNIFICANT < q < 1.01 * SIGNIFICANT else 2}g}"


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def share(shown: int, count: int, one: str, many: str = "") -> str:
    """Such as `40 of 100 genes`, or `100 genes` if all are shown."""
    return f"{shown:,} of " * (shown < count) + counted(count, one, many)


def abridged(names: Sequence[str], limit: int) -> str:
    limit += len(names) == limit + 1
    return ", ".join(names[:limit]) + f" and {len(names) - limit:,} more" * (len(names) > limit)
