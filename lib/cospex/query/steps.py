"""The workflow's job of this package, from a study folder to files."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from cospex.errors import InputError
from cospex.paths import CONFIG_FILE
from cospex.query.answer import run_query, write_answer
from cospex.query.networks import open_study
from cospex.runtime.freshness import find_results

logger = logging.getLogger(__name__)


def write_queries(
    study: Path,
    queries: Mapping[str, Sequence[str]],
    settings: Mapping[str, Any],
    seed: int,
    results: str | None = None,
) -> None:
    paths = find_results(study, results)
    networks = open_study(study, results=paths.folder)
    for name, nodes in queries.items():
        try:
            answer = run_query(networks, nodes, name=name, seed=seed, **settings)
        except InputError as error:
            raise InputError(f"{CONFIG_FILE}, query `{name}`: {error}") from error
        write_answer(answer, study / paths.query(name))
        logger.info("%s: %s", name, answer.summary.at[0, "verdict"])
