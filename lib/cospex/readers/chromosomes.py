"""The names that sources give to chromosomes and other sequences."""

import re
from collections.abc import Collection, Iterable

# Alternative contigs, patches and unplaced sequences.
_SECONDARY = re.compile(
    r"_(alt|fix|random|decoy|hap\d+)$|^chrUn|^N[TW]_|^CHR_|^HSCHR|PATCH|^(GL|KI|K[BNQVZ]|JH|M[LU])\d{6}"
)
_Y = re.compile(r"(chr)?Y|NC_000024\.\d+")
_NUMBERED = re.compile(r"\d+[A-Za-z]?|[IVX]+|[YZW]")
# RefSeq numbers the chromosomes of human and mouse in a row, whatever the assembly.
_REFSEQ = {
    f"NC_{number:06d}": str(name)
    for first, autosomes in ((1, 22), (67, 19))
    for number, name in enumerate([*range(1, autosomes + 1), "X", "Y"], first)
} | {"NC_012920": "MT", "NC_005089": "MT"}


def remoteness(name: str) -> int:
    """Of the copies of a transcript, the one on the least remote sequence counts."""
    return 2 if _SECONDARY.search(name) else int(bool(_Y.fullmatch(name)))


def one_style(names: Iterable[str], model: Collection[str]) -> dict[str, str]:
    """Each name as `model` spells it, or else with or without `chr`, as most of `model` is."""
    spelled = {bare_name(name): name for name in sorted(set(model))}
    prefixed = 2 * sum(name.startswith("chr") for name in model) > len(model)
    styled = {}
    for name in names:
        bare = bare_name(name)
        if bare == "MT":
            own = "chrM" if prefixed else "MT"
        else:
            own = "chr" * prefixed + bare if _NUMBERED.fullmatch(bare) else name
        known = spelled.get(bare, own)
        styled[name] = known if known.startswith("chr") == own.startswith("chr") else own
    return styled


def bare_name(name: str) -> str:
    """A chromosome as Ensembl names it."""
    bare = re.sub(r"(?i)^chr", "", name)
    return "MT" if bare == "M" else _REFSEQ.get(name.partition(".")[0], bare)
