"""Find the factor in the name that a database gives to a motif, an experiment or a target set."""

import re

from cospex.readers.ids import named

# What stands before the factor, or instead of it.
_NO_FACTOR = re.compile(
    r"""(?:
        (?:MA|PB|PH|PF|PL|CN|UN)\d{4}(?:\.\d+)?      # JASPAR
      | M\d{3,5}(?:_\d\.\d+)? | RNCMPT\d+            # CIS-BP, TRANSFAC, RNAcompete
      | (?:GS[EM]|[SED]R[PRX]|EXP|PEAKS)\d{3,}       # archives of experiments
      | ENC(?:SR|FF)\d{3}[A-Z]{3} | (?i:remap)\d*
      | [ACGTRYKMSWBDHVN]{6,}(?=_) | UNKNOWN         # MSigDB puts the consensus first
      | \d+
    )(?:[\s._]+|$) | V\$""",
    re.VERBOSE,
)
# These start the name of a complex or a kind of protein, as in `RNA polymerase II`.
_NO_SYMBOL = re.compile(r"(?i)(RNA|DNA|pol|histone|cyclin|epitope)([\s._]|$)")
# A dot between digits, the brackets of some fly genes, and a few names' marks belong to a symbol.
_SYMBOL = re.compile(
    r"(?:(?:[Ss]u|[Eel])\(\w+\))?"
    r"(?:(?i:\b(?:PU\.1|Nkx\d\.\d|H2A\.[XZ]|H3\.3)(?![^\W_])|\bC/EBP)"
    r"|\d\.\d+(?!\w)|[^\s._(),;/|])*"
)
_BRACKETED = re.compile(r"\(([^()]+)\)")
# ENCODE names an experiment after the tagged or modified protein.
_TAG = re.compile(r"^(eGFP-?|3xFLAG-?|HA-|HA(?=E2F))|phospho\w+$", re.IGNORECASE)
# HOCOMOCO uses UniProt's entry names, which shorten the symbols of the large families.
_HOCOMOCO = re.compile(r"\.H\d\d[A-Z]+\.")
_SHORTENED = {
    r"ZN(\d+)": r"ZNF\1",
    r"Z(\d{3}[A-Z])": r"ZNF\1",
    r"ZBT(\d+[A-Z]?)": r"ZBTB\1",
    r"(ZK?SC)(\d+)": r"\1AN\2",
    r"HX([A-D]\d+)": r"HOX\1",
    r"PO(\dF\d)": r"POU\1",
    r"PRD(\d+)": r"PRDM\1",
    r"(NKX\d)(\d)": r"\1-\2",
    "STF1": "NR5A1",
}


def factors_of(label: str) -> tuple[str, ...]:
    """The proteins of `CTCF_K562_hg19`, `MA0099.3.FOS::JUN` and the like. An accession has none."""
    while prefix := _NO_FACTOR.match(label):
        label = label[prefix.end() :]
    if _NO_SYMBOL.match(label):
        return ()
    if bracketed := _BRACKETED.match(label):  # CIS-BP's motifs that are inferred from a relative
        names = re.split(r"\s*,\s*", bracketed[1])
    else:
        names = re.split(":+", _SYMBOL.findall(label)[0])
    if _HOCOMOCO.search(label):
        names = [_in_full(name) for name in names]
    return tuple(filter(named, (_TAG.sub("", name) for name in names)))


def _in_full(entry_name: str) -> str:
    for short, full in _SHORTENED.items():
        if found := re.fullmatch(short, entry_name):
            return found.expand(full)
    return entry_name
