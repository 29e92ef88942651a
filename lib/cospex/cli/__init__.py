"""The `cospex` command."""

import click

from cospex.cli.check import check
from cospex.cli.init import init
from cospex.cli.query import query
from cospex.cli.run import run
from cospex.cli.score import score
from cospex.runtime.logs import plain_errors
from cospex.runtime.machine import require_address_space


class _PlainGroup(click.Group):
    """Memory may run out as early as a command's imports."""

    def invoke(self, ctx: click.Context) -> object:
        with plain_errors():
            require_address_space()
            return super().invoke(ctx)


@click.group(cls=_PlainGroup, commands=[init, check, run, query, score])
@click.version_option(package_name="cospex")
def main() -> None:
    """Find co-expressed genes whose exons are co-spliced in the same RNA-seq datasets."""
