"""`cospex init`: lay out a new study."""

import shlex
from pathlib import Path

import click

from cospex.paths import ROOT


@click.command()
@click.argument("study", type=click.Path(path_type=Path, file_okay=False))
@click.option("--example", is_flag=True, help="Set up the simulated example, ready to run.")
def init(study: Path, example: bool) -> None:
    """Write a commented config, a datasets sheet and paper.yaml to STUDY/config."""
    shipped = ROOT / "config"
    own = shipped if example else shipped / "template"
    sources = {
        "config.yaml": [own / "config.yaml", *([] if example else [own / "references.yaml"])],
        "datasets.tsv": [own / "datasets.tsv"],
        "paper.yaml": [shipped / "paper.yaml"],
    }
    folder = study / "config"
    if taken := [name for name in sources if (folder / name).exists()]:
        raise click.ClickException(
            f"{folder / taken[0]} exists, and nothing was written. Choose a new folder."
        )
    folder.mkdir(parents=True, exist_ok=True)
    for name, parts in sources.items():
        (folder / name).write_bytes(b"\n".join(part.read_bytes() for part in parts))
    edit = "" if example else f"Fill in config.yaml and datasets.tsv in {folder}. "
    click.echo(f"{edit}Run: cospex run {shlex.quote(str(study))} --cores 2")
