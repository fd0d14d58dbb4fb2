"""A slow, plain second implementation of the rules. It imports nothing from cardsim, and must never."""

from referee.hopp_i_havet import HoppIHavet
from referee.trettien import Trettien

REFEREES = {"trettien": Trettien, "hopp-i-havet": HoppIHavet}
