"""Reading Parquet files."""

import io
import re
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec

import polars as pl

from dagsmith.data.cells import Sheet
from dagsmith.data.frames import read_frame
from dagsmith.data.limits import check_shape
from dagsmith.runtime.errors import InputError

_ORDER_LOST = (
    "the file declares ordered categories, whose order and unused levels are lost "
    "unless pyarrow is installed"
)


def read_parquet(raw: bytes) -> Sheet:
    """The columns of a Parquet file."""
    try:
        scan = pl.scan_parquet(io.BytesIO(raw))
        check_shape(scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
        # Polars drops the order of categories that pandas wrote; pyarrow keeps it.
        written_by_pandas = pl.read_parquet_metadata(io.BytesIO(raw)).get("pandas", "")
        ordered = re.search(r'"ordered":\s*true', written_by_pandas)
        if ordered and find_spec("pyarrow"):
            return read_frame(import_module("pyarrow.parquet").ParquetFile(io.BytesIO(raw)).read())
        sheet = read_frame(scan.collect())
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"it is not valid Parquet: {error}") from error
    return replace(sheet, notes=(_ORDER_LOST,)) if ordered else sheet
