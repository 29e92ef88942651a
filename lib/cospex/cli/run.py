"""`cospex run`: Snakemake on the packaged workflow."""

import os
import sys
from pathlib import Path

import click

from cospex.config import read_config, read_settings
from cospex.paths import ROOT
from cospex.runtime.locks import unlock_if_killed
from cospex.runtime.logs import plain_errors
from cospex.runtime.machine import prepare_scratch
from cospex.runtime.resources import machine_memory

WORKFLOW = ROOT / "workflow"


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("study", type=click.Path(path_type=Path))
@click.option(
    "--configfile",
    "overlays",
    multiple=True,
    help="Settings to lay over the study's config, such as config/paper.yaml.",
)
@click.option("--profile", help="`slurm`, or a Snakemake profile of your own.")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def run(
    study: Path, overlays: tuple[str, ...], profile: str | None, arguments: tuple[str, ...]
) -> None:
    """Run the workflow on STUDY. All other ARGUMENTS go to Snakemake.

    The targets are networks, families, enrichment, queries and parameter_study. The default is
    everything up to the report.
    """
    with plain_errors():
        read_config(study)
        files = [_overlay(name, study) for name in overlays]
        # Snakemake's own message would quote the faulty line, with any password in it.
        for file in files:
            read_settings(Path(file))
        prepare_scratch(study / ".snakemake")
    command = [sys.executable, "-m", "snakemake"]
    if files:
        command += ["--configfile", *files]
    if not profile:
        # So that no more jobs run at once than fit. The user's own --resources replace it.
        command += ["--resources", f"mem_mb={machine_memory() // 10**6}"]
    else:
        shipped = WORKFLOW / "profiles" / profile
        # In the place of the laptop's profile, whose settings would outrank it.
        chosen = shipped if shipped.is_dir() and not Path(profile).is_dir() else profile
        command += ["--workflow-profile", "none", "--profile", str(chosen)]
    command += ["--snakefile", str(WORKFLOW / "Snakefile"), "--directory", str(study), *arguments]
    unlock_if_killed(study, command)
    os.execv(sys.executable, command)


def _overlay(name: str, study: Path) -> str:
    """The study's own file of that name comes before one in the working directory."""
    for path in (study / name, Path(name)):
        if path.is_file():
            return str(path.resolve())
    raise click.ClickException(f"{name} is neither in {study} nor here. Mend --configfile.")
