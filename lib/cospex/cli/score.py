"""`cospex score`: known findings in new samples, whether they replicate, and the traits."""

from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cospex.errors import InputError
from cospex.kinds import Kind
from cospex.runtime.logs import plain_errors, tell

if TYPE_CHECKING:
    import pandas as pd

    from cospex.replication.verdicts import Replication

_PATH = click.Path(path_type=Path)
_CLASSES = {"significant": "q ≤ 0.05", "not_significant": "q > 0.05", "untested": "no q-value"}
_MARKS = {"": "", "_follows_host": ", follows hosts"}
# As the config's `report.samples`.
_SAMPLES = {"anonymous": None, "named": True, "summary": False}


@click.command()
@click.argument("study", type=_PATH, metavar="SIGNATURES_OR_STUDY")
@click.argument("sheet", type=_PATH)
@click.option("--out", required=True, type=_PATH, help="Folder of the tables and the report.")
@click.option("--results", help="The study's results folder, in place of the config's.")
@click.option("--samples", type=_PATH, help="A samples sheet for the new datasets, with traits.")
@click.option("--annotation", type=_PATH, help="A GTF or GFF3 file, which transcripts need.")
@click.option("--exons", type=_PATH, help="A table of exons and hosts, in place of the config's.")
@click.option("--gene-ids", type=_PATH, help="A table of synonyms, as references.gene_ids.")
@click.option(
    "--report",
    type=click.Choice(list(_SAMPLES)),
    help="Whether the page names samples, or shows none. [default: anonymous, or the study's]",
)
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
    annotation: Path | None,
    exons: Path | None,
    gene_ids: Path | None,
    report: str | None,
    draws: int,
    seed: int | None,
    cores: int,
) -> None:
    """Score the new datasets that SHEET lists, test what replicates, and relate it to traits.

    The findings are those of a signatures.tsv, or of a study folder. SHEET is a datasets sheet.
    Relative paths in it start here or, with a study, at that folder.
    """
    # Imported here, so that `cospex --help` does not wait for numba.
    from threadpoolctl import threadpool_limits

    from cospex import notebook
    from cospex.report.scored_files import members_met, require_own_folder, write_score

    # The matrices are small, and idle threads would only spin.
    with plain_errors(), threadpool_limits(1):
        require_own_folder(out, filter(None, [study, sheet, samples]))
        if results and not study.is_dir():
            raise InputError(f"--results is for a study folder, and {study} is none. Leave it out.")
        found = notebook.score(
            notebook.open_run(study, results) if study.is_dir() else study,
            sheet,
            samples=samples,
            annotation=annotation,
            exons=exons,
            gene_ids=gene_ids,
            draws=draws,
            seed=seed,
            cores=cores,
        )
        config = found.findings.config
        page = config["report"] | ({"samples": _SAMPLES[report]} if report else {})
        findings = replace(found.findings, config=config | {"report": page})
        tell(write_score(findings, found.tables, out))
    click.echo(" ".join(members_met(found.members)))
    for kind, replication in found.scoring.replication.items():
        _show(kind, replication)
    _show_traits(found.traits)
    click.echo(f"The report is {out / 'report.html'}, beside the tables.")


def _show_traits(traits: "pd.DataFrame") -> None:
    from cospex.mining.results import SIGNIFICANT
    from cospex.readers.table import first_few

    for trait, rows in traits.groupby("trait"):
        tied = rows[rows["q_value"] <= SIGNIFICANT].sort_values("p_value")["family"].unique()
        click.echo(f"With {trait} at q ≤ {SIGNIFICANT}: {first_few(list(tied), 5) or 'none'}")


def _show(kind: Kind, found: "Replication") -> None:
    from cospex.mining.results import SIGNIFICANT
    from cospex.profiles.presence import MIN_SAMPLES
    from cospex.replication.verdicts import LEAST_MEMBERS

    if not found.families["n_tested"].any():
        click.echo(
            f"No {kind.noun} can be tested for replication: that takes {MIN_SAMPLES} samples, and "
            f"{LEAST_MEMBERS} members of each of its layers, in one dataset. Their sample scores "
            f"are of {' and '.join(found.sample_scores)}."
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
                    f" ({untested:,} untested: under {LEAST_MEMBERS} members of a layer, or hosts)"
                )
            click.echo(line)
