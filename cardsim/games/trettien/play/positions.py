"""Builds a position from the flags of `cardsim advise`."""

from collections.abc import Mapping

from cardsim.core.game import Rules
from cardsim.errors import InputError
from cardsim.games.thirty_one.play.positions import open_position
from cardsim.games.trettien import GAME
from cardsim.games.trettien.engine.moves import KNOCK
from cardsim.games.trettien.play.match import TrettienMatch
from cardsim.games.trettien.play.typed_cards import check_in_deck
from cardsim.text import cards
from cardsim.text.card_reading import read_cards


def position_from_flags(rules: Rules, players: int, hand: list[int], flags: Mapping[str, object]) -> TrettienMatch:
    """Returns a match with seat 1 to move. Nothing is known of the moves before, except for a knock."""
    # The dealer's choice lies in the past, so this round is opened without one.
    match = TrettienMatch({**rules, "dealer_choice": False}, players)
    seen = match.seen
    middle = read_cards(flags.get("middle", ""))
    if len(hand) != 3 or len(middle) != 3:
        raise InputError(f"Give three cards each for --hand and --middle, as in {GAME.example_position}.")
    cards.refuse_repeats(hand + middle)
    check_in_deck(hand + middle, seen.house_rules)

    open_position(match, hand, middle, flags)
    match.rules = rules
    seen.house_rules.dealer_choice = bool(rules["dealer_choice"])
    if match.view.knocked:
        knocker = seen.knocker[0]
        seen.last_move[knocker, 0] = KNOCK
        seen.left_behind[knocker, :, 0] = middle
    match.open_turn()
    return match
