"""The largest study that cospex takes."""

from cospex.errors import InputError

LIMITS = {"datasets": 5_000, "genes": 200_000, "exons": 500_000}


def check_count(kind: str, count: int, source: str, holder: str = "the study") -> None:
    if count > LIMITS[kind]:
        remedy = (
            "Split the study" if kind == "datasets" else "Raise the thresholds under `profiles`"
        )
        raise InputError(
            f"{source}: {holder} has {count:,} {kind}; the limit is {LIMITS[kind]:,}. {remedy}."
        )
