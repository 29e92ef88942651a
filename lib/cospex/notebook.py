"""Data frames in, families out."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from cospex.config import complete
from cospex.errors import InputError
from cospex.mining.pipeline import mine
from cospex.mining.results import Results
from cospex.profiles.frames import study_from_frames

_SETTINGS = ("seed", "profiles", "network", "mining", "significance")


def find_families(
    expression: Mapping[str, pd.DataFrame],
    inclusion: Mapping[str, pd.DataFrame] | None = None,
    hosts: Mapping[str, str] | None = None,
    *,
    scale: str = "log",
    **settings: Any,
) -> Results:
    """Mine a study in memory, and return the workflow's tables as data frames.

    `expression` and `inclusion` hold a frame of features by samples under each dataset's name.
    Without `inclusion` the study is gene-only. `hosts` maps each exon's id to its gene's.
    With `scale` "linear", expression is normalised and logged first. `settings` are the config's
    `seed`, `profiles`, `network`, `mining` and `significance`.
    """
    if unknown := sorted(settings.keys() - set(_SETTINGS)):
        raise InputError(f"find_families has no `{unknown[0]}`. Use: {', '.join(_SETTINGS)}.")
    config = complete({"datasets": "", **settings}, "find_families")
    return mine(study_from_frames(expression, inclusion, hosts, config, scale), config)
