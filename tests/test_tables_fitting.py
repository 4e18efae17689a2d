"""`fit_table` and its steps, against statsmodels, scikit-learn and published fits."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from lessons_lib import tables
from lessons_lib.datasets import PENGUINS
from lessons_lib.tables import SeparationError, fit_table, read_table

M = 200


def survey(m=M):
    rng = np.random.default_rng(0)
    age, dose = rng.integers(20, 70, m), rng.normal(5, 2, m).round(2)
    town = rng.choice(["York", "bath", "Leeds"], m)
    z = 0.05 * (age - 45) - 0.4 * (dose - 5) + (town == "York")
    y = (rng.logistic(size=m) < z).astype(int)
    return pd.DataFrame({"age": age, "dose": dose, "town": town, "y": y}, range(2, m + 2))


@pytest.fixture
def table():
    return survey()


@pytest.fixture(scope="module")
def clean():
    return fit_table(survey(), "y")


def edited(table, rows, name, value):
    table = table.astype({name: object})
    table.loc[rows, name] = value
    return table


def assert_same_model(fit, other):
    pd.testing.assert_frame_equal(fit.coefficients, other.coefficients, rtol=1e-6)


def assert_matches_statsmodels(fit, formula, table):
    expected = smf.logit(formula, table).fit(disp=False)
    columns = [expected.params, expected.bse, expected.conf_int()]
    oracle = pd.concat(columns, axis=1).rename({"Intercept": "intercept"})
    oracle.index = [re.sub(r"(?:C\()?(\w+).*\[T\.(.*)\]", r"\1=\2", t) for t in oracle.index]
    assert sorted(fit.coefficients.index) == sorted(oracle.index)
    found = fit.coefficients.loc[oracle.index].to_numpy()
    assert_allclose(found[:, :4], oracle, rtol=1e-5)
    slopes = oracle.index != "intercept"  # its odds may overflow
    assert_allclose(found[slopes, 4:], np.exp(oracle.iloc[slopes, [0, 2, 3]]), rtol=1e-4)


def test_spector_and_mazzeos_published_fit():
    fit = fit_table(sm.datasets.spector.load_pandas().data, "GRADE").coefficients
    assert fit["coefficient"].round(3).tolist() == [-13.021, 2.826, 0.095, 2.379]
    assert fit["std_error"].round(3).tolist() == [4.931, 1.263, 0.142, 1.065]


def test_the_penguins_match_statsmodels():
    fit = fit_table(read_table(PENGUINS), "sex")
    penguins = pd.read_csv(PENGUINS).dropna()
    formula = "male ~ " + " + ".join(penguins.columns.drop("sex"))
    assert_matches_statsmodels(fit, formula, penguins.assign(male=(penguins.sex == "male") * 1))
    assert "Missing values cost 11 of 344 rows" in str(fit)


def test_numeric_codes_as_categories():
    votes = sm.datasets.anes96.load_pandas().data.astype({"educ": int})
    fit = fit_table(votes, "vote", ["selfLR", "educ", "income"], categorical=["educ"])
    assert_matches_statsmodels(fit, "vote ~ selfLR + C(educ) + income", votes)


def test_a_table_of_several_blocks():
    table = survey(20_000)
    assert_matches_statsmodels(fit_table(table, "y", ["age", "dose"]), "y ~ age + dose", table)


@pytest.mark.parametrize("factor, offset", [(1e-8, 0), (1e9, 0), (1, 1e7)])
def test_coefficients_are_in_the_files_units(table, clean, factor, offset):
    fit = fit_table(table.assign(dose=table.dose * factor + offset), "y")
    found, expected = (f.coefficients.loc["dose"].iloc[:4] for f in (fit, clean))
    assert_allclose(found * factor, expected, rtol=1e-6)


def test_a_penalty_matches_scikit_learn_on_scaled_columns(table):
    fit = fit_table(table, "y", l2=0.05)
    X = fit.design.matrix(table)
    scale = [X.age.std(ddof=0), X.dose.std(ddof=0), 1, 1]
    oracle = LogisticRegression(C=1 / (0.05 * M), solver="newton-cholesky", tol=1e-12)
    oracle.fit(X / scale, table.y)
    expected = np.append(oracle.intercept_, oracle.coef_[0] / scale)
    assert_allclose(fit.coefficients["coefficient"], expected, rtol=1e-5)
    assert "rough guide" in fit.notes[-1]


@pytest.mark.parametrize(
    "negatives, positives, positive",
    [
        ([1], [2], "2"),
        ([-1], [1], "1"),
        ([9.0], [10.0], "10"),
        ([False], [True], "True"),
        (["no", "No", " NO"], ["yes"], "yes"),
        (["FALSE", False], ["TRUE"], "TRUE"),
        (["B"], ["M"], "M"),
        (["nein"], ["ja"], "ja"),
        (["нет"], ["да"], "да"),
        (["No disease"], ["Disease"], "Disease"),
        (["Unchecked"], ["Checked"], "Checked"),
        (["no_churn"], ["churn"], "churn"),
        (["inactive"], ["active"], "active"),
        (["didn't buy"], ["bought"], "bought"),
        (["未感染"], ["感染"], "感染"),
        (["阴性"], ["阳性"], "阳性"),
    ],
)
def test_targets_in_any_spelling(table, clean, negatives, positives, positive):
    spellings = [(negatives, positives)[y] for y in table.y]
    fit = fit_table(table.assign(y=[s[i % len(s)] for i, s in enumerate(spellings)]), "y")
    assert_same_model(fit, clean)
    assert fit.positive == positive
    assert f"y is {positive} ({table.y.sum()} of the {M} rows" in fit.notes[0]


def test_choosing_the_other_class_flips_the_signs(table, clean):
    flipped = fit_table(table, "y", positive=0).coefficients
    assert_allclose(flipped["coefficient"], -clean.coefficients["coefficient"], rtol=1e-6)


def test_the_reference_is_first_in_sorted_order_or_in_a_categorical(table, clean):
    assert list(clean.coefficients.index) == ["intercept", "age", "dose", "town=Leeds", "town=York"]
    assert "town=bath" in str(clean)
    ordered = table.assign(town=pd.Categorical(table.town, ["York", "Hull", "Leeds", "bath"]))
    assert fit_table(ordered, "y").design.levels == {"town": ["York", "Leeds", "bath"]}


def test_a_level_in_another_case_is_the_same_level(table, clean):
    fit = fit_table(edited(table, table.index[table.town == "York"][:3], "town", "YORK "), "y")
    assert_same_model(fit, clean)
    assert "In town, 'YORK' counts as 'York'." in fit.notes


def test_unsuitable_columns_are_left_out_with_a_reason(table, clean):
    rng = np.random.default_rng(1)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(9, size=M), unit="D")
    extras = {
        "n": (np.arange(M), "a row number"),
        "PatientID": (rng.integers(10**6, size=M), "an id"),
        "record no": (rng.integers(10**6, size=M), "an id"),
        "account": (rng.integers(10**8, 10**9, size=M), "an id"),
        "entry": (rng.integers(1, 4, size=M).cumsum(), "an id"),
        "remark": ([f"seen by nurse {k}" for k in range(M)], "free text"),
        "visit": (days, "dates"),
        "typed": (days.strftime("%d/%m/%Y"), "dates"),
        "spelt": (days.strftime("%a, %d %B %Y"), "dates"),
        "packed": (20_240_100 + days.day, "dates"),
        "start date": (45_000 + days.day, "dates"),
        "site": ("north", "the same in every row"),
        "weight": (np.where(np.arange(M) < 30, rng.random(M), np.nan), "empty in 170 of 200"),
    }
    fit = fit_table(table.assign(**{name: values for name, (values, _) in extras.items()}), "y")
    assert_same_model(fit, clean)
    for name, (_, reason) in extras.items():
        assert any(note.startswith(f"Left out {name}:") and reason in note for note in fit.notes)


def test_lookalikes_of_dates_and_ids_are_kept(table):
    rng = np.random.default_rng(1)
    extras = {
        "band": rng.choice(["Decile 1", "Decile 2"], M),
        "month": rng.choice(["may", "jun"], M),
        "age group": rng.choice(["10-14", "15-19"], M),
        "price": np.sort(rng.integers(100_000, 999_999, M)),
        "paid": rng.integers(2, size=M),
    }
    assert tables.choose_columns(table.assign(**extras), "y").left_out == {}


def test_a_column_that_is_asked_for_is_used(table):
    fit = fit_table(table.assign(id=np.arange(M)), "Y", features=["ID", 0])
    assert list(fit.coefficients.index) == ["intercept", "id", "age"]


def test_missing_values_are_counted(table):
    gappy = edited(edited(table, [2, 3, 4], "dose", "NA"), [4, 5], "town", None)
    fit = fit_table(gappy, "y")
    assert_same_model(fit, fit_table(table.loc[6:], "y"))
    assert "Missing values cost 4 of 200 rows: 3 in dose, 2 in town." in fit.notes
    assert tables.missing_values(gappy, ["age", "dose"]).to_dict() == {"age": 0, "dose": 3}
    assert tables.complete_rows(gappy, ["dose", "town"]).index[0] == 6


def test_losing_most_rows_warns(table):
    with pytest.warns(UserWarning, match="cost 120 of 200 rows: 120 in dose"):
        fit_table(edited(table, table.index[:120], "dose", None), "y", ["age", "dose"])


@pytest.mark.parametrize(
    "name, value",
    [("dose", "high"), ("dose", "5%"), ("dose", np.inf), ("age", "4O"), ("y", 2), ("y", "maybe")],
)
def test_a_stray_value_is_an_error_that_names_its_row(table, name, value):
    with pytest.raises(ValueError, match=f"'{name}'.*row 17 has '{value}'"):
        fit_table(edited(table, 17, name, value), "y")


@pytest.mark.parametrize(
    "options, cause",
    [
        ({"target": "twon"}, "Did you mean 'town'"),
        ({"features": ["doze"]}, "Did you mean 'dose'"),
        ({"categorical": ["agee"]}, "Did you mean 'age'"),
        ({"features": ["y"]}, "cannot be a feature"),
        ({"features": []}, "No column is left"),
        ({"features": ["site"]}, "No feature varies"),
        ({"features": ["one"]}, "No feature varies"),
        ({"target": "site"}, "holds only 'north'"),
        ({"positive": "yes"}, "holds only 0, 1"),
        ({"l2": -1}, "l2 must be"),
    ],
)
def test_a_bad_request_gets_a_message(table, options, cause):
    with pytest.raises(ValueError, match=cause):
        fit_table(table.assign(site="north", one=1), **{"target": "y"} | options)


def test_too_many_coefficients_are_refused():
    with pytest.raises(ValueError, match="for 'name'.*limit is 1,000"):
        fit_table(survey(1100).assign(name=[f"n{k}" for k in range(1100)]), "y", ["name"])


@pytest.mark.parametrize(
    "copy, partners",
    [
        (lambda t: 2 * t.age - t.dose, "age, dose"),
        (lambda t: (t.dose * 2.20462).round(2), "dose"),
        (lambda t: (t.town == "bath") * 1, "town=Leeds, town=York"),
    ],
)
def test_a_collinear_column_is_named_and_left_out(table, clean, copy, partners):
    fit = fit_table(table.assign(copy=copy), "y")
    assert_same_model(fit, clean)
    assert f"Left out copy: it is collinear with {partners}," in fit.notes[-1]


def test_a_nearly_collinear_column_is_named_and_kept(table):
    fit = fit_table(table.assign(copy=(table.dose * 2.20462).round(1)), "y")
    assert "copy" in fit.coefficients.index
    assert "copy is almost collinear with dose," in fit.notes[-1]


@pytest.mark.parametrize(
    "column, cause",
    [
        (lambda t: t.y + t.dose / 100, "do not overlap in extra"),
        (lambda t: t.y * (t.age > 65), "only one class of 'y' occurs where extra=1"),
        (lambda t: t.dose + t.y * t.age / 100, "together, (dose, extra|extra, dose)"),
        (lambda t: np.where(t.y & (t.age > 65), "a", "b"), r"extra=a \(\d+ rows\)"),
    ],
)
def test_separation_is_named_and_its_way_out_works(table, column, cause):
    table = table.assign(extra=column)
    with pytest.raises(SeparationError, match=cause) as error:
        fit_table(table, "y")
    l2 = float(re.search(r"l2=([\d.]+)", str(error.value))[1])
    assert fit_table(table, "y", l2=l2).coefficients["coefficient"].abs().max() < 10


def test_the_wisconsin_tumours_are_separable():
    with pytest.raises(SeparationError, match="together, .*radius"):
        fit_table(load_breast_cancer(as_frame=True).frame, "target")


def test_predictions_match_statsmodels(table, clean):
    new = survey(30).drop(columns="y")
    p = smf.logit("y ~ age + dose + town", table).fit(disp=False).predict(new)
    found = clean.predict(new[["town", "dose", "age"]])
    assert_allclose(found["probability"], p, rtol=1e-6)
    assert found["prediction"].tolist() == np.where(p >= 0.5, "1", "0").tolist()
    assert clean.predict(new.iloc[0].to_dict())["probability"].item() == pytest.approx(p.iloc[0])


def test_a_row_that_cannot_be_predicted_says_why(clean):
    found = clean.predict({"age": [30, None, 30], "dose": 4, "town": ["york", "York", "Hull"]})
    assert found["problem"].tolist() == ["", "age is missing", "town=Hull was not in training"]
    assert found["probability"].isna().tolist() == [False, True, True]


def test_a_split_keeps_every_row_and_the_balance(table):
    train, test = tables.split_table(table, "y")
    assert sorted([*train.index, *test.index]) == list(table.index)
    assert abs(test.y.sum() - table.y.sum() / 4) <= 0.5


def test_evaluation_uses_a_model_of_the_training_rows(table, clean):
    train, test = tables.split_table(table, "y")
    p = smf.logit("y ~ age + dose + town", train).fit(disp=False).predict(test)
    scores, commonest = clean.evaluate(), train.y.mode()[0]
    assert scores.loc["model", "accuracy"] == np.mean((p >= 0.5) == test.y)
    assert scores.loc["model", "auc"] == pytest.approx(roc_auc_score(test.y, p))
    assert scores.loc[f"always {commonest}", "accuracy"] == np.mean(test.y == commonest)
    pd.testing.assert_frame_equal(fit_table(train, "y").evaluate(test), scores)


def test_a_level_seen_only_in_the_test_rows_is_not_learned(table):
    test = tables.split_table(table, "y")[1]
    fit = fit_table(edited(table, test.index[:10], "town", "Hull"), "y")
    assert fit.evaluate()["skipped"].tolist() == [10, 10]


def test_names_and_values_stay_text(table):
    odd = table.replace({"York": "<b>$5-$9</b>"}).rename(columns={"dose": "$x_1$ <i>"})
    shown = fit_table(odd, "y").coefficients._repr_html_()
    assert "$x_1$ &lt;i&gt;" in shown
    assert "<b>" not in shown


def test_the_callers_table_is_unchanged(table):
    fit_table(table, "y", categorical=["town"]).evaluate()
    pd.testing.assert_frame_equal(table, survey())


def test_the_manuals_example_runs():
    manual = (Path(__file__).parents[1] / "docs" / "tables.md").read_text(encoding="utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], names)
    assert names["fit"].positive == "male"


def test_genotypes_keep_their_case(table, clean):
    fit = fit_table(table.replace({"bath": "AA", "Leeds": "Aa", "York": "aa"}), "y")
    assert fit.design.levels == {"town": ["AA", "Aa", "aa"]}
    assert_allclose(fit.coefficients, clean.coefficients)


@pytest.mark.parametrize(
    "levels", [["1st", "2nd", "3rd"], ["1", "1,2", "2"], ["1A", "1B", "2A"], ["0", "1-5", "6+"]]
)
def test_categories_that_start_with_a_digit(table, levels):
    fit = fit_table(table.replace(dict(zip(["bath", "Leeds", "York"], levels))), "y")
    assert fit.design.levels == {"town": levels}


def test_two_units_in_one_column_are_an_error(table):
    mixed = [f"{dose} {'kg' if k % 2 else 'lb'}" for k, dose in enumerate(table.dose)]
    both_units = r"'dose' should hold numbers like '\S+ (kg|lb)', but row \d+ has '\S+ (?!\1)"
    with pytest.raises(ValueError, match=both_units):
        fit_table(table.assign(dose=mixed), "y")


@pytest.mark.parametrize(
    "name, low, high", [("ZIP Code", 501, 999), ("area", 90_000, 90_099), ("rank", 1, 5)]
)
def test_numbers_that_could_be_codes_are_questioned(table, clean, name, low, high):
    codes = np.random.default_rng(1).integers(low, high, M)
    assert f"could be codes: {name}." in str(fit_table(table.assign(**{name: codes}), "y").notes)
    assert "codes" not in str(clean)


def test_evaluation_leaves_out_what_the_fit_left_out(table):
    in_order = table.sort_values("y")
    numbered = fit_table(in_order.assign(n=np.arange(M)).sample(frac=1, random_state=0), "y")
    plain = fit_table(in_order.sample(frac=1, random_state=0), "y")
    pd.testing.assert_frame_equal(numbered.evaluate(), plain.evaluate())


def test_one_huge_row_does_not_make_columns_collinear(table):
    table.loc[2, ["age", "dose"]] = 9_999_999
    fit = fit_table(table, "y")
    assert {"age", "dose"} <= set(fit.coefficients.index)
    assert "collinear" not in str(fit)


def test_the_penalty_and_its_errors_can_be_had_by_hand(table):
    table = table.assign(flag=table.age % 2)
    fit = fit_table(table, "y", l2=0.05)
    X = fit.design.matrix(table)
    spread = X.std(ddof=0).mask(X.isin([0, 1]).all(), 1)
    oracle = LogisticRegression(C=1 / (0.05 * M), solver="newton-cholesky", tol=1e-12)
    p = oracle.fit(X / spread, table.y).predict_proba(X / spread)[:, 1]
    X1 = np.column_stack([np.ones(M), X / spread])
    hessian = X1.T * (p * (1 - p)) @ X1 + np.diag([0] + [0.05 * M] * X.shape[1])
    assert_allclose(fit.spread, spread)
    assert_allclose(fit.per_spread["coefficient"], oracle.coef_[0], rtol=1e-5)
    errors = np.sqrt(np.diag(np.linalg.inv(hessian)))
    assert_allclose(fit.coefficients["std_error"], errors / [1, *spread], rtol=1e-5)


def test_odds_ratios_per_spread_survive_tiny_units(table, clean):
    tiny = fit_table(table.assign(dose=table.dose * 1e-6), "y")
    assert_allclose(tiny.per_spread, clean.per_spread, rtol=1e-5)


def test_a_year_and_its_square_are_both_fitted(table):
    year = 2015 + table.age % 9
    fit = fit_table(table.assign(year=year, square=year**2), "y", ["year", "square"])
    centred = smf.logit("y ~ t + I(t**2)", table.assign(t=year - 2019)).fit(disp=False)
    expected = [centred.params.iloc[2], centred.bse.iloc[2]]
    assert_allclose(fit.coefficients.loc["square"].iloc[:2], expected, rtol=1e-5)
