"""Refuse datasets that cannot meet on one index, or that are the same data twice."""

import hashlib
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from cospex.errors import InputError
from cospex.profiles.profile import Profile

_MIN_SHARED = 0.1
# Fewer shared hosts than this say nothing about the genome build.
_MIN_HOSTS = 20


def check_agreement(profiles: Sequence[Profile]) -> None:
    _refuse_copies(profiles)
    if pair := _apart(profiles, _share_genes):
        one, other = pair
        raise InputError(
            f"{one.source} and {other.source} share almost no gene (`{one.genes['id'].iloc[0]}` "
            f"against `{other.genes['id'].iloc[0]}`). Use one kind of gene id, or give an "
            "`annotation` that has both; and check that neither table is transposed."
        )
    spliced = [profile for profile in profiles if len(profile.exons)]
    if spliced and (pair := _apart(spliced, _share_exons)):
        one, other = pair
        placed = one.exons["start"].any() and other.exons["start"].any()
        remedy = (
            "They seem to be on different genome builds: use one for all datasets"
            if placed
            else "Use the same exon ids in both, or give coordinates in the `exons` table"
        )
        raise InputError(
            f"The datasets `{one.name}` and `{other.name}` share genes but almost none of their "
            f"exons. {remedy}."
        )


def _apart(
    profiles: Sequence[Profile], meet: Callable[[Profile, Profile], bool]
) -> tuple[Profile, Profile] | None:
    """Two datasets that no chain of meeting datasets joins."""
    reached, waiting = [profiles[0]], list(profiles[1:])
    for profile in reached:
        verdicts = [(other, meet(profile, other)) for other in waiting]
        reached += [other for other, met in verdicts if met]
        waiting = [other for other, met in verdicts if not met]
    return (profiles[0], waiting[0]) if waiting else None


def _share_genes(one: Profile, other: Profile) -> bool:
    shared = _among(one.genes["key"], other.genes["key"]).sum()
    return bool(shared >= _MIN_SHARED * min(len(one.genes), len(other.genes)))


def _share_exons(one: Profile, other: Profile) -> bool:
    hosts = one.exons["host"][_among(one.exons["host"], other.exons["host"])].nunique()
    agreeing = one.exons["host"][_among(one.exons["key"], other.exons["key"])].nunique()
    return bool(hosts < _MIN_HOSTS or agreeing >= _MIN_SHARED * hosts)


def _among(items: pd.Series, others: pd.Series) -> np.ndarray:
    known = set(others.tolist())
    return np.array([item in known for item in items.tolist()], dtype=bool)


def _refuse_copies(profiles: Sequence[Profile]) -> None:
    seen: dict[bytes, Profile] = {}
    for profile in profiles:
        if not profile.expression.size + profile.inclusion.size:
            continue
        digest = hashlib.sha256()
        for values in (profile.expression, profile.inclusion):
            # Sorted, so that the order of rows and samples hides no copy.
            digest.update(np.sort(values[np.isfinite(values)]).astype(np.float32).tobytes())
        first = seen.setdefault(digest.digest(), profile)
        if first is not profile and _same_genes(first, profile):
            raise InputError(
                f"The datasets `{first.name}` ({first.source}) and `{profile.name}` "
                f"({profile.source}) hold the same values, so everything in them would seem to "
                "recur. Remove one from the sheet."
            )


def _same_genes(one: Profile, other: Profile) -> bool:
    """A copy with relabelled genes is a control, and no duplicate."""
    levels = [profile.genes["level"].to_numpy() for profile in (one, other)]
    if not one.expression.size:
        levels = [_mean_inclusion(profile) for profile in (one, other)]
    return len(levels[0]) == len(levels[1]) and np.allclose(*levels)


def _mean_inclusion(profile: Profile) -> np.ndarray:
    return np.nanmean(profile.inclusion, axis=1)
