"""Read a download of TCGA SpliceSeq, which places events by its own exon numbers only."""

import pandas as pd

from cospex.readers.numbers import full_rows, is_number, read_numbers
from cospex.readers.splicing.events import Event, Inclusion, event_frame, event_type
from cospex.readers.splicing.plain import as_shares
from cospex.readers.table import Table, distinct_samples

_NOT_SAMPLES = (
    *("", "symbol", "as_id", "splice_type", "exons", "from_exon", "to_exon", "novel_splice"),
    *("pct_with_values", "psi_range", "std_psi"),
)


def read_spliceseq(table: Table) -> Inclusion:
    """An event is called `symbol_id_type`, which is the same in every cohort."""
    _, first = next(full_rows(table), (0, [""] * len(table.header)))
    samples = [
        c for c, key in enumerate(table.keys) if key not in _NOT_SAMPLES and is_number(first[c])
    ]
    distinct_samples(table, [table.header[column] for column in samples])
    labels = [table.column(key) for key in ("symbol", "splice_type", "exons") if table.has(key)]
    values, text = read_numbers(table, table.column("as_id"), samples, labels)
    rows = [(number.removesuffix(".0"), *cells) for number, *cells in text.itertuples()]
    values.index = pd.Index([f"{symbol}_{number}_{kind}" for number, symbol, kind, *_ in rows])
    events = [Event(symbol, symbol, type=event_type(kind)) for _, symbol, kind, *_ in rows]
    source = str(table.path)
    described = event_frame(events, values.index)
    if table.has("exons"):
        described["exon_number"] = text["exons"].to_numpy()
    return Inclusion(as_shares(values, source), described, source, "spliceseq")
