"""`fit_table`: the steps in order, with a record of each choice."""

import textwrap
import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from lessons_lib import metrics, solver
from lessons_lib.model import Array, sigmoid
from lessons_lib.tables import estimating
from lessons_lib.tables.cells import spelling
from lessons_lib.tables.columns import Name, Names, find_column, find_columns, typed
from lessons_lib.tables.design import (
    Design,
    Target,
    encode_target,
    learn_design,
    split_table,
)
from lessons_lib.tables.notes import assumptions, losses, separation
from lessons_lib.tables.roles import Columns, choose_columns

TOLERANCE = 1e-14  # of the loss, which gives the coefficients about seven digits


class SeparationError(ValueError):
    """Some columns predict the target without error, so no best coefficients exist."""


@dataclass(frozen=True, eq=False)
class TableFit:
    """A fitted model. `notes` says what was done to the table on the way."""

    coefficients: pd.DataFrame
    spread: pd.Series  # of each term: its standard deviation, or 1 if it holds only 0 and 1
    notes: list[str]
    target: Target  # with the labels of the rows used
    columns: Columns
    design: Design
    l2: float
    _table: pd.DataFrame  # typed

    @property
    def positive(self) -> str:
        """The value of the target whose probability the model gives."""
        return self.target.positive

    @property
    def per_spread(self) -> pd.DataFrame:
        """The coefficients for a rise of one `spread`, which can be compared across terms."""
        scaled = self.coefficients.iloc[1:, :2].mul(self.spread, axis=0)
        return estimating.coefficient_table(scaled["coefficient"], scaled["std_error"])

    def __repr__(self) -> str:
        notes = [textwrap.fill(note, 100, subsequent_indent="  ") for note in self.notes]
        shown = self.coefficients.drop(columns=["low", "high"])
        return "\n".join([*notes, "", shown.to_string(float_format="{:.4g}".format)])

    def predict(self, rows: pd.DataFrame | dict | list[dict]) -> pd.DataFrame:
        """Each row's `probability` and `prediction`, or else the `problem` that prevents them."""
        if isinstance(rows, pd.Series) or (
            isinstance(rows, dict) and not any(map(pd.api.types.is_list_like, rows.values()))
        ):
            rows = [dict(rows)]
        table = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(rows)
        problem = self.design.problems(table)
        usable = problem == ""
        weights = self.coefficients["coefficient"]
        X = self.design.matrix(table)[weights.index[1:]].to_numpy()
        p = np.full(len(table), np.nan)
        p[usable] = sigmoid(X[usable] @ weights.to_numpy()[1:] + weights.iloc[0])
        prediction = np.where(p >= 0.5, self.positive, self.target.negative).astype(object)
        prediction[~usable] = ""
        result = {"probability": p, "prediction": prediction, "problem": problem}
        return pd.DataFrame(result, table.index)

    def evaluate(self, test: pd.DataFrame | None = None, *, seed: int = 0) -> pd.DataFrame:
        """Scores on held-out rows, beside those of always guessing the commonest class.

        Given `test`, this model is scored on it. Otherwise a quarter of the table is held out,
        and the same columns, in the same roles, are fitted afresh on the rest.
        """
        if test is not None:
            return self._scores(test)
        train, test = split_table(self._table, self.target.name, seed=seed)
        labels = encode_target(train, self.target.name, self.positive)
        try:
            return _fit(train, labels, self.columns, self.l2)._scores(test)
        except SeparationError:  # fewer rows are easier to separate; the result names the penalty
            return _fit(train, labels, self.columns, _gentle_penalty(len(train)))._scores(test)

    def _scores(self, test: pd.DataFrame) -> pd.DataFrame:
        truth = encode_target(test, self.target.name, self.positive)
        if spelling(truth.negative) != spelling(self.target.negative):
            raise ValueError(f"Training lacked the test rows' class {truth.negative!r}.")
        y, p = truth.y.to_numpy(), self.predict(test)["probability"].to_numpy()
        scored = ~np.isnan(y + p)
        y, p = y[scored], p[scored]
        if len(set(y)) < 2:
            raise ValueError("Too few test rows can be predicted: both classes are needed.")
        share = self.target.y.mean()
        guess = self.positive if share >= 0.5 else self.target.negative
        scores = {
            f"model, l2={self.l2:g}" if self.l2 else "model": _measures(y, p),
            f"always {guess}": _measures(y, np.full(len(y), share)),
        }
        table = pd.DataFrame.from_dict(scores, orient="index")
        return table.assign(rows=len(y), skipped=len(test) - len(y))


def _measures(y: Array, p: Array) -> dict[str, float]:
    predicted = p >= 0.5
    low, high = metrics.accuracy_interval(y, predicted)
    accuracy = metrics.accuracy(y, predicted)
    return {"accuracy": accuracy, "low": low, "high": high, "auc": metrics.auc(y, p)}


def fit_table(
    table: pd.DataFrame,
    target: Name,
    features: Names | None = None,
    positive: Any = None,
    categorical: Names = (),
    *,
    l2: float = 0.0,
) -> TableFit:
    """Logistic regression of `target` on the other columns, over all the complete rows."""
    if not 0 <= l2 < np.inf:
        raise ValueError(f"l2 must be zero or a positive number; got {l2!r}.")
    target = find_column(table, target)
    features = None if features is None else find_columns(table, features)
    table = typed(table, None if features is None else [target, *features])
    labels = encode_target(table, target, positive)
    columns = choose_columns(table, target, features, categorical)
    fit = _fit(table, labels, columns, l2)
    used = fit.target.y
    if len(used) < labels.y.count() / 2:
        advice = "Fewer columns in features= would keep more."
        warnings.warn(f"{losses(table, target, columns)} {advice}", stacklevel=2)
    notes = [
        f"The model gives the probability that {target} is {labels.positive} "
        f"({int(used.sum()):,} of the {len(used):,} rows used) rather than {labels.negative}.",
        *table.attrs.get("notes", []),
        *(f"Left out {name}: {why}." for name, why in columns.left_out.items() if features is None),
        *([losses(table, target, columns)] if len(used) < len(table) else []),
        *assumptions(table, fit.design),
    ]
    return replace(fit, notes=notes + fit.notes)


def _fit(table: pd.DataFrame, labels: Target, columns: Columns, l2: float) -> TableFit:
    """The fit to a typed table whose columns have their roles."""
    is_complete = table[[labels.name, *columns.features]].notna().all(axis=1).to_numpy()
    rows, labels = table[is_complete], replace(labels, y=labels.y[is_complete])
    if not 0 < labels.y.sum() < len(rows):
        advice = "Too few are left; choose fewer columns with features=."
        raise ValueError(f"{losses(table, labels.name, columns)} {advice}")
    design = learn_design(rows, columns.features, columns.categorical)
    X, y = design.matrix(rows), labels.y.to_numpy()
    terms, notes = estimating.independent_columns(X, l2)
    X = X[terms]
    spread = estimating.spread_of(X)
    units = np.append(1, spread)  # scaled columns keep the penalty from depending on units
    scaled = X.to_numpy() / units[1:]
    with warnings.catch_warnings(action="ignore"):  # its verdict is read below
        best = solver.fit(scaled, y, l2=l2, tol=TOLERANCE)
    advice = (
        f"Add a penalty with l2={_gentle_penalty(len(y)):g}, "
        "or leave columns out with features=[...]."
    )
    if best.separable:
        cause = separation(design, rows, labels, pd.Series(best.w, terms))
        raise SeparationError(
            f"Separation: {cause}. The fit would improve for ever as coefficients grew, so no best "
            f"values exist. {advice}"
        )
    if not best.converged:
        raise ValueError(f"The fit did not converge. {advice}")
    values = pd.Series(np.append(best.b, best.w) / units, ["intercept", *terms])
    errors = estimating.standard_errors(scaled, best.w, best.b, l2) / units
    if l2 > 0:
        notes.append(
            f"The penalty l2={l2:g} pulls the coefficients towards zero, so the standard errors "
            "and intervals are only a rough guide."
        )
    coefficients = estimating.coefficient_table(values, errors)
    return TableFit(coefficients, spread, notes, labels, columns, design, l2, table)


def _gentle_penalty(m: int) -> float:
    """About 1 / m: the penalty of a standard normal prior on each scaled coefficient."""
    return float(f"{1 / m:.0e}")
