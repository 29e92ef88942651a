"""The workflow's two jobs of this package, from a study folder to files."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from cospex.errors import InputError
from cospex.files import write_result
from cospex.paths import CONFIG_FILE, STUDY_FILE
from cospex.profiles.study import load_dataset
from cospex.query.answer import run_query, search_settings, write_answer
from cospex.query.diagnostics import diagnose
from cospex.query.listed import query_folder
from cospex.query.networks import open_study

logger = logging.getLogger(__name__)


def write_queries(
    study: Path, queries: Mapping[str, Sequence[str]], settings: Mapping[str, Any], seed: int
) -> None:
    networks = open_study(study)
    for name, nodes in queries.items():
        try:
            answer = run_query(networks, nodes, name=name, seed=seed, **settings)
        except InputError as error:
            raise InputError(f"{CONFIG_FILE}, query `{name}`: {error}") from error
        write_answer(answer, study / query_folder(name))
        logger.info("%s: %s", name, answer.summary.at[0, "verdict"])


def write_diagnostics(study: Path, seed: int, path: str | Path) -> None:
    """The panel's queries use the default settings, so that studies can be compared."""
    networks = open_study(study, with_families=False)
    datasets = (load_dataset(study / STUDY_FILE, name) for name in networks.datasets)
    table = diagnose(networks, datasets, search_settings({}), seed)
    for name, note in table.loc[table["flagged"], ["dataset", "note"]].to_numpy():
        logger.warning("%s is flagged. %s", name, note)
    write_result(table, path)
