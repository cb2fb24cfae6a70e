import pandas as pd


def print_table(table: pd.DataFrame) -> None:
    """As Markdown, ready for the docs."""
    cells = table.map(
        lambda cell: (
            "" if pd.isna(cell) else f"{cell:.4f}".removesuffix(".0000") if isinstance(cell, float) else str(cell)
        )
    )
    for row in [list(table), ["---"] * table.shape[1], *cells.to_numpy()]:
        print(f"| {' | '.join(row)} |")
    print(flush=True)


def ratios(seconds: pd.DataFrame) -> pd.DataFrame:
    """For showing the columns `other` and `this` of a table of seconds by work."""
    columns = {
        "The other version": seconds.other.map("{:.2f} s".format, na_action="ignore"),
        "This one": seconds.this.map("{:.2f} s".format),
        "This ÷ the other": (seconds.this / seconds.other).map("{:.2f}".format, na_action="ignore"),
    }
    return pd.DataFrame(columns).rename_axis("Work").reset_index()
