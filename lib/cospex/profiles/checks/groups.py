"""Join datasets that are not independent evidence into groups."""

from collections.abc import Sequence

import pandas as pd
from scipy.cluster.hierarchy import DisjointSet

from cospex.profiles.study import Dataset


def join_groups(datasets: Sequence[Dataset], shared: pd.DataFrame) -> tuple[Dataset, ...]:
    """Link datasets by their stated `group` and by the rows of `shared_samples`.

    A group keeps the stated names in it, joined by `+`, or else takes its first dataset's name.
    """
    linked = DisjointSet(dataset.name for dataset in datasets)
    spellings: dict[str, str] = {}
    firsts: dict[str, str] = {}
    for dataset in sorted(datasets, key=lambda dataset: dataset.name):
        spelling = " ".join(dataset.group.split())
        if key := spelling.casefold():
            linked.merge(firsts.setdefault(key, dataset.name), dataset.name)
            spellings.setdefault(firsts[key], spelling)
    for one, other in zip(shared["dataset"], shared["other_dataset"], strict=True):
        linked.merge(one, other)
    labels: dict[str, str] = {}
    taken: set[str] = set()
    # Stated names go first, so that it is a made-up name that yields where two collide.
    for members in sorted(linked.subsets(), key=lambda m: (m.isdisjoint(spellings), min(m))):
        label = "+".join(sorted(spellings[name] for name in members & spellings.keys()))
        if label or len(members) > 1:
            label = label or min(members)
            while label in taken:
                label += "+"
            taken.add(label)
        labels |= dict.fromkeys(members, label)
    return tuple(dataset.changed(group=labels[dataset.name]) for dataset in datasets)


def describe_groups(datasets: Sequence[Dataset], shared: pd.DataFrame) -> list[str]:
    """A sentence for each group, and for each pair of datasets that share samples."""
    members: dict[str, list[str]] = {}
    for dataset in datasets:
        members.setdefault(dataset.group, []).append(dataset.name)
    lines = [
        f"The group `{group}` counts as one dataset: {', '.join(names)}."
        for group, names in members.items()
        if group and len(names) > 1
    ]
    for (one, other), rows in shared.groupby(["dataset", "other_dataset"]):
        columns = [
            ours if ours == theirs else f"{ours} = {theirs}"
            for ours, theirs in zip(rows["sample"], rows["other_sample"], strict=True)
        ]
        lines.append(
            f"`{one}` and `{other}` share {len(rows)} sample{'s' * (len(rows) > 1)}, by their "
            f"values: {', '.join(columns)}."
        )
    return lines
