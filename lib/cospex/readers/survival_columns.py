"""Survival in the samples sheet, as cospex, cBioPortal, Xena and TCGA's CDR spell it."""

import re
from collections.abc import Mapping, Sequence

import pandas as pd

from cospex.readers.sheet import Sheet

_UNIT = "days|weeks|months|years"
_TIME = re.compile(rf"(?:(.*?)[._]+)??\(?(time|{_UNIT})(?:[._]+\(?(?:{_UNIT}))?\)?")
# Beside `smoking_years`, a `smoking_status` is no event. So these ask for an endpoint's name.
_ENDPOINT = re.compile(
    r"os|dss|css|pfi|pfs|dfi|dfs|rfs|efs|dmfs|mfs|ttp|bcr|.*(surviv|death|follow_?up).*"
    r"|(disease|progress|relapse|recurrence|event|metastasis)\w*free.*"
)
_EVENTS = {
    **dict.fromkeys(["1", "true", "t", "yes", "y", "event", "dead", "deceased", "died"], 1.0),
    **dict.fromkeys(["death", "relapse", "relapsed", "recurred", "recurrence"], 1.0),
    **dict.fromkeys(["progressed", "progression", "recurredprogressed", "deadwithtumor"], 1.0),
    **dict.fromkeys(["0", "false", "f", "no", "n", "none", "censored", "alive", "living"], 0.0),
    **dict.fromkeys(["diseasefree", "progressionfree", "notrecurred", "norecurrence"], 0.0),
    "aliveordeadtumorfree": 0.0,
}


def survival_pairs(names: Sequence[str]) -> dict[str, tuple[str, str]]:
    """Each survival trait's time and event, among the traits' names."""
    pairs: dict[str, tuple[str, str]] = {}
    times = [match for match in map(_TIME.fullmatch, names) if match]
    for match in sorted(times, key=lambda match: match[0] != f"{match[1]}_time"):
        time, stem = match[0], match[1] or ""
        endings = ["event"]
        if _ENDPOINT.fullmatch(stem):
            endings += ["status", ""]
        elif time in ("time", f"{stem}_time"):
            endings += ["status"]
        spellings = (f"{stem}{mark}{ending}".strip("._") for ending in endings for mark in "_.")
        if event := next((name for name in spellings if name in names), None):
            pairs.setdefault(stem, (time, event))
    # Xena's older tables have the time under the endpoint's bare name.
    for name in names:
        if _ENDPOINT.fullmatch(name) and f"{name}_ind" in names:
            pairs.setdefault(name, (name, f"{name}_ind"))
    if "" in pairs and "survival" not in pairs and "survival_time" not in names:
        pairs["survival"] = pairs[""]
    return {name: pair for name, pair in pairs.items() if name}


def looks_like_survival(name: str) -> bool:
    """Whether a name is that of an event, or of the time to one."""
    if match := _TIME.fullmatch(name):
        return bool(_ENDPOINT.fullmatch(match[1] or ""))
    return name.endswith("_event") or bool(re.match(rf"(time|{_UNIT})_to_(death|last)", name))


def read_events(sheet: Sheet, column: str, cells: Mapping[int, str]) -> pd.Series:
    # cBioPortal writes 1:DECEASED, and pandas 1.0.
    words = {
        line: re.sub(r":.*|[.,]0+$|(?<=[a-z])[\s/_-]+", "", cell.casefold())
        for line, cell in cells.items()
    }
    for line, word in words.items():
        if word not in _EVENTS:
            raise sheet.problem(
                line,
                f"`{cells[line]}` in `{column}` does not say whether the event happened. Write 1 "
                "or Dead where it did, 0 or Alive where the time is censored, and else NA",
            )
    return pd.Series(words, dtype=str).map(_EVENTS).astype(float)
