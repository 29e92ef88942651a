"""What the references say of each candidate regulator, and the weight that this gives it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.associations.candidates import Candidates
from cospex.associations.peers import Following
from cospex.associations.tables import LINES
from cospex.enrichment.plan import MOTIFS, TRANSCRIPTION
from cospex.enrichment.tables import Enrichment
from cospex.kinds import SPLICING, Kind
from cospex.mining.results import SIGNIFICANT
from cospex.readers.references.factor_names import factors_of
from cospex.runtime.files import NUMBER_FORMAT, split_list
from cospex.stats.e_values import log_e_values
from cospex.stats.pooling import two_sided

# Their terms are named after no factor, even where one starts with a symbol.
_WITHOUT_FACTORS = ("go", "corum", "interactions")
# Most factors that bind an intron promote the exon before it, and repress the one after it.
_PROMOTES = {"downstream": 1, "upstream": -1, "exon": 0}
_SIGNS = {"up": 1, "down": -1, "both": 0, "": 0}
_TYPES: dict[str, type] = {"family": str, "factor": str, "line": str, "region": str, "effect": int}
_CHANCES = ["p_value", "q_value", "sign_p_value"]
_TYPES |= dict.fromkeys(_CHANCES, float)


def no_tests() -> pd.DataFrame:
    return pd.DataFrame(columns=[*_TYPES, "gene"]).astype(_TYPES | {"gene": int})


def reference_tests(enrichment: Mapping[Kind, Enrichment], candidates: Candidates) -> pd.DataFrame:
    """The listed tests of a `family` and a factor, which is the study's `gene` of that row.

    `effect` is 1 if the test has the factor raise the finding's score, -1 if lower it, or 0.
    """
    parts = [part for item in enrichment.items() for part in _tests(*item) if len(part)]
    tests = pd.concat([no_tests(), *parts], ignore_index=True)[list(_TYPES)]
    tests = tests.fillna({"region": "", "effect": 0, "sign_p_value": 1}).astype(_TYPES)
    # As the files have them, so that the workflow and Python give one table.
    tests[_CHANCES] = tests[_CHANCES].map(lambda chance: float(NUMBER_FORMAT % chance))
    rows = {factor: candidates.index.protein_rows(factor) for factor in tests["factor"].unique()}
    tests = tests.assign(gene=[rows[factor] for factor in tests["factor"]]).explode("gene")
    return tests.dropna(subset="gene").astype({"gene": int}).reset_index(drop=True)


def _tests(kind: Kind, found: Enrichment) -> Iterator[pd.DataFrame]:
    motifs, targets = found.motif_positions, found.splicing_targets
    effects = motifs["region"].map(_PROMOTES) * motifs["direction"].map(_SIGNS)
    yield motifs.assign(line="motif", effect=effects)
    yield targets.assign(line="targets", effect=targets["direction"].map(_SIGNS))
    for name, table in found.enriched.items():
        # What binds the hosts' promoters says nothing of their splicing.
        if name not in _WITHOUT_FACTORS and not (kind == SPLICING and name in TRANSCRIPTION):
            # A set of `gene_sets` is a factor's if its name starts with that factor.
            named = zip(table["factors"], table["term"], strict=True)
            factors = [split_list(listed) or factors_of(term) for listed, term in named]
            # Its q-value allows for the factor's other terms, which are not listed.
            yield (
                table.assign(factor=factors, p_value=table["q_value"])
                .assign(line="motif" if name in MOTIFS else "targets")
                .explode("factor")
                .dropna(subset="factor")
            )


def best_lines(
    tests: pd.DataFrame, families: Sequence[str], candidates: NDArray, found: Following
) -> pd.DataFrame:
    """The best of the `tests` for each `line`, `core` and `row`, which are places in `families`
    and `candidates`. `agrees` is empty where the test or the expression has no direction."""
    tests = tests.assign(
        core=pd.Index(families).get_indexer(tests["family"]),
        row=pd.Index(candidates).get_indexer(tests["gene"]),
    ).query("core >= 0 and row >= 0")
    z = found.z[tests["core"], tests["row"]]
    leaning = tests["effect"] * np.where(two_sided(z) <= SIGNIFICANT, np.sign(z), 0)
    tests = tests.assign(agrees=leaning.map({1: True, -1: False}).astype(object))
    # A knockdown shows what the factor does. The rule for a motif's position has exceptions.
    tests["contradicts"] = (tests["line"] == "targets") & (leaning < 0)
    # The whole window and a region of it are one line, and only the region has a position.
    keys, directed = ["line", "core", "row"], tests["region"].ne("") | tests["effect"].ne(0)
    tests["leads"] = directed & (tests["q_value"] <= SIGNIFICANT)
    tests = tests.sort_values(["leads", "p_value"], ascending=[False, True], kind="stable")
    tests[["p_value", "q_value"]] = tests.groupby(keys)[["p_value", "q_value"]].transform("min")
    return tests.drop_duplicates(keys)


def log_odds(lines: pd.DataFrame, shape: tuple[int, int]) -> NDArray[np.float32]:
    """Cores × candidates: how much likelier the `best_lines` make each than one without any."""
    lines, odds = lines[~lines["contradicts"]], np.zeros(shape, np.float32)
    gains = log_e_values(lines[["p_value", "sign_p_value"]].to_numpy()) - log_e_values(np.ones(1))
    np.add.at(odds, (lines["core"], lines["row"]), gains.sum(axis=1))
    return odds


def with_lines(pairs: pd.DataFrame, lines: pd.DataFrame) -> pd.DataFrame:
    """The `tested_pairs` with the columns of their `best_lines`, and which lines `support` them."""
    supported = {"expression": pairs["q_value"] <= SIGNIFICANT}
    # Where expression alone has chosen a few factors, no correction for all others is due.
    n_tests = pairs["n_following"] * lines["line"].nunique()
    for line in LINES:
        own = pairs[["core", "row"]].merge(lines[lines["line"] == line], how="left")
        enriched = own["q_value"] <= SIGNIFICANT
        pairs = pairs.assign(
            **{
                f"{line}_p_value": own["p_value"],
                f"{line}_q_value": own["q_value"].where(enriched),
                f"{line}_agreement": own["agrees"],
            }
        )
        if line == "motif":
            pairs["motif_region"] = own["region"].fillna("")
        chosen = own["p_value"] * n_tests <= SIGNIFICANT
        supported[line] = (enriched | chosen) & own["contradicts"].ne(True)
    marks = zip(*supported.values(), strict=True)
    return pairs.assign(support=[",".join(compress(supported, own)) for own in marks])
