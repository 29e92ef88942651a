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
from cospex.profiles.normal_tissue import with_normals_apart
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
from cospex.readers.table import first_few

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
    to_score: bool = False,
) -> Study:
    """Frames of features by samples, under their dataset's name, read as a folder's matrices are.

    `config` is complete. A dataset may lack either layer. `groups` are by
    dataset, and `hosts` and `types` by exon.
    """
    if scale is not None and scale not in _SCALES:
        raise InputError(f"`scale` is `{scale}`. Use one of: {', '.join(_SCALES)}.")
    expression, layers = expression or {}, config["network"]["layers"]
    inclusion = {} if layers == "genes" else inclusion or {}
    exons_only = layers == "exons" or (bool(inclusion) and not expression)
    if exons_only and not (inclusion and set(expression) <= set(inclusion)):
        raise InputError("A splicing-only study needs a frame of `inclusion` for each dataset.")
    if not (expression or inclusion):
        raise InputError("Give `expression`, `inclusion` or both, with a frame for each dataset.")
    if expression and inclusion and (alone := sorted(expression.keys() ^ inclusion.keys())):
        log.warning("In only one of `expression` and `inclusion`: %s.", first_few(alone))
    exons = None
    if genes := {exon: named(gene) for exon, gene in _filled(hosts).items()}:
        exons = pd.DataFrame({"gene": genes}).assign(type="", chrom="", start=0, end=0, strand="")
    kinds = {exon: event_type(kind) for exon, kind in _filled(types).items()}
    whole = [
        Entry(n, [n] * (n in expression), False, [n] * (n in inclusion), scale or "")
        for n in dict.fromkeys([*inclusion, *expression])
    ]
    entries, profiles = _as_listed(whole, _filled(groups), samples), []

    def frames(entry: Entry) -> list[pd.DataFrame | None]:
        keys = (expression, entry.abundance), (inclusion, entry.inclusion)
        return [tables[own[0]] if own else None for tables, own in keys]

    def names(entry: Entry) -> list[list[str]]:
        return [[] if frame is None else list(map(str, frame.columns)) for frame in frames(entry)]

    sought = ["exons"] if exons_only else ["genes", "exons"]
    for entry in entries if to_score else with_normals_apart(entries, names, sought):
        genes_frame, events_frame = frames(entry)
        data = _measurements(entry, genes_frame, events_frame, kinds)
        profiles.append(
            make_profile(data, config["profiles"], None, exons, True, synonyms, to_score)
        )
    settings = index_settings(config, exons_only)
    return build_index(profiles, to_score=to_score, synonyms=synonyms, **settings).study


def _filled(labels: Mapping[str, str] | None) -> dict[str, str]:
    given = {} if labels is None else labels
    return {str(key): str(label) for key, label in given.items() if pd.notna(label) and label != ""}


def _as_listed(entries: list[Entry], groups: dict[str, str], samples: Sheet | None) -> list[Entry]:
    """`entries` are the rows of a datasets sheet, with a frame's name in place of its file."""
    names = [entry.name for entry in entries]
    for name in names:
        if "," in name:
            raise InputError(f"The dataset name `{name}` holds a comma. Rename it.")
    entries = [replace(entry, group=groups.get(entry.name, "")) for entry in entries]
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
    (key,), wanted, levels = entry.abundance or entry.inclusion, Listed(entry.samples) or None, None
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
