"""Regular expressions on whole columns, in Arrow's engine. pandas hands many to Python's, which is far slower."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc


def replaced(texts: pd.Series, pattern: str, replacement: str) -> pd.Series:
    found = pc.replace_substring_regex(pa.array(texts, pa.large_string()), pattern, replacement)
    return pd.Series(found, texts.index, "str")


def having(texts: pd.Series, pattern: str) -> pd.Series:
    found = pc.match_substring_regex(pa.array(texts, pa.large_string()), pattern).fill_null(False)
    return pd.Series(found.to_numpy(zero_copy_only=False), texts.index)
