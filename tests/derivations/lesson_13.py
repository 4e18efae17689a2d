"""Twins of the numbered lines in lesson 13."""

from sympy import diff, log, sign, solve, symbols

from tests.derivations.twins import Derivation, Line, cross_entropy, p, sigma, z

c_fp, c_fn, r, q = symbols("c_fp c_fn r q", positive=True)


def at_most(smaller, larger):
    """An inequality in p is twinned by where it turns, and by the side on which it holds."""
    (turning_point,) = solve(larger - smaller, p)
    return [turning_point, sign(diff(larger - smaller, p))]


def mean_cost(calls):
    return p * (0 if calls else c_fn) + (1 - p) * (c_fp if calls else 0)


weighted_loss = r * p * cross_entropy(1, q) + (1 - p) * cross_entropy(0, q)
(best_q,) = solve(diff(weighted_loss, q), q)
at_sigma = {p: sigma(z)}

DERIVATIONS = [
    Derivation(
        at_most(mean_cost(calls=True), mean_cost(calls=False)),
        [
            Line(
                "13.1",
                r"(1 - p)\,c_{\mathrm{FP}} \le p\,c_{\mathrm{FN}}",
                at_most((1 - p) * c_fp, p * c_fn),
            ),
            Line(
                "13.2",
                r"c_{\mathrm{FP}} \le p\,c_{\mathrm{FP}} + p\,c_{\mathrm{FN}}",
                at_most(c_fp, p * c_fp + p * c_fn),
            ),
            Line(
                "13.3",
                r"c_{\mathrm{FP}} \le p\,(c_{\mathrm{FP}} + c_{\mathrm{FN}})",
                at_most(c_fp, p * (c_fp + c_fn)),
            ),
            Line(
                "13.4",
                r"p \ge \frac{c_{\mathrm{FP}}}{c_{\mathrm{FP}} + c_{\mathrm{FN}}}",
                at_most(c_fp / (c_fp + c_fn), p),
            ),
        ],
    ),
    Derivation(
        log(best_q / (1 - best_q)).subs(at_sigma),
        [
            Line("13.5", r"z_r = \log\frac{r\,p}{1 - p}", log(r * p / (1 - p)).subs(at_sigma)),
            Line(
                "13.6",
                r"= \log\frac{p}{1 - p} + \log r",
                (log(p / (1 - p)) + log(r)).subs(at_sigma),
            ),
            Line("13.7", r"= z + \log r", z + log(r)),
        ],
    ),
]
