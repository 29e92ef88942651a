"""The tables of `enrichment/`, which are the same for every kind of finding."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from cospex.enrichment.plan import EVENT_TABLES
from cospex.paths import file_key
from cospex.runtime.files import read_result
from cospex.stats.fdr import benjamini_hochberg

_SHARES = "reference families enriched enriched_share random_share"
_FOLD = "fold fold_low fold_high fold_is_bound"
_COUNTS = "overlap set_size expected p_value q_value"
_OF_EVENTS = {
    "event_features": f"family feature direction {_COUNTS}",
    "words": f"family word region direction {_COUNTS} factors merged members",
    "word_maps": "family word site position up down matched",
    "motif_positions": f"family factor term region direction {_COUNTS}",
    "splicing_targets": f"family factor term {_COUNTS} direction n_agreeing n_signed sign_p_value "
    "members",
}
# A factor is listed from this p-value on, since its evidence adds to that of other tests.
_LISTED = 0.05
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
        **_OF_EVENTS,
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
    *("feature", "direction", "word", "region", "merged", "site"),
]


def as_table(rows: list[dict] | pd.DataFrame, name: str) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=COLUMNS[name])


def stack(parts: Iterable[pd.DataFrame], name: str) -> pd.DataFrame:
    filled = [part[COLUMNS[name]] for part in parts if len(part)]
    return pd.concat(filled, ignore_index=True) if filled else as_table([], name)


def passing(tests: pd.DataFrame, max_q: float) -> pd.DataFrame:
    """One finding's tests with a `q_value` below that, best first."""
    tests = tests.assign(q_value=benjamini_hochberg(tests["p_value"].to_numpy()))
    return tests[tests["q_value"] < max_q].sort_values(["p_value", "expected"], kind="stable")


def best_of_each(tests: pd.DataFrame) -> pd.DataFrame:
    """One finding's best test of each `factor`, with Bonferroni's correction for the factor's
    tests in its `p_value`, and a `q_value` over the factors. Best first."""
    best = tests.sort_values("p_value", kind="stable").drop_duplicates("factor")
    counts = best["factor"].map(tests["factor"].value_counts())
    p_values = (best["p_value"] * counts).clip(upper=1).to_numpy()
    best = best.assign(p_value=p_values, q_value=benjamini_hochberg(p_values))
    return best[best["p_value"] <= _LISTED].sort_values("p_value", kind="stable")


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
    event_features: pd.DataFrame
    words: pd.DataFrame
    word_maps: pd.DataFrame
    motif_positions: pd.DataFrame
    splicing_targets: pd.DataFrame

    @property
    def tested(self) -> set[str]:
        """The references' names."""
        return {*self.enriched, *self.matches["reference"]}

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
        if name not in EVENT_TABLES
    }
    return Enrichment(enriched, **tables)
