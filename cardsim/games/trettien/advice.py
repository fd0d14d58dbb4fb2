"""Trettien's own part in advice: its positions, its worlds in the lanes, and what tells its moves apart."""

from collections.abc import Mapping

from cardsim.compiled.datatypes import Bytes, Key, Longs
from cardsim.compiled.jit import inline
from cardsim.compiled.words import index, wide
from cardsim.core.belief import Believing, Coaching, Reason
from cardsim.core.card_reading import read_cards
from cardsim.core.cards import CARD_COUNT
from cardsim.core.game import Rules
from cardsim.core.match import GameKeys
from cardsim.core.worlds import Worlds
from cardsim.errors import InputError
from cardsim.games.thirty_one.advice.belief import SharedBelief
from cardsim.games.thirty_one.advice.coaching import Comparison, kind_of_hand, sequel_of
from cardsim.games.thirty_one.advice.positions import open_as_seen, open_as_typed
from cardsim.games.thirty_one.advice.worlds import COUNT, GONE, TABLE, SharedWorlds, copy_hands, lay_hand, lay_hands
from cardsim.games.thirty_one.engine.three_cards import as_set, cards_in, put_cards
from cardsim.games.trettien import GAME
from cardsim.games.trettien.engine.dealing import new_middle, stock_of
from cardsim.games.trettien.engine.moves import decode, knocks
from cardsim.games.trettien.engine.rules import UNKNOWN, after_turn
from cardsim.games.trettien.engine.state import Hidden, Seen
from cardsim.games.trettien.match import TrettienMatch
from cardsim.games.trettien.view import BLIND, KEEP, PASS, View


class _Belief(SharedBelief):
    def match_from_view(self, rules: Rules, view: View, keys: GameKeys) -> TrettienMatch:
        return open_as_seen(TrettienMatch, rules, view, keys, table=[] if view.must_choose else list(view.middle))

    def position_from_flags(self, rules: Rules, players: int, flags: Mapping[str, object]) -> TrettienMatch:
        hand = read_cards(flags["hand"])
        middle = read_cards(flags.get("middle", ""))
        if len(hand) != 3 or len(middle) != 3:
            raise InputError(f"Give three cards each for --hand and --middle, as in {GAME.example_position}.")

        match = TrettienMatch(rules, players)
        open_as_typed(match, hand, middle, flags)
        match.open_turn()
        return match


class _Worlds(SharedWorlds):
    MOVES_IN_ROUND = 3
    MOVES_LATER = 14

    @staticmethod
    @inline
    def suppose(hidden: Hidden, seen: Seen, lane: int, holding: int) -> None:
        lay_hand(hidden, seen, lane, index(seen.offset), holding)

    @staticmethod
    @inline
    def copy_world(hidden: Hidden, seen: Seen, lane: int, world: Longs) -> None:
        copy_hands(hidden, seen, lane, world, UNKNOWN)
        world[TABLE] = as_set(cards_in(seen.middle, lane)) & ~(1 << UNKNOWN)
        world[GONE] = seen.set_aside[lane]
        world[COUNT] = seen.passes[lane]

    @staticmethod
    @inline
    def lay_world(hidden: Hidden, seen: Seen, lane: int, world: Longs, key: Key) -> None:
        lay_hands(hidden, seen, lane, world, key, UNKNOWN)
        seen.set_aside[lane] = world[GONE]
        seen.passes[lane] = world[COUNT]
        if seen.is_dealers_choice:
            put_cards(hidden.dealt[index(seen.players)], lane, new_middle(hidden, lane, stock_of(hidden, seen, lane)))

    @staticmethod
    @inline
    def deal_from_deck(hidden: Hidden, seen: Seen, lane: int, deck: Bytes) -> None:
        """After a reshuffle the engine's own cards stay."""
        # The engine marks the lanes in which it has just dealt a new middle.
        if hidden.marked[lane] and hidden.is_playing[lane]:
            place = 3 * (seen.players + wide(hidden.new_middles[lane]))
            if place + 3 <= CARD_COUNT - wide(seen.house_rules.lowest_card):
                put_cards(seen.middle, lane, (deck[place], deck[place + 1], deck[place + 2]))


_KINDS_WITHOUT_A_SWAP: dict[int, str] = {PASS: "passes", KEEP: "keeps the cards", BLIND: "takes the middle"}


class _Coaching:
    def face_value(self, match: TrettienMatch, move: int) -> float:
        hand, _ = _cards_after(match.view, move)
        return match.view.value_of(*hand)

    def fact_against(self, match: TrettienMatch, move: int, better: int, worlds: Longs) -> Reason | None:
        if match.view.must_choose:
            return None
        worse_sequel, better_sequel = (
            sequel_of(match, each, *_cards_after(match.view, each)) for each in (move, better)
        )
        return Comparison(match, worse_sequel, better_sequel, worlds).plainest_fact()

    def kind_of_position(self, match: TrettienMatch) -> str:
        return "as the dealer" if match.view.must_choose else kind_of_hand(match)

    def kind_of_move(self, match: TrettienMatch, move: int) -> str:
        view = match.view
        if knocks(move):
            return "knocks"
        if move in _KINDS_WITHOUT_A_SWAP:
            return _KINDS_WITHOUT_A_SWAP[move]
        makes_the_most = view.value < self.face_value(match, move) == view.best_value
        return "swaps for the most points" if makes_the_most else "swaps for fewer points"


def _cards_after(view: View, move: int) -> tuple[list[int], list[int]]:
    """Returns the hand and the middle."""
    hand, middle = after_turn(decode(move), view.hand, view.middle)
    return list(hand), list(middle)


BELIEF: Believing[TrettienMatch, View] = _Belief()
WORLDS: Worlds[TrettienMatch, Hidden, Seen] = _Worlds()
COACHING: Coaching[TrettienMatch] = _Coaching()
