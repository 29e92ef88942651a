"""`cospex init`: lay out a new study."""

import shlex
from pathlib import Path

import click

from cospex.paths import ROOT


@click.command()
@click.argument("study", type=click.Path(path_type=Path, file_okay=False))
@click.option("--example", is_flag=True, help="Set up the simulated example, ready to run.")
@click.option(
    "--recount3",
    "accessions",
    metavar="ACCESSION...",
    multiple=True,
    help="Fill the sheet with these studies: SRA accessions, GTEx tissues or TCGA cohorts.",
)
@click.option(
    "--organism",
    type=click.Choice(["human", "mouse"], case_sensitive=False),
    default="human",
    help="That of the recount3 studies. [default: human]",
)
@click.argument("further", nargs=-1, metavar="")
def init(
    study: Path, example: bool, accessions: tuple[str, ...], organism: str, further: tuple[str, ...]
) -> None:
    """Write a commented config, a datasets sheet and paper.yaml to STUDY/config."""
    if further and not accessions:
        raise click.UsageError(f"Unexpected `{further[0]}`. Accessions follow --recount3.")
    if example and accessions:
        raise click.UsageError("Give either --example or --recount3.")
    shipped = ROOT / "config"
    own = shipped if example else shipped / "template"
    sources = {
        "config.yaml": [own / "config.yaml", *([] if example else [own / "references.yaml"])],
        "datasets.tsv": [own / "datasets.tsv"],
        "paper.yaml": [shipped / "paper.yaml"],
    }
    texts = {
        name: "\n".join(part.read_text("utf-8") for part in parts)
        for name, parts in sources.items()
    }
    if accessions:
        texts |= _for_recount3(texts["config.yaml"], [*accessions, *further], organism)
    folder = study / "config"
    if taken := [name for name in sources if (folder / name).exists()]:
        raise click.ClickException(
            f"{folder / taken[0]} exists, and nothing was written. Choose a new folder."
        )
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    quoted = shlex.quote(str(study))
    first = "" if example else f"Fill in config.yaml and datasets.tsv in {folder}. "
    if accessions:
        first = f"For the samples and the download's size: cospex check {quoted}\n"
    click.echo(f"{first}Run: cospex run {quoted} --cores 2")


def _for_recount3(config: str, words: list[str], organism: str) -> dict[str, str]:
    """The config and the sheet. No connection is made."""
    # Imported here, so that `cospex --help` does not wait for pandas.
    from cospex.readers.recount3.layout import as_accession

    names = (as_accession(name, organism) for word in words for name in word.split(",") if name)
    rows = "".join(f"{name}\t{name}\n" for name in dict.fromkeys(names))
    if not rows:
        raise click.UsageError("Give --recount3 an accession, such as SRP009615.")
    config = config.replace("\nannotation:", "\n# annotation:")
    if organism != "human":
        config = config.replace(
            "# recount3:\n#   organism: human", f"recount3:\n  organism: {organism}"
        )
    return {"config.yaml": config, "datasets.tsv": f"dataset\trecount3\n{rows}"}
