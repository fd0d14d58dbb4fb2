"""Checks the cards that a user gives for a round."""

from cardsim.compiled.bits import has_bit
from cardsim.errors import InputError
from cardsim.games.trettien.engine.house_rules import HouseRules
from cardsim.text import cards


def check_in_deck(given: list[int], rules: HouseRules) -> None:
    """Refuses a card that the deck does not have."""
    for card in given:
        if card < rules.lowest_card:
            lowest_rank = cards.RANKS[cards.rank_of(rules.lowest_card)]
            raise InputError(
                f"{cards.spell([card])} is not in the {_deck_size(rules)}-card deck, "
                f"which runs from {lowest_rank} to A. The 31 with 52 cards is the game scat."
            )


def check_round_cards(given: list[int], rules: HouseRules) -> None:
    """Checks a round's cards: the hands, and then each middle in turn."""
    check_in_deck(given, rules)
    # After the stock has run out and been reshuffled, a card can come again.
    dealt_before_reshuffle = _deck_size(rules) // 3 * 3
    cards.refuse_repeats(given[:dealt_before_reshuffle])


def check_new_middle(middle: list[int], stock: int) -> None:
    """Refuses a new middle that cannot be dealt from this set of cards."""
    cards.refuse_repeats(middle)
    not_in_stock = [card for card in middle if not has_bit(stock, card)]
    if not_in_stock:
        raise InputError(f"The new middle cannot hold {cards.spell(not_in_stock)}, which is not in the stock.")


def _deck_size(rules: HouseRules) -> int:
    return cards.CARD_COUNT - int(rules.lowest_card)
