"""Builds a position from the flags of `cardsim advise`."""

from collections.abc import Mapping

from cardsim.core.game import Rules
from cardsim.errors import InputError
from cardsim.games.scat import GAME
from cardsim.games.scat.engine.moves import KIND_KNOCK, KIND_NONE
from cardsim.games.scat.engine.rules import stock_after_deal
from cardsim.games.scat.engine.turn_log import log_entry, row_of
from cardsim.games.scat.play.match import ScatMatch
from cardsim.games.scat.view import DRAW, UNKNOWN, View
from cardsim.games.thirty_one.play.positions import open_position
from cardsim.text import cards
from cardsim.text.card_reading import read_cards
from cardsim.text.parsing import read_whole


def position_from_flags(rules: Rules, players: int, hand: list[int], flags: Mapping[str, object]) -> ScatMatch:
    """Returns a match with seat 1 to move. Nothing is known of the moves before, except for a knock."""
    top = read_cards(flags.get("top", ""))
    drawn = read_cards(flags.get("drawn", ""))
    cards_drawn = 1 if "drawn" in flags else 0
    if len(hand) != 3 or len(top) != 1 or len(drawn) != cards_drawn:
        raise InputError(
            f"Give three cards for --hand and one for --top, as in {GAME.example_position}. "
            "After a draw, add that one card with --drawn."
        )
    cards.refuse_repeats(hand + top + drawn)

    match = ScatMatch(rules, players)
    open_position(match, hand, top + drawn, flags)
    _log_unknown_turns(match)
    match.seen.stock[0] = _read_stock(flags, match.view, cards_drawn) + cards_drawn
    match.open_turn()
    if drawn:
        match.play(DRAW)
    return match


def _log_unknown_turns(match: ScatMatch) -> None:
    match.seen.turn_log[:, 0] = log_entry(KIND_NONE, UNKNOWN)
    if match.view.knocked:
        turns_since_knock = match.players - match.view.knocker
        match.seen.turn_log[row_of(match.seen, turns_since_knock), 0] = log_entry(KIND_KNOCK, UNKNOWN)


def _read_stock(flags: Mapping[str, object], view: View, own_draws: int) -> int:
    """Returns the cards in the stock now. Only the turn in hand can have drawn the last of them."""
    earlier_draws = view.turn - 1 - int(view.knocked)
    most = stock_after_deal(view.players) - own_draws
    fewest = max(most - earlier_draws, 1 - own_draws)
    stock = read_whole(flags.get("stock", fewest), "The stock", 1 - own_draws, most)
    if stock < fewest:
        raise InputError(f"At turn {view.turn} the stock has at least {fewest} cards. Give a later --turn as well.")
    return stock
