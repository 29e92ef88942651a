"""What the report's rules need: resources (MB and minutes), and entries of `snakemake --report`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from cospex.paths import ROOT

# Networks are mapped, arrays are copied a few times, and tables grow as frames and as JSON.
_MEMORY_PER_BYTE = {".net": 1, ".npz": 3, ".tsv": 20}


def memory(inputs: Iterable[str]) -> int:
    sizes = (_MEMORY_PER_BYTE.get(p.suffix, 0) * p.stat().st_size for p in map(Path, inputs))
    return int(700 + sum(sizes) / 1e6)


def runtime(inputs: Iterable[str]) -> int:
    return int(10 + sum(Path(path).stat().st_size for path in inputs) / 5e8)


def caption(name: str) -> str:
    return str(ROOT / "workflow" / "report" / f"{name}.rst")


def entry(category: str, name: str, label: str) -> dict[str, Any]:
    """The arguments of Snakemake's `report`. `name` is the caption's."""
    return {"caption": caption(name), "category": category, "labels": {"Result": label}}
