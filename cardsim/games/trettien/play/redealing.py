"""Deals Trettien's unseen cards anew. A card that is still unseen lies where it was dealt, or in the stock."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from cardsim.compiled.bits import has_bit
from cardsim.core.game import Rules
from cardsim.core.match import GameKeys
from cardsim.games.thirty_one.play import redealing as shared
from cardsim.games.trettien.play.match import TrettienMatch
from cardsim.games.trettien.view import View


def redealt(match: TrettienMatch, keys: GameKeys) -> TrettienMatch:
    return shared.redealt(match, keys, _round_cards)


def _round_cards(match: TrettienMatch, unseen: Iterator[int], shuffler: Random) -> list[int]:
    this_round = match.rounds[-1]
    unseen_set = match.view._unseen
    cards = []
    for start in range(0, this_round.cards_needed, 3):
        # They are sorted, since nobody saw in which order three cards were dealt.
        shown = sorted(card for card in this_round.cards[start : start + 3] if not has_bit(unseen_set, card))
        cards += [*shown, *islice(unseen, 3 - len(shown))]
    return cards


def match_from_view(rules: Rules, view: View, keys: GameKeys) -> TrettienMatch:
    def middle(unseen: Iterator[int]) -> list[int]:
        return list(islice(unseen, 3) if view.must_choose else view.middle)

    match = shared.open_as_seen(TrettienMatch, rules, view, keys, middle)
    match.hidden.has_old_middles[0] = True  # so that the next deal clears any that the view has
    match.deal_on()
    return match
