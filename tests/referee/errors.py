"""How a referee refuses a record."""


class RuleBroken(Exception):
    """A record holds a deal or a move that the rules do not allow."""
