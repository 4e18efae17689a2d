"""The references for `evaluate` and for workbooks 13 and 14 agree with other people's code."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.special import expit, logit
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from lessons_lib.checker import find
from lessons_lib.solver import fit

rng = np.random.default_rng(0)
X = rng.normal(size=(80, 3))
y = (rng.random(80) < expit(X @ [1, -2, 0.3] - 1)).astype(int)


def reference(name, *arguments):
    return find(name).reference(*arguments)


def fitted(X=X, y=y, **options):
    return LogisticRegression(solver="newton-cholesky", tol=1e-12, **options).fit(X, y)


@pytest.fixture(scope="module")
def p():
    return fitted().predict_proba(X)[:, 1]


def test_evaluate(p):
    theirs = fitted()
    counts, *figures = reference("evaluate", theirs.coef_[0], theirs.intercept_[0], X, y)
    predicted = theirs.predict(X)
    assert_allclose(counts, metrics.confusion_matrix(y, predicted))
    expected = theirs.score(X, y), metrics.f1_score(y, predicted), metrics.roc_auc_score(y, p)
    assert_allclose(figures, expected)


def test_out_of_fold():
    def learn(X_train, y_train, X_new):
        return fitted(X_train, y_train).predict_proba(X_new)[:, 1]

    fold = np.arange(80) % 3
    expected = cross_val_predict(fitted(), X, y, cv=PredefinedSplit(fold), method="predict_proba")
    assert_allclose(reference("out_of_fold", learn, X, y, fold), expected[:, 1])


def test_mean_cost(p):
    costs = np.array([[0, 2], [7, 0]])  # a row for each label, and a column for each decision
    cheaper = np.argmin(np.column_stack([1 - p, p]) @ costs, axis=1)
    assert_allclose(reference("mean_cost", y, p, 2, 7), costs[y, cheaper].mean())


def test_lift(p):
    recall = metrics.recall_score(y, p > np.sort(p)[-21])
    assert_allclose(reference("lift", y, p, 20), recall / (20 / 80))


def test_unweight(p):
    assert_allclose(reference("unweight", expit(logit(p) + np.log(8)), 8), p)


def test_equivalent_l2():
    ours = fit(X, y, l2=reference("equivalent_l2", 0.3, X), tol=1e-16)
    assert_allclose(ours.w, fitted(C=0.3).coef_[0], rtol=1e-6)


def test_summary_row_and_aic():
    result = sm.Logit(y, sm.add_constant(X)).fit(disp=False)
    rows = [reference("summary_row", *pair) for pair in zip(result.params, result.bse)]
    expected = np.column_stack([result.tvalues, result.pvalues, result.conf_int()])
    assert_allclose(rows, expected, atol=1e-4)  # the workbook rounds to 1.96
    assert_allclose(reference("aic", result.params[1:], result.params[0], X, y), result.aic)


def test_probability_of(p):
    renamed = fitted(y=np.where(y == 1, 1, 2))
    assert_allclose(reference("probability_of", renamed.predict_proba(X), renamed.classes_, 1), p)
