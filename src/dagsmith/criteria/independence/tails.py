"""Logarithms of p-values, which still rank evidence where the p-values themselves underflow.

The series and continued fractions are those of Abramowitz and Stegun, 6.5.29, 6.5.31 and 26.5.8.
"""

import math

from dagsmith.runtime.compile import inlined, routine

_PRECISION = 1e-15
_MOST_TERMS = 1_000_000


@routine
def log_chi_square_tail(statistic: float, df: float) -> float:
    if statistic <= 0 or df <= 0:
        return 0.0
    shape, x = df / 2, statistic / 2
    if df == 1 and x < 600:
        return math.log(math.erfc(math.sqrt(x)))
    log_front = shape * math.log(x) - x - math.lgamma(shape)
    if x < shape + 1:
        term = total = 1 / shape
        while term > total * _PRECISION:
            shape += 1
            term *= x / shape
            total += term
        return math.log1p(-math.exp(log_front) * total)
    fraction = upper = x + 1 - shape
    lower = 0.0
    for step in range(1, _MOST_TERMS):
        upper, lower = _lentz(upper, lower, step * (shape - step), x + 1 - shape + 2 * step)
        fraction *= upper * lower
        if abs(upper * lower - 1) < _PRECISION:
            break
    return log_front - math.log(fraction)


@routine
def log_correlation_tail(squared: float, df: float) -> float:
    """Student's two-sided tail, for a squared correlation below one."""
    if squared <= 0 or df <= 0:
        return 0.0
    shape = df / 2
    log_beta = math.lgamma(shape) + math.log(math.pi) / 2 - math.lgamma(shape + 0.5)
    log_front = shape * math.log1p(-squared) + math.log(squared) / 2 - log_beta
    if squared * (shape + 2.5) > 1.5:
        return log_front - math.log(shape * _beta_fraction(shape, 0.5, 1 - squared))
    return math.log1p(-2 * math.exp(log_front) / _beta_fraction(0.5, shape, squared))


@inlined
def _beta_fraction(a: float, b: float, x: float) -> float:
    fraction, upper, lower = 1.0, 1.0, 0.0
    for step in range(1, _MOST_TERMS):
        half = step // 2
        product = -(a + half) * (a + b + half) if step % 2 else half * (b - half)
        upper, lower = _lentz(upper, lower, product * x / ((a + step - 1) * (a + step)), 1.0)
        fraction *= upper * lower
        if abs(upper * lower - 1) < _PRECISION:
            break
    return fraction


@inlined
def _lentz(upper: float, lower: float, numerator: float, denominator: float) -> tuple[float, float]:
    """The next two ratios of Lentz's method, whose product updates a continued fraction."""
    return denominator + numerator / upper, 1 / (denominator + numerator * lower)
