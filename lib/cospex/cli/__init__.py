"""The `cospex` command."""

import click

from cospex.cli.check import check
from cospex.cli.init import init
from cospex.cli.query import query
from cospex.cli.run import run
from cospex.cli.score import score


@click.group(commands=[init, check, run, query, score])
@click.version_option(package_name="cospex")
def main() -> None:
    """Find co-expressed genes whose exons are co-spliced in the same RNA-seq datasets."""
