"""The `cospex` command."""

import click

from cospex.cli.check import check
from cospex.cli.init import init
from cospex.cli.query import query
from cospex.cli.run import run


@click.group(commands=[init, check, run, query])
@click.version_option(package_name="cospex")
def main() -> None:
    """Find co-expressed genes whose exons are co-spliced in the same RNA-seq datasets."""
