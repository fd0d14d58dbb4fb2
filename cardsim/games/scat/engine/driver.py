"""Opens Scat's rounds in every lane, and puts its engine together."""

from cardsim.compiled.jit import kernel
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.words import index, pick_byte
from cardsim.core.batch import Driver
from cardsim.games.scat import GAME
from cardsim.games.scat.engine import rules, turns
from cardsim.games.scat.engine.dealing import deal
from cardsim.games.scat.engine.rules import UNKNOWN
from cardsim.games.scat.engine.state import Hidden, Seen, empty_lanes
from cardsim.games.thirty_one.engine.driver import Engine
from cardsim.games.thirty_one.engine.rounds import start_rounds
from cardsim.games.thirty_one.engine.state import LANES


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
