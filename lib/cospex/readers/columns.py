"""Tell by their names which number columns of a matrix are samples."""

import re
from collections.abc import Sequence

from cospex.errors import InputError

_P_VALUE = "(adj_?)?p_?val(ues?)?|p_?adj(ust(ed)?)?|adj_p|q_?val(ues?)?|fdr|s_?value"
# No sample is called any of these, and some are computed from values that the table lacks.
_TERMS = (
    r"p_?values?|p_?adj(ust(ed)?)?|adj_p|q_?values?|lfc_?se|(log\d*_?)?fold_?changes?"
    r"|log\d*_?(fc|ratio)|l2fc|base_?mean[ab]?|ave_?expr|d_?psi|delta_?psi"
)
_CENTRE = "means?|medians?|average|avg"
_UNIT = r"log\d*|tpm|cpm|[fr]pkm|counts?|expr(ession)?|psi"
_CERTAIN = re.compile(
    rf"(^|_)({_TERMS})(_|$)|^(log_?cpm|({_CENTRE})(_({_UNIT}))+|(({_UNIT})_)+({_CENTRE}))$"
)
_TEST = re.compile(rf"(^|_)({_TERMS}|{_P_VALUE}|lfc|std_?dev|stdev|variance|dispersion)(_|$)")
_AVERAGE = re.compile(rf"(^|_)(row_?)?({_CENTRE})(_|$)")
_SUMMARY = re.compile(
    r"(row_?)?(sums?|sds?|vars?)|(grand_)?total|mean|average|std|sem|cv|min|max|stat|rank"
)
# These name samples too, so they count only next to a statistic.
_DOUBTFUL = re.compile(r"[bfpqtz]|lr|fc|se|log_?cpm|ratio|score|.+_(sd|sem?|fc)|(sd|sem?)_\D.*")

_COUNTS = "(raw|read|expected|est|fragment|num).?(counts?|reads)|counts?|reads|raw"
_LOGS = "log2?(.?(tpm|cpm|fpkm|rpkm))?|vst|rlog|z.?score"
# The measures that a sample may have a column for, the most wanted first.
_MEASURES = (
    "psi|inc.?level",
    "tpm|abundance",
    "c?rpkm|fpkm",
    "",  # the bare name of the sample
    "fpkm.uq|cpm|rpm|norm(ali[sz]ed)?(.?counts?)?",
    _COUNTS,
    _LOGS,
    "cov(erage)?|depth|(eff(ective)?.?)?length|conf.(low?|hi|high)|ci.(low?|hi|high)|sd|se|[is]jc"
    "|scaled.estimate|median.length.normalized",
)
_OF_SCALE = {"counts": _MEASURES.index(_COUNTS), "log": _MEASURES.index(_LOGS)}
# Alone, these are as likely to be part of a sample's name.
_WEAK = ("norm", "log", "cov", "sd", "se")
_ANY = "|".join(filter(None, _MEASURES))
_FORMS = (
    re.compile(rf"(?P<sample>)(?P<measure>{_ANY})", re.I),
    re.compile(rf"(?P<sample>.+?)[\s_.:(\[-]+(?P<measure>{_ANY})[)\]]?", re.I),
    re.compile(rf"(?P<measure>{_ANY})[\s_.:-]+(?P<sample>.+)", re.I),
)


def name_key(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")


def is_certain(name: str) -> bool:
    """Whether one of `statistics` needs no confirming by its values."""
    return bool(_CERTAIN.search(name_key(name)))


def is_probability(name: str) -> bool:
    return bool(re.search(rf"(^|_)({_P_VALUE})(_|$)|^[pq]$", name_key(name)))


def statistics(names: Sequence[str]) -> set[str]:
    """Those of a table's number columns whose names say that they are computed from its samples."""
    keys = list(map(name_key, names))
    found = [bool(_TEST.search(key) or _SUMMARY.fullmatch(key)) for key in keys]
    averages = [bool(_AVERAGE.search(key)) for key in keys]
    lettered = any(len(key) == 1 and not _DOUBTFUL.fullmatch(key) for key in keys)
    doubtful = [bool(_DOUBTFUL.fullmatch(key)) and not (lettered and len(key) == 1) for key in keys]
    # In a table of nothing but averages, such as one a tissue, they are the samples.
    if not all(map(any, zip(found, averages, doubtful, strict=True))):
        found = [test or average for test, average in zip(found, averages, strict=True)]
    for places in (range(1, len(keys)), range(len(keys) - 2, -1, -1)):
        for place in places:
            found[place] |= doubtful[place] and found[place - places.step]
    return {name for name, statistic in zip(names, found, strict=True) if statistic}


def one_column_each(names: Sequence[str], place: str, scale: str = "") -> dict[str, str]:
    """The columns to read, with their samples. A sample in several units keeps the one of the
    stated `scale`, or else the best.

    The sample is "" where the columns name only measures, as those of one sample's file do.
    """
    by_sample: dict[str, dict[str, str]] = {}
    for name in names:
        match = next(filter(None, (form.fullmatch(name) for form in _FORMS)), None)
        sample, measure = (match["sample"], match["measure"].lower()) if match else (name, "")
        by_sample.setdefault(sample, {})[name] = measure
    chosen: dict[str, str] = {}
    units: dict[int, str] = {}
    for sample, measures in by_sample.items():
        if all(measure in ("", *_WEAK) for measure in measures.values()):
            chosen |= {name: name for name in measures}
            continue
        ranks = {name: _rank(measure) for name, measure in measures.items()}
        best = min(ranks, key=lambda name: (ranks[name] != _OF_SCALE.get(scale), ranks[name]))
        if not sample and len(measures) > 1:
            return {best: ""}
        chosen[best] = sample if len(measures) > 1 else best
        if sample and measures[best]:
            units.setdefault(ranks[best], best)
    if len(units) > 1:
        one, other, *_ = units.values()
        raise InputError(
            f"{place}: `{one}` and `{other}` are in different units. Give all samples in one."
        )
    return chosen


def _rank(measure: str) -> int:
    return next(rank for rank, known in enumerate(_MEASURES) if re.fullmatch(known, measure))
