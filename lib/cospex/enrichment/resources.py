"""Memory (MB) of the job that reads the references, from their size."""

from collections.abc import Collection
from pathlib import Path

from cospex.enrichment.plan import Analysis


def laying_memory(analyses: Collection[Analysis]) -> int:
    """The files are read one after another, and little of each is kept."""
    return max(map(_reading_memory, analyses), default=600)


def _reading_memory(analysis: Analysis) -> int:
    sizes = {
        path: Path(path).stat().st_size / 2**20 for path in analysis.inputs if Path(path).exists()
    }
    # The genome is read a chromosome at a time.
    chromosome = min(20 * sizes.pop(analysis.files.get("genome", ""), 0), 1500)
    # Beyond 100 MB, most of a file is other organisms' rows or peaks, and those cost little.
    return int(600 + min(30 * sum(sizes.values()), 3000) + chromosome)
