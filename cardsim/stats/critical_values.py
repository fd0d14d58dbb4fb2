"""How many standard errors a 95% interval reaches to each side."""

from statistics import NormalDist

UPPER_TAIL = 0.975
Z_95 = NormalDist().inv_cdf(UPPER_TAIL)

# From here on, the series below agrees with scipy to 14 digits.
_FEWEST_FOR_SERIES = 200
# Fisher and Cornish's series for Student's t, in powers of 1 / degrees of freedom.
_SERIES = (
    Z_95,
    (Z_95**3 + Z_95) / 4,
    (5 * Z_95**5 + 16 * Z_95**3 + 3 * Z_95) / 96,
    (3 * Z_95**7 + 19 * Z_95**5 + 17 * Z_95**3 - 15 * Z_95) / 384,
    (79 * Z_95**9 + 776 * Z_95**7 + 1482 * Z_95**5 - 1920 * Z_95**3 - 945 * Z_95) / 92160,
    (27 * Z_95**11 + 339 * Z_95**9 + 930 * Z_95**7 - 1782 * Z_95**5 - 765 * Z_95**3 + 17955 * Z_95) / 368640,
)


def student_95(degrees_of_freedom: int) -> float:
    """Returns Student's t. Importing scipy is a quarter of a short command's time, so most runs use the series."""
    if degrees_of_freedom >= _FEWEST_FOR_SERIES:
        return sum(term / degrees_of_freedom**power for power, term in enumerate(_SERIES))
    from scipy.special import stdtrit

    return float(stdtrit(degrees_of_freedom, UPPER_TAIL))
