"""Trettien's part in reasoning about the hidden cards."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from cardsim.compiled.datatypes import Key, Longs
from cardsim.core.belief import Belief, Effort
from cardsim.core.game import Rules
from cardsim.core.match import GameKeys
from cardsim.core.models import Model
from cardsim.errors import InputError
from cardsim.games.thirty_one.play import belief
from cardsim.games.thirty_one.play.belief import guess
from cardsim.games.thirty_one.play.positions import open_as_seen, open_as_typed
from cardsim.games.trettien import GAME
from cardsim.games.trettien.engine.moves import KNOCK
from cardsim.games.trettien.play import worlds
from cardsim.games.trettien.play.match import TrettienMatch
from cardsim.games.trettien.view import View
from cardsim.text.card_reading import read_cards

__all__ = ["believe", "guess", "match_from_view", "position_from_flags", "real_worlds"]


def believe(match: TrettienMatch, models: Sequence[Model], effort: Effort, key: Key) -> Belief:
    return belief.believe(match, models, effort, key, worlds, belief.target_of(match, worlds))


def real_worlds(match: TrettienMatch, count: int, key: Key) -> Longs:
    return belief.real_worlds(match, count, key, worlds)


def match_from_view(rules: Rules, view: View, keys: GameKeys) -> TrettienMatch:
    def middle(unseen: Iterator[int]) -> list[int]:
        return list(islice(unseen, 3) if view.must_choose else view.middle)

    match = open_as_seen(TrettienMatch, rules, view, keys, middle)
    match.hidden.has_old_middles[0] = True  # so that the next deal clears any that the view has
    match.deal_on()
    return match


def position_from_flags(rules: Rules, players: int, flags: Mapping[str, object]) -> TrettienMatch:
    hand = read_cards(flags["hand"])
    middle = read_cards(flags.get("middle", ""))
    if len(hand) != 3 or len(middle) != 3:
        raise InputError(f"Give three cards each for --hand and --middle, as in {GAME.example_position}.")

    # The dealer's choice lies in the past, so this round is opened without one.
    match = TrettienMatch({**rules, "dealer_choice": False}, players)
    open_as_typed(match, hand, middle, flags)
    match.rules = rules
    seen = match.seen
    seen.house_rules.dealer_choice = bool(rules["dealer_choice"])
    if match.view.knocked:
        knocker = seen.knocker[0]
        seen.last_move[knocker, 0] = KNOCK
        seen.left_behind[knocker, :, 0] = middle
    match.open_turn()
    return match
