"""From a CSV file of a million rows to coefficients: `tables` beside pandas with statsmodels."""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from lessons_lib.model import sigmoid
from lessons_lib.tables import fit_table, read_table

ROWS = 1_000_000
REPEATS = 5  # the median discards the first, which pays for imports
# Columns of numbers, columns of text, and the share of rows with a gap in the last column.
SHAPES = [(10, 0, 0.0), (8, 2, 0.0), (3, 1, 0.0), (8, 2, 0.02)]


def write_table(path: Path, numbers: int, texts: int, gaps: float) -> None:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(ROWS, numbers))
    z = X @ rng.normal(scale=0.5, size=numbers)
    table = pd.DataFrame((50 + 10 * X).round(3)).add_prefix("x")
    for j in range(texts):
        codes = rng.integers(4, size=ROWS)
        table[f"region{j}"] = np.array(["east", "north", "south", "west"])[codes]
        z += 0.3 * codes - 0.5
    table["y"] = pd.array(rng.random(ROWS) < sigmoid(z), "Int64")
    table.loc[rng.random(ROWS) < gaps, "y"] = pd.NA
    table.to_csv(path, index=False)


def with_tables(path: Path) -> np.ndarray:
    return fit_table(read_table(path), "y").coefficients[["coefficient", "std_error"]].to_numpy()


def with_statsmodels(path: Path) -> np.ndarray:
    import statsmodels.api as sm

    table = pd.read_csv(path)
    if table["y"].hasnans:
        table = table.dropna()
    X = pd.get_dummies(table.drop(columns="y"), drop_first=True, dtype=float)
    result = sm.Logit(table["y"], sm.add_constant(X)).fit(disp=False)
    return np.column_stack([result.params, result.bse])


def main() -> None:
    print("| columns | `tables` | pandas and statsmodels | ratio | largest relative difference |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for numbers, texts, gaps in SHAPES:
            write_table(path, numbers, texts, gaps)
            seconds, results = np.empty((REPEATS, 2)), {}
            for repeat in range(REPEATS):
                for k, way in enumerate((with_tables, with_statsmodels)):
                    start = time.perf_counter()
                    results[k] = way(path)
                    seconds[repeat, k] = time.perf_counter() - start
            ours, theirs = np.median(seconds, axis=0)
            difference = np.abs(results[0] / results[1] - 1).max()
            print(
                f"| {numbers} numeric, {texts} text, {gaps:.0%} gaps | {ours:.2f} s "
                f"| {theirs:.2f} s | {ours / theirs:.2f} | {difference:.0e} |"
            )
