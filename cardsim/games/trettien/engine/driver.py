"""Opens Trettien's rounds in every lane, and puts its engine together."""

from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_lane, each_wide_lane
from cardsim.compiled.words import index, pick_byte, pick_short, wide
from cardsim.core.batch import Driver
from cardsim.games.thirty_one.engine.driver import Engine
from cardsim.games.thirty_one.engine.rounds import start_rounds
from cardsim.games.thirty_one.engine.state import LANES
from cardsim.games.thirty_one.engine.three_cards import cards_in, face_down, pick_cards, put_cards
from cardsim.games.trettien import GAME
from cardsim.games.trettien.engine import rules, turns
from cardsim.games.trettien.engine.dealing import deal
from cardsim.games.trettien.engine.moves import NO_MOVE
from cardsim.games.trettien.engine.rules import UNKNOWN
from cardsim.games.trettien.engine.state import Hidden, Seen, empty_lanes


@kernel
def open_rounds(hidden: Hidden, seen: Seen) -> None:
    """Starts a round on the cards in `hidden.dealt`, in each lane that is not in the middle of one."""
    start_rounds(hidden, seen, UNKNOWN)
    seen.is_dealers_choice = seen.house_rules.dealer_choice
    seen.offset = rules.first_offset(seen.players, seen.house_rules)
    _lay_out_middles(hidden, seen)
    _forget_old_middles(hidden, seen)
    if seen.keeps_log:
        for offset in range(seen.players):
            _forget_last_moves(hidden, seen, index(offset))


@inline
def _lay_out_middles(hidden: Hidden, seen: Seen) -> None:
    is_dealers_choice = seen.is_dealers_choice
    dealt_middle = hidden.dealt[index(seen.players)]
    for lane in each_lane(LANES):
        new_middle = pick_cards(is_dealers_choice, face_down(UNKNOWN), cards_in(dealt_middle, lane))
        put_cards(seen.middle, lane, pick_cards(hidden.is_just_dealt[lane], new_middle, cards_in(seen.middle, lane)))
        seen.passes[lane] = pick_byte(hidden.is_just_dealt[lane], 0, seen.passes[lane])


@inline
def _forget_old_middles(hidden: Hidden, seen: Seen) -> None:
    for lane in each_lane(LANES):
        hidden.new_middles[lane] = pick_short(hidden.is_just_dealt[lane], 0, hidden.new_middles[lane])
    for lane in each_wide_lane(LANES):
        kept = wide(hidden.is_just_dealt[lane]) - 1  # all bits or none
        seen.set_aside[lane] &= kept
        seen.reshuffled[lane] &= kept


@inline
def _forget_last_moves(hidden: Hidden, seen: Seen, offset: int) -> None:
    for lane in each_lane(LANES):
        seen.last_move[offset, lane] = pick_short(hidden.is_just_dealt[lane], NO_MOVE, seen.last_move[offset, lane])


ENGINE: Engine[Hidden, Seen] = Engine(GAME.name, empty_lanes, deal, open_rounds, turns)
play_games: Driver = ENGINE.play_games
