"""The `qc_NAME` columns of the samples sheet: technical measures, such as RIN or depth."""

import logging

from cospex.readers.sheet import Sheet
from cospex.readers.trait_columns import known_cells, numbers_in

logger = logging.getLogger(__name__)

PREFIX = "qc_"


def read_quality(sheet: Sheet) -> dict[str, dict[int, float]]:
    """By column, the number on each line that has one."""
    found = {}
    for column in sorted(column for column in sheet.columns if column.startswith(PREFIX)):
        numbers = numbers_in(sheet, column, known_cells(sheet, column))
        if numbers is None:
            logger.warning("%s: `%s` holds no numbers, so it is not used.", sheet.path, column)
        else:
            found[column] = numbers.dropna().to_dict()
    return found
