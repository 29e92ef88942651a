"""`cospex score`: do a study's findings replicate in datasets that were not mined?"""

from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cospex.kinds import Kind
from cospex.profiles.changed_inputs import staleness
from cospex.runtime.freshness import find_results
from cospex.runtime.logs import plain_errors, tell

if TYPE_CHECKING:
    from cospex.replication.verdicts import Replication

_PATH = click.Path(path_type=Path)
_CLASSES = {"significant": "q ≤ 0.05", "not_significant": "q > 0.05", "untested": "no q-value"}
_MARKS = {"": "", "_follows_host": ", follows hosts"}


@click.command()
@click.argument("study", type=_PATH)
@click.argument("sheet", type=_PATH)
@click.option("--out", required=True, type=_PATH, help="Folder of the tables.")
@click.option("--results", help="The study's results folder, in place of the config's.")
@click.option("--samples", type=_PATH, help="A samples sheet for the new datasets.")
@click.option("--exons", type=_PATH, help="A table of exons and hosts, in place of the config's.")
@click.option(
    "--draws",
    type=click.IntRange(min=19),
    default=9999,
    show_default=True,
    help="The most random sets behind one p-value.",
)
@click.option("--seed", type=click.IntRange(min=0), help="In place of the config's seed.")
@click.option("--cores", type=click.IntRange(min=1), default=1, help="Datasets tested at once.")
def score(
    study: Path,
    sheet: Path,
    out: Path,
    results: str | None,
    samples: Path | None,
    exons: Path | None,
    draws: int,
    seed: int | None,
    cores: int,
) -> None:
    """Test the families and programmes of STUDY in the new datasets that SHEET lists.

    SHEET is a datasets sheet. Relative paths in it start at STUDY, as in the study's own.
    """
    # Imported here, so that `cospex --help` does not wait for numba.
    from cospex.replication.scoring import score_study, write_replication

    given = {"datasets": sheet, "samples": samples, "exons": exons}
    with plain_errors():
        if warning := staleness(study, find_results(study, results)):
            click.echo(warning, err=True)
        sheets = {key: path for key, path in given.items() if path}
        found = score_study(study, sheets, draws, seed, results, cores)
        tell(write_replication(found, out))
    for kind, replication in found.items():
        _show(kind, replication)
    click.echo(f"Tables: {out}")


def _show(kind: Kind, found: "Replication") -> None:
    from cospex.mining.results import SIGNIFICANT
    from cospex.replication.verdicts import LEAST_MEMBERS

    if not kind.layer and not found.families["n_tested"].any():
        click.echo(
            f"No family can be tested: that takes {LEAST_MEMBERS} members of each of its layers "
            f"in one dataset. Their sample scores are of {' and '.join(found.sample_scores)}."
        )
        return
    layers = " and ".join(found.sample_scores) + " only" * (len(found.sample_scores) == 1)
    what = f"{kind.noun.capitalize()}s" if kind.layer else f"Families ({layers})"
    click.echo(f"{what} that replicate at q ≤ {SIGNIFICANT}, by their class when mined:")
    for (key, label), (suffix, mark) in product(_CLASSES.items(), _MARKS.items()):
        if len(rows := found.families[found.families["class"] == key + suffix]):
            line = f"  {label + mark:<28}{rows['replicates'].sum():,} of {len(rows):,}"
            if untested := (rows["n_tested"] == 0).sum():
                line += (
                    f" ({untested:,} untested: under {LEAST_MEMBERS} members of a layer present)"
                )
            click.echo(line)
