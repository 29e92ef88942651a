"""`cospex query`: the module around given genes or exons, or a gene's targets."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cospex.config import study_config
from cospex.errors import InputError
from cospex.paths import CONFIG_FILE
from cospex.profiles.changed_inputs import staleness
from cospex.runtime.freshness import find_results
from cospex.runtime.logs import plain_errors, tell
from cospex.runtime.manifest import Manifest

if TYPE_CHECKING:
    import pandas as pd

    from cospex.query.answer import Answer

_SHOWN = 15


@click.command()
@click.argument("arguments", nargs=-1, required=True, metavar="STUDY NODE...")
@click.option("--out", required=True, type=click.Path(path_type=Path), help="Folder of the tables.")
@click.option("--results", help="The study's results folder, in place of the config's.")
@click.option(
    "--networks",
    "edge_lists",
    multiple=True,
    type=click.Path(path_type=Path),
    help="An edge list, or a folder of them, in place of STUDY. May be repeated.",
)
@click.option("--targets", is_flag=True, help="Rank the events that follow one gene's expression.")
@click.option("--absolute", is_flag=True, help="Count an edge list's negative weights by size.")
@click.option("--plain/--grown", default=None, help="Run the published chain and nothing more.")
@click.option("--alpha", type=float, help="The prior's share in the chain, above 0 and up to 1.")
@click.option("--power", type=float, help="The power that sharpens the weights.")
@click.option("--max-size", type=int, help="The most nodes in a module.")
@click.option("--shuffles", type=int, help="The number of shuffles behind the p-value.")
@click.option("--seed", type=click.IntRange(min=0), help="The seed of the shuffles.")
def query(
    arguments: tuple[str, ...],
    out: Path,
    results: str | None,
    edge_lists: tuple[Path, ...],
    targets: bool,
    absolute: bool,
    **options: Any,
) -> None:
    """Find the module around NODEs, genes or exons by id or symbol, in the networks of STUDY.

    Options that are not given come from the study's config.
    """
    chosen = {key: value for key, value in options.items() if value is not None}
    with plain_errors():
        if not targets:
            _module(arguments, out, results, edge_lists, absolute, chosen)
        elif edge_lists or absolute or chosen.keys() - {"seed"}:
            raise InputError("--targets takes a study and one gene, with --out and --results only.")
        else:
            _targets(arguments, out, results)
    click.echo(f"Tables:   {out}")


def _module(
    arguments: tuple[str, ...],
    out: Path,
    results: str | None,
    edge_lists: tuple[Path, ...],
    absolute: bool,
    chosen: dict[str, Any],
) -> None:
    # Imported here, so that `cospex --help` does not wait for numba.
    from cospex.query.answer import run_query, write_answer
    from cospex.query.networks import open_study

    if edge_lists:
        from cospex.query.edge_lists import open_edge_lists

        if results:
            raise InputError("--results is for a study. Give either it or --networks.")
        if files := [name for name in arguments if Path(name).is_file()]:
            raise InputError(
                f"{files[0]} is a file, not a node. Put --networks before each edge list, "
                "or give their folder."
            )
        answer = run_query(open_edge_lists(edge_lists, absolute), arguments, **chosen)
    else:
        study = _study(arguments[0], results)
        if absolute:
            raise InputError("--absolute is for edge lists. A study has network.gene_weights.")
        config = study_config(study)
        settings = config["query"] | {"seed": config["seed"]} | chosen
        answer = run_query(open_study(study, results=results), arguments[1:], **settings)
    _write(vars(answer), out, lambda: write_answer(answer, out))
    _show(answer)


def _targets(arguments: tuple[str, ...], out: Path, results: str | None) -> None:
    from cospex.mining.results import SIGNIFICANT
    from cospex.query.stored import open_profiles, write_tables
    from cospex.query.targets import find_targets

    study = _study(arguments[0], results)
    whole, dropped = open_profiles(study, find_results(study, results))
    gene = " ".join(arguments[1:])
    found = find_targets(whole, gene, dropped)
    _write(vars(found), out, lambda: write_tables(vars(found), out))
    events, datasets = found.targets, found.target_datasets
    correlated, specific = (events[["sampling_q_value", "q_value"]] <= SIGNIFICANT).sum()
    click.echo(
        f"Of {len(events):,} events, {correlated:,} correlate with {gene}, and {specific:,} more "
        f"closely than events do with an unrelated gene (q <= {SIGNIFICANT})."
    )
    hosts = events["symbol"].where(events["symbol"] != "", events["host"])
    _show_list("Hosts:" if specific else "Nearest:", hosts[: specific or _SHOWN].drop_duplicates())
    weighty = datasets[datasets["weight"] > 0]
    _show_list("Datasets:", weighty["dataset"] + weighty["weight"].map(" {:.0%}".format))


def _study(name: str, results: str | None) -> Path:
    study = Path(name)
    if not (study / CONFIG_FILE).is_file():
        raise InputError(
            f"{study} is no study: it has no {CONFIG_FILE}. Name the study folder first, "
            "or give edge lists with --networks."
        )
    if warning := staleness(study, find_results(study, results)):
        click.echo(warning, err=True)
    return study


def _write(names: Iterable[str], out: Path, write: Callable[[], None]) -> None:
    """An earlier answer that was edited since is kept."""
    manifest = Manifest(out, name=".manifest.query")
    tables = [out / f"{name}.tsv" for name in names]
    tell(manifest.clear(filter(manifest.altered, tables)))
    write()
    manifest.record(tables)


def _show(answer: "Answer") -> None:
    from cospex.query.answer import labels

    summary, members, other = answer.summary.iloc[0], answer.members, answer.other_layer
    click.echo(summary["verdict"])
    nearest = members[~members["given"]].head(0 if summary["has_module"] else _SHOWN)
    other_name = "genes" if summary["layer"] == "exons" else "exons"
    lines = {
        "Members:": labels(members[members["in_module"] & summary["has_module"]], summary["layer"]),
        "Nearest:": labels(nearest, summary["layer"]),
        "Datasets:": answer.contributions["dataset"][answer.contributions["active"]],
        "Coupled:": labels(other[other["coupled"].astype(bool)], other_name),
        "Families:": answer.overlaps["family"],
        "Programmes:": answer.programmes["family"],
    }
    for label, names in lines.items():
        _show_list(label, names)


def _show_list(label: str, names: "pd.Series") -> None:
    if len(names):
        more = f" and {len(names) - _SHOWN:,} more" if len(names) > _SHOWN else ""
        click.echo(f"{label:<9} {', '.join(names.iloc[:_SHOWN])}{more}")
