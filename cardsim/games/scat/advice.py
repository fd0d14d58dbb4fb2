"""Scat's own part in advice: its positions, its worlds in the lanes, and what tells its moves apart."""

from collections.abc import Mapping

from cardsim.compiled.datatypes import Bytes, Key, Longs
from cardsim.compiled.jit import inline
from cardsim.compiled.words import count_bits, index, lowest_bit, wide, without_lowest_bit
from cardsim.core.belief import Believing, Coaching, Reason
from cardsim.core.card_reading import read_cards
from cardsim.core.cards import CARD_COUNT
from cardsim.core.game import Rules
from cardsim.core.match import GameKeys
from cardsim.core.worlds import Worlds
from cardsim.errors import InputError
from cardsim.games.scat import GAME
from cardsim.games.scat.engine.dealing import draw_down_to
from cardsim.games.scat.engine.moves import decode
from cardsim.games.scat.engine.rules import UNKNOWN, after_move, stock_after_deal
from cardsim.games.scat.engine.state import Hidden, Seen
from cardsim.games.scat.match import ScatMatch
from cardsim.games.scat.view import DRAW, KNOCK, View
from cardsim.games.thirty_one.advice.belief import SharedBelief
from cardsim.games.thirty_one.advice.coaching import Comparison, Sequel, kind_of_hand, sequel_of
from cardsim.games.thirty_one.advice.missed_turns import Target
from cardsim.games.thirty_one.advice.positions import open_as_seen, open_as_typed
from cardsim.games.thirty_one.advice.weighing import DRAWN_SHIFT
from cardsim.games.thirty_one.advice.worlds import COUNT, GONE, TABLE, SharedWorlds, copy_hands, lay_hand, lay_hands
from cardsim.games.thirty_one.engine.rules import whole_deck
from cardsim.games.thirty_one.match import SharedMatch
from cardsim.text.parsing import read_whole


class _Belief(SharedBelief):
    def target_of(self, match: SharedMatch) -> Target:
        assert isinstance(match, ScatMatch)
        drawn = [match.view.drawn] if match.view.must_discard else []
        target = super().target_of(match)._replace(drawn=drawn)
        if match.knows_stock:
            target.world[COUNT] = match.view.stock + len(drawn)
        return target

    def match_from_view(self, rules: Rules, view: View, keys: GameKeys) -> ScatMatch:
        drawn = [view.drawn] if view.must_discard else []
        match = open_as_seen(ScatMatch, rules, view, keys, table=[view.top, *drawn])
        match.rounds[-1].cards_needed += len(drawn)
        return match

    def position_from_flags(self, rules: Rules, players: int, flags: Mapping[str, object]) -> ScatMatch:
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
        match.seen.stock[0] = _read_stock(flags, match.view, cards_drawn) + cards_drawn
        match.is_stock_told = "stock" in flags or match.view.turn == 1
        match.open_turn()
        if drawn:
            match.play(DRAW)
        return match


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


class _Worlds(SharedWorlds):
    """The cards that a world does not place make up the stock."""

    MOVES_IN_ROUND = 7
    MOVES_LATER = 60

    @staticmethod
    @inline
    def suppose(hidden: Hidden, seen: Seen, lane: int, holding: int) -> None:
        lay_hand(hidden, seen, lane, index(seen.offset), holding & whole_deck(seen.house_rules))
        if seen.is_discarding:
            seen.drawn[lane] = holding >> DRAWN_SHIFT

    @staticmethod
    @inline
    def copy_world(hidden: Hidden, seen: Seen, lane: int, world: Longs) -> None:
        copy_hands(hidden, seen, lane, world, UNKNOWN)
        world[TABLE] = 1 << wide(seen.top[lane])
        world[GONE] = seen.buried[lane]
        world[COUNT] = seen.stock[lane]

    @staticmethod
    @inline
    def lay_world(hidden: Hidden, seen: Seen, lane: int, world: Longs, key: Key) -> None:
        held = lay_hands(hidden, seen, lane, world, key, UNKNOWN)
        seen.buried[lane] |= world[GONE]
        cards = whole_deck(seen.house_rules) & ~(held | world[GONE] | world[TABLE] | (1 << wide(seen.drawn[lane])))
        size = count_bits(cards)
        for slot in range(size):
            hidden.stock_cards[lane, slot] = lowest_bit(cards)
            cards = without_lowest_bit(cards)
        # Where a world knows nothing of the round's past, some of those cards lie in the discard pile.
        stock = min(size, world[COUNT])
        draw_down_to(hidden, lane, size, stock)
        seen.stock[lane] = stock

    @staticmethod
    @inline
    def deal_from_deck(hidden: Hidden, seen: Seen, lane: int, deck: Bytes) -> None:
        if seen.drawn[lane] != UNKNOWN:
            seen.drawn[lane] = deck[index(CARD_COUNT - 1 - wide(seen.stock[lane]))]


class _Coaching:
    def face_value(self, match: ScatMatch, move: int) -> float:
        view = match.view
        hand, _ = after_move(decode(move), view.hand, view.top, view.drawn)
        return view.value_of(*hand)

    def fact_against(self, match: ScatMatch, move: int, better: int, worlds: Longs) -> Reason | None:
        return Comparison(match, _sequel_of(match, move), _sequel_of(match, better), worlds).plainest_fact()

    def kind_of_position(self, match: ScatMatch) -> str:
        return kind_of_hand(match)

    def kind_of_move(self, match: ScatMatch, move: int) -> str:
        view = match.view
        if move in (DRAW, KNOCK):
            return "draws" if move == DRAW else "knocks"
        if not view.must_discard:
            return "takes the discard"
        return "keeps the most points" if self.face_value(match, move) == view.best_value else "keeps fewer points"


def _sequel_of(match: ScatMatch, move: int) -> Sequel:
    if move == DRAW:
        return Sequel(hand=None, offered=None)
    view = match.view
    hand, top = after_move(decode(move), view.hand, view.top, view.drawn)
    return sequel_of(match, move, list(hand), [top])


BELIEF: Believing[ScatMatch, View] = _Belief()
WORLDS: Worlds[ScatMatch, Hidden, Seen] = _Worlds()
COACHING: Coaching[ScatMatch] = _Coaching()
