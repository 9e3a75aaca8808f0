"""Reads the CSV that the command line and the dashboard write."""

from __future__ import annotations

import os
import re
from typing import IO, TYPE_CHECKING

if TYPE_CHECKING:
    from pandas import DataFrame

SIGN = "[=+@\uff1d\uff0b\uff0d\uff20-]"
# The apostrophes that keep text from being a formula, or from being trimmed.
GUARD = re.compile(rf"\A'(?='*(?:{SIGN}|\s|.*\s\Z))|(?<=[;\t\r\n])'(?=['\"]*{SIGN})", re.DOTALL)


def read_export(file: str | os.PathLike[str] | IO[str] | IO[bytes]) -> DataFrame:
    """The CSV of `asktell export` or `asktell ask --csv`, as a frame for `tell_dataframe`.

    Every cell is the text that was told. `pandas.read_csv` alone would round numbers, turn `007`
    into 7 and `None` into an empty cell, and keep the apostrophe of `'-OMe`.
    """
    import pandas as pd

    frame = pd.read_csv(file, dtype=str, keep_default_na=False)
    return frame.rename(columns=lambda heading: GUARD.sub("", heading)).replace(GUARD, "")
