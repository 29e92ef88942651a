"""Memory (MB) of an enrichment job, from the size of its references."""

from pathlib import Path

from cospex.enrichment.plan import Analysis


def analysis_memory(analysis: Analysis, input_mb: float) -> int:
    genome = analysis.files.get("genome")
    tables = [Path(path) for path in analysis.inputs if path != genome]
    tables_mb = sum(path.stat().st_size for path in tables if path.exists()) / 2**20
    # Beyond 100 MB, most of a file is other organisms' rows or peaks, and those cost little.
    references = min(30 * tables_mb, 3000)
    # The genome is read a chromosome at a time.
    chromosome = min(20 * input_mb, 1500) if genome else 0
    return int(600 + references + chromosome)
