"""The tables of `enrichment/`, which are the same for every kind of finding."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from cospex.paths import file_key
from cospex.runtime.files import read_result

_SHARES = "reference families enriched enriched_share random_share"
_FOLD = "fold fold_low fold_high fold_is_bound"
COLUMNS = {
    name: columns.split()
    for name, columns in {
        "summary": f"{_SHARES} {_FOLD}",
        "folds": f"{_SHARES} {_FOLD} subset draw min_datasets min_heaviness",
        "terms": "reference subset term name families random_families",
        "factors": "reference subset factor families random_families",
        "matches": "reference terms ids nodes matched_nodes match_rate universe",
        "skipped": "reference reason",
        "pairs": "subset draw pairs linked_pairs random_pairs random_linked_pairs fold",
    }.items()
}
_TEST = ["family", "term", "name", "overlap", "p_value", "q_value"]
TERM_COLUMNS = [
    *_TEST,
    *("tested_set", "set_size", "term_size", "universe", "members", "plain_p_value", "factors"),
]
LINK_COLUMNS = [
    *_TEST,
    *("transcription_factor", "splicing_factor", "mediator", "mediator_partners"),
    *("direct", "mediators"),
]
_TEXT = [
    *("reference", "reason", "subset", "draw", "family", "term", "name", "tested_set", "members"),
    *("factor", "factors", "transcription_factor", "splicing_factor", "mediator", "mediators"),
]


@dataclass(frozen=True)
class Enrichment:
    """A data frame for each file of the same name. `enriched` has the table of each tested
    reference, under its name in the config."""

    enriched: dict[str, pd.DataFrame]
    summary: pd.DataFrame
    folds: pd.DataFrame
    terms: pd.DataFrame
    factors: pd.DataFrame
    matches: pd.DataFrame
    skipped: pd.DataFrame
    pairs: pd.DataFrame

    def table(self, key: str) -> pd.DataFrame:
        """By the name of its file. A reference that was not tested has no rows."""
        if key in COLUMNS:
            return getattr(self, key)
        untested = pd.DataFrame(columns=LINK_COLUMNS if key == "interactions" else TERM_COLUMNS)
        return {file_key(name): table for name, table in self.enriched.items()}.get(key, untested)


def no_enrichment(skipped: Mapping[str, str]) -> Enrichment:
    """With no rows but the reasons why references were `skipped`."""
    tables = {name: pd.DataFrame(columns=columns) for name, columns in COLUMNS.items()}
    tables["skipped"] = pd.DataFrame(skipped.items(), columns=COLUMNS["skipped"])
    return Enrichment({}, **tables)


def read_enrichment(home: str | Path) -> Enrichment:
    """From a kind's folder. A table that the run did not write has no rows."""

    def table(key: str, columns: list[str]) -> pd.DataFrame:
        path = Path(home) / "enrichment" / f"{key}.tsv"
        found = read_result(path, _TEXT) if path.is_file() else pd.DataFrame(columns=columns)
        return found.assign(**{column: "" for column in columns if column not in found})

    tables = {name: table(name, columns) for name, columns in COLUMNS.items()}
    enriched = {
        name: table(file_key(name), LINK_COLUMNS if name == "interactions" else TERM_COLUMNS)
        for name in tables["matches"]["reference"]
    }
    return Enrichment(enriched, **tables)
