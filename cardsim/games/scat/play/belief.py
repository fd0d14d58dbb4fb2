"""Scat's part in reasoning about the hidden cards."""

from collections.abc import Mapping, Sequence

from cardsim.compiled.datatypes import Key, Longs
from cardsim.core.belief import Belief, Effort
from cardsim.core.game import Rules
from cardsim.core.match import GameKeys
from cardsim.core.models import Model
from cardsim.errors import InputError
from cardsim.games.scat import GAME
from cardsim.games.scat.engine.moves import KIND_KNOCK, KIND_NONE
from cardsim.games.scat.engine.rules import stock_after_deal
from cardsim.games.scat.engine.turn_log import log_entry, row_of
from cardsim.games.scat.play import worlds
from cardsim.games.scat.play.match import ScatMatch
from cardsim.games.scat.view import DRAW, UNKNOWN, View
from cardsim.games.thirty_one.play import belief
from cardsim.games.thirty_one.play.belief import guess
from cardsim.games.thirty_one.play.positions import open_as_seen, open_as_typed
from cardsim.games.thirty_one.play.worlds import COUNT
from cardsim.text.card_reading import read_cards
from cardsim.text.parsing import read_whole

__all__ = ["believe", "guess", "match_from_view", "position_from_flags", "real_worlds"]


def believe(match: ScatMatch, models: Sequence[Model], effort: Effort, key: Key) -> Belief:
    drawn = [match.view.drawn] if match.view.must_discard else []
    target = belief.target_of(match, worlds)._replace(drawn=drawn)
    if match.knows_stock:
        target.world[COUNT] = match.view.stock + len(drawn)
    return belief.believe(match, models, effort, key, worlds, target)


def real_worlds(match: ScatMatch, count: int, key: Key) -> Longs:
    return belief.real_worlds(match, count, key, worlds)


def match_from_view(rules: Rules, view: View, keys: GameKeys) -> ScatMatch:
    drawn = [view.drawn] if view.must_discard else []
    match = open_as_seen(ScatMatch, rules, view, keys, lambda unseen: [view.top, *drawn, *unseen])
    match.rounds[-1].cards_needed += len(drawn)
    match.deal_on()
    return match


def position_from_flags(rules: Rules, players: int, flags: Mapping[str, object]) -> ScatMatch:
    hand = read_cards(flags["hand"])
    top = read_cards(flags.get("top", ""))
    drawn = read_cards(flags.get("drawn", ""))
    cards_drawn = 1 if "drawn" in flags else 0
    if len(hand) != 3 or len(top) != 1 or len(drawn) != cards_drawn:
        raise InputError(
            f"Give three cards for --hand and one for --top, as in {GAME.example_position}. "
            "After a draw, add that one card with --drawn."
        )

    match = ScatMatch(rules, players)
    open_as_typed(match, hand, top + drawn, flags)
    _log_unknown_turns(match)
    match.seen.stock[0] = _read_stock(flags, match.view, cards_drawn) + cards_drawn
    match.knows_stock = "stock" in flags or match.view.turn == 1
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
    known_takes = sum(card != UNKNOWN for opponent in range(1, view.players) for card in view.known(opponent))
    earlier_draws = view.turn - 1 - int(view.knocked) - known_takes
    most = stock_after_deal(view.players) - own_draws
    fewest = max(most - earlier_draws, 1 - own_draws)
    stock = read_whole(flags.get("stock", fewest), "The stock", 1 - own_draws, most)
    if stock < fewest:
        raise InputError(f"At turn {view.turn} the stock has at least {fewest} cards. Give a later --turn as well.")
    return stock
