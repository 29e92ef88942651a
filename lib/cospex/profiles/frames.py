"""A study from data frames, for notebooks."""

import logging
from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from cospex.config import Config
from cospex.errors import InputError
from cospex.profiles.checks.pairing import no_abundance
from cospex.profiles.checks.scales import may_be_logs
from cospex.profiles.genes import check_shape
from cospex.profiles.index import build_index, index_settings
from cospex.profiles.load import choose_samples
from cospex.profiles.profile import Measurements, make_profile
from cospex.profiles.study import Study
from cospex.profiles.synonyms import DATES_ONLY, Synonyms
from cospex.readers.abundance import frame_abundance
from cospex.readers.datasets_sheet import Entry
from cospex.readers.ids import named
from cospex.readers.sample_spellings import Listed
from cospex.readers.samples_sheet import apply_sheet
from cospex.readers.sheet import Sheet
from cospex.readers.splicing.events import event_type
from cospex.readers.splicing.plain import frame_inclusion

log = logging.getLogger(__name__)

_SCALES = ("log", "linear", "counts")


def study_from_frames(
    expression: Mapping[str, pd.DataFrame] | None,
    inclusion: Mapping[str, pd.DataFrame] | None,
    hosts: Mapping[str, str] | None,
    config: Config,
    scale: str | None = None,
    *,
    groups: Mapping[str, str] | None = None,
    samples: Sheet | None = None,
    types: Mapping[str, str] | None = None,
    synonyms: Synonyms = DATES_ONLY,
    keep_twins: bool = False,
) -> Study:
    """Frames of features by samples, under their dataset's name, read as a folder's matrices are.

    `config` is complete. Without `expression`, the study is of splicing only. `groups` are by
    dataset, and `hosts` and `types` by exon.
    """
    if scale is not None and scale not in _SCALES:
        raise InputError(f"`scale` is `{scale}`. Use one of: {', '.join(_SCALES)}.")
    expression, layers = expression or {}, config["network"]["layers"]
    if layers == "genes":
        inclusion = None
    exons_only = layers == "exons" or (bool(inclusion) and not expression)
    if exons_only and not (inclusion and set(expression) <= set(inclusion)):
        raise InputError("A splicing-only study needs a frame of `inclusion` for each dataset.")
    names = expression if inclusion is None else inclusion
    if not exons_only and (not expression or set(names) != set(expression)):
        raise InputError("Give `expression`, and `inclusion` if any, a frame for each dataset.")
    exons = None
    if genes := {exon: named(gene) for exon, gene in _filled(hosts).items()}:
        exons = pd.DataFrame({"gene": genes}).assign(type="", chrom="", start=0, end=0, strand="")
    kinds = {exon: event_type(kind) for exon, kind in _filled(types).items()}
    profiles = []
    for entry in _entries(list(names), scale or "", _filled(groups), samples):
        (key,) = entry.abundance
        levels = None if inclusion is None else inclusion[key]
        data = _measurements(entry, expression.get(key), levels, kinds)
        profiles.append(
            make_profile(data, config["profiles"], named_exons=exons, synonyms=synonyms)
        )
    return build_index(
        profiles, keep_twins=keep_twins, synonyms=synonyms, **index_settings(config, exons_only)
    ).study


def _filled(labels: Mapping[str, str] | None) -> dict[str, str]:
    given = {} if labels is None else labels
    return {str(key): str(label) for key, label in given.items() if pd.notna(label) and label != ""}


def _entries(
    names: list[str], scale: str, groups: dict[str, str], samples: Sheet | None
) -> list[Entry]:
    """The rows that a datasets sheet would have, with a frame's name in place of its file."""
    for name in names:
        if "," in name:
            raise InputError(f"The dataset name `{name}` holds a comma. Rename it.")
    entries = [Entry(n, [n], False, scale=scale, group=groups.get(n, "")) for n in names]
    if samples is not None:
        entries = apply_sheet(entries, samples)
    if unknown := sorted(groups.keys() - {*names, *(entry.name for entry in entries)}):
        raise InputError(
            f"`groups` names `{unknown[0]}`, which is no dataset. Use the datasets' names as its "
            f"keys, such as `{names[0]}`."
        )
    return [replace(entry, group=groups.get(entry.name, entry.group)) for entry in entries]


def _measurements(
    entry: Entry, genes: pd.DataFrame | None, events: pd.DataFrame | None, kinds: dict[str, str]
) -> Measurements:
    (key,), wanted, levels = entry.abundance, Listed(entry.samples) or None, None
    if events is not None:
        levels = frame_inclusion(events, f"inclusion[{key!r}]", wanted)
        levels.events["type"] = [kinds.get(*row) for row in levels.events["type"].items()]
    if genes is None:
        assert levels is not None
        return choose_samples(entry, no_abundance(levels), levels)
    abundance = frame_abundance(genes, f"expression[{key!r}]", wanted, entry.scale)
    data = choose_samples(entry, abundance, levels)
    if levels is None:
        check_shape(data.abundance)
    if entry.scale:
        return data
    if may_be_logs(data.abundance.values.to_numpy()):
        return replace(data, scale="log")
    log.warning(
        '%s holds no logs, so it is normalised and logged, as with scale="linear".',
        abundance.source,
    )
    return data
