"""`cospex check`: find a study's problems, sizes and needs before any long job."""

import logging
import os
import shutil
import sys
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cospex.config import Config, load_config
from cospex.errors import InputError
from cospex.kinds import kinds_of
from cospex.runtime.machine import size_text
from cospex.runtime.resources import machine_memory

if TYPE_CHECKING:
    from cospex.profiles.inputs import Inputs
    from cospex.profiles.study import Nodes, Study


@click.command()
@click.argument("study", type=click.Path(path_type=Path), default=".")
@click.option(
    "--cores",
    type=click.IntRange(1),
    default=os.cpu_count(),
    help="Those of the run. [default: all]",
)
@click.option(
    "--memory",
    type=click.FloatRange(0, min_open=True),
    help="The GB that a job can have, as on a cluster's node. [default: this machine's]",
)
def check(study: Path, cores: int, memory: float | None) -> None:
    """Read the inputs of STUDY, and report problems, sizes, and the disk, memory and time."""
    from cospex.networks.build import layer_names
    from cospex.profiles.cohorts import describe_cohorts, unsearched

    notes = logging.StreamHandler(sys.stdout)
    notes.setFormatter(logging.Formatter("Note: %(message)s"))
    logging.getLogger("cospex").addHandler(notes)
    futile = ""
    try:
        config = load_config(study)
        with chdir(study):
            problems, whole = _report_inputs(config, cores, memory)
            problems += _report_references(config, whole.nodes if whole else None)
        if whole:
            kinds = kinds_of(layer_names(whole.nodes))
            futile = unsearched(whole, kinds, config)
            if cohorts := describe_cohorts(whole, kinds, config):
                click.echo(f"Note: {cohorts}")
    except InputError as problem:
        problems = [str(problem)]
    finally:
        logging.getLogger("cospex").removeHandler(notes)
    for text in dict.fromkeys(problems):
        click.echo(f"cospex: {text}", err=True)
    if problems:
        sys.exit(1)
    click.echo(f"Warning: {futile}" if futile else "No problems found.")


def _report_inputs(
    config: Config, cores: int, gigabytes: float | None
) -> tuple[list[str], "Study | None"]:
    # Imported here, so that `cospex --help` does not wait for pandas.
    from cospex.associations.checkup import check_associations
    from cospex.profiles.checks.groups import describe_groups
    from cospex.profiles.checkup import check_inputs
    from cospex.profiles.dropped import describe_dropped
    from cospex.profiles.inputs import survey_inputs
    from cospex.readers.splicing.events import EVENT_TYPES
    from cospex.readers.table import first_few

    try:
        inputs = survey_inputs(config)
    except InputError as problem:
        return [str(problem)], None
    if config["example"] and not all(Path(file).is_file() for file in inputs.files):
        click.echo("The example's inputs are simulated by its first run.")
        return [str(problem) for problem in inputs.problems], None
    counted = [entry.name for entry in inputs.entries if entry.of_junctions]
    if counted and "RI" in config["profiles"]["events"]:
        click.echo(f"Note: junction counts give no retained introns (RI): {first_few(counted)}.")
    at_hand, refused = _report_download(inputs, config)
    checkup = check_inputs(at_hand, config)
    if not checkup.datasets.empty:
        click.echo(
            checkup.datasets.to_string(index=False, na_rep="-", float_format="{:.0%}".format)
        )
    if at_hand is not inputs:
        return checkup.problems + refused, None
    if checkup.index:
        for line in describe_groups(checkup.index.study.datasets, checkup.index.shared_samples):
            click.echo(f"Note: {line}")
        if dropped := describe_dropped(checkup.index.dropped):
            heading = f"\nDropped, as {config['results']}/profiles/dropped.tsv will list:"
            click.echo("\n  ".join([heading, *dropped]))
    if not checkup.index:
        return checkup.problems, None
    nodes = checkup.index.study.nodes
    faults, traits = check_associations(config, checkup.index.study, inputs.recount3)
    problems = checkup.problems + faults
    if traits:
        click.echo("\n  ".join(["\nTraits, as they were read:", *traits]))
    counts = nodes.exons["type"].value_counts()
    types = ", ".join(f"{counts[kind]:,} {kind}" for kind in EVENT_TYPES if kind in counts)
    click.echo(
        f"\nNodes:  {len(nodes.genes):,} genes and {len(nodes.exons):,} exons"
        f"{f' or other events ({types})' if types else ''}"
    )
    _report_costs(checkup.index.study, config, cores, gigabytes)
    return problems, checkup.index.study


def _report_download(inputs: "Inputs", config: Config) -> tuple["Inputs", list[str]]:
    """The inputs without the studies of recount3 that are yet to come, and those ones' problems."""
    from cospex.profiles.recount3 import preview_download
    from cospex.readers.recount3.layout import Mirror

    mirror = Mirror.of(config["recount3"])
    if not (inputs.recount3 and mirror.is_remote):
        return inputs, []
    annotation = [p for p in mirror.annotation.values() if mirror.path(p) in inputs.files]
    awaited = {
        accession: study
        for accession, study in inputs.recount3_by_accession.items()
        if not all(Path(file).is_file() for file in (inputs.annotation, *study["files"].values()))
    }
    if not awaited:
        return inputs, []
    lines, problems = preview_download(mirror, awaited.values(), annotation)
    if lines:
        click.echo(
            "\n  ".join(["From recount3, to be read once the run has fetched them:", *lines])
        )
    entries = [e for e in inputs.entries if not (e.recount3 and e.recount3["accession"] in awaited)]
    return replace(inputs, entries=entries), problems


def _report_costs(study: "Study", config: Config, cores: int, gigabytes: float | None) -> None:
    from cospex.networks.estimate import estimate

    costs, memory = estimate(study, config), 1e9 * gigabytes if gigabytes else machine_memory()
    folder = next(each for each in Path(config["results"], "any").parents if each.is_dir())
    free, seconds = shutil.disk_usage(folder).free, costs.seconds / cores**0.9
    click.echo(
        f"Disk:   {size_text(costs.disk)} of profiles and networks; {size_text(free)} is free\n"
        f"Memory: at most {size_text(costs.memory)} for the largest job, of {size_text(memory)}\n"
        f"Time:   about {_duration(seconds)} on {cores} core{'s' * (cores > 1)}, for a first run"
    )
    if costs.disk > free or costs.memory > memory:
        click.echo("Note: the run may not fit. Raise the thresholds under `profiles` to shrink it.")


def _report_references(config: Config, nodes: "Nodes | None") -> list[str]:
    from cospex.enrichment.checkup import check_references

    checkup = check_references(config, nodes)
    for name, reason in checkup.skipped.items():
        click.echo(f"Note: the reference `{name}` will be skipped. {reason}")
    for address in checkup.unfetched:
        click.echo(f"Note: {address} is not checked yet. The run will download it.")
    return checkup.problems


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{round(seconds + 5, -1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:,.1f} h"
