"""The hands that are worth trying to knock at in Trettien."""

from cardsim.games.thirty_one.policies.knock_values import KnockEncoder
from cardsim.games.trettien.engine.rules import encode_house_rules

# No hand is worth 22 or 23.
KNOCK_VALUES = (17, 18, 19, 20, 21, 24, 25, 26, 27, 28, 29, 30, 30.5, 31)
ANY_HAND = 8  # in effect, since hardly any hand is worth less

KNOCK_ENCODER = KnockEncoder(encode_house_rules)
