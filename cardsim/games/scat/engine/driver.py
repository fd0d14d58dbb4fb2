"""Deals and opens Scat's rounds in every lane, and puts its engine together."""

from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_lane, lanes_where
from cardsim.compiled.rng import below, child, draw_below
from cardsim.compiled.words import index, pick_byte
from cardsim.core.cards import CARD_COUNT
from cardsim.core.lanes import Driver
from cardsim.games.scat import GAME
from cardsim.games.scat.engine import rules, turns
from cardsim.games.scat.engine.rules import UNKNOWN
from cardsim.games.scat.engine.state import Hidden, Seen, empty_lanes
from cardsim.games.scat.engine.stock import fill_stock, take_from_stock
from cardsim.games.thirty_one.engine.driver import Engine
from cardsim.games.thirty_one.engine.rounds import start_rounds
from cardsim.games.thirty_one.engine.state import LANES


@kernel
def deal(hidden: Hidden, seen: Seen) -> None:
    """Fills `hidden.dealt` with the hands and the first discard, in each lane that is due a new round."""
    for lane in each_lane(LANES):
        hidden.marked[lane] = pick_byte(hidden.is_playing[lane], False, hidden.is_occupied[lane])
    for marked_lane in lanes_where(hidden.marked, True):
        _deal_in_lane(hidden, seen, marked_lane)


@inline
def _deal_in_lane(hidden: Hidden, seen: Seen, lane: int) -> None:
    round_key = child(hidden.deal_key[lane], seen.rounds_played[lane])
    hidden.round_key[lane] = round_key
    seen.buried[lane] = 0
    fill_stock(hidden, lane)
    size = CARD_COUNT
    bits = 0
    for position in range(seen.players):
        bits = child(round_key, position)
        for card in range(3):
            slot, bits = draw_below(bits, size)
            hidden.dealt[index(position), card, lane] = take_from_stock(hidden, lane, slot, size)
            size -= 1
    # The last hand's bits are good for one more card.
    hidden.dealt[index(seen.players), 0, lane] = take_from_stock(hidden, lane, below(bits, size), size)


@kernel
def open_rounds(hidden: Hidden, seen: Seen) -> None:
    """Starts a round on the cards in `hidden.dealt`, in each lane that is not in the middle of one."""
    start_rounds(hidden, seen, UNKNOWN)
    first_discard = hidden.dealt[index(seen.players), 0]
    stock = rules.stock_after_deal(seen.players)
    for lane in each_lane(LANES):
        seen.top[lane] = pick_byte(hidden.is_just_dealt[lane], first_discard[lane], seen.top[lane])
        seen.stock[lane] = pick_byte(hidden.is_just_dealt[lane], stock, seen.stock[lane])


ENGINE: Engine[Hidden, Seen] = Engine(GAME.name, empty_lanes, deal, open_rounds, turns)
play_games: Driver = ENGINE.play_games
