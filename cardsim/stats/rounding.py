"""Rounding of whole numbers."""


def divide_rounding_up(dividend: int, divisor: int) -> int:
    """Returns the quotient rounded up. Unlike `math.ceil`, it is exact for numbers of any size."""
    return (dividend + divisor - 1) // divisor
