"""A slow, plain second implementation of the rules, which the engines are tested against.

It must never import from cardsim, or a mistake there could hide in both.
A new house rule goes into its game's DEFAULTS here, and into the method that states the rule it changes.
"""

from referee.hopp_i_havet import HoppIHavet
from referee.scat import Scat
from referee.trettien import Trettien

REFEREES = {"trettien": Trettien, "hopp-i-havet": HoppIHavet, "scat": Scat}


def referee_before(record):
    """Returns a referee that has played none of a record's moves. Its `follow_record` plays them one at a time."""
    return REFEREES[record["game"]](record)


def referee_after(record):
    """Returns a referee that has played all of a record's moves. A record that breaks a rule raises RuleBroken."""
    referee = referee_before(record)
    for _move in referee.follow_record():
        pass
    return referee
