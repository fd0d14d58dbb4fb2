"""The shared part of dealing the unseen cards anew. A deal in which someone would have had 31 is thrown away."""

from collections.abc import Callable, Iterator
from random import Random

from cardsim.core.game import Rules
from cardsim.core.match import GameKeys
from cardsim.games.thirty_one.engine.state import ROUNDS
from cardsim.games.thirty_one.play.reading import MatchT
from cardsim.games.thirty_one.view import SharedView
from cardsim.text.cards import cards_in_set


def _shuffles(view: SharedView, shuffler: Random) -> Iterator[Iterator[int]]:
    """Yields the cards that the mover has not seen, in one random order after another."""
    unseen = cards_in_set(view._unseen)
    while True:
        shuffler.shuffle(unseen)
        yield iter(unseen)


def redealt(match: MatchT, keys: GameKeys, round_cards: Callable[[MatchT, Iterator[int], Random], list[int]]) -> MatchT:
    """`round_cards` returns the open round's cards, with the given ones in the places that the mover has not seen."""
    shuffler = Random(keys.deals)
    shuffles = _shuffles(match.view, shuffler)
    while True:
        guess = match.before_open_round()
        guess.set_keys(keys)
        guess.open_round(round_cards(match, next(shuffles), shuffler))
        for played in match.rounds[-1].moves:
            if guess.is_round_open:
                guess.play(played.move)
        if guess.is_round_open:
            guess.deal_on()
            return guess


def open_as_seen(
    kind: type[MatchT], rules: Rules, view: SharedView, keys: GameKeys, table: Callable[[Iterator[int]], list[int]]
) -> MatchT:
    """Returns a match in a view's position. The caller then has it deal on.

    `table` is handed the unseen cards that are in no hand. It returns the cards that follow the hands in a record.
    """
    seen = view._seen
    match = kind(rules, seen.seats)
    match.set_keys(keys)
    match.between_rounds.players = view.players
    match.between_rounds.seat[:] = seen.seat[:, view._lane]
    match.between_rounds.losses_left[:] = seen.losses_left[:, view._lane]
    match.between_rounds.track_record[:] = seen.track_record[:, :, view._lane]
    match.batch.counts[0, ROUNDS] = view.round - 1

    visible_hands = seen.known[: view.players, :, view._lane].tolist()
    visible_hands[seen.position] = list(view.hand)
    for unseen in _shuffles(view, Random(keys.deals)):
        hands = [[next(unseen) if card == match.unknown else card for card in sorted(hand)] for hand in visible_hands]
        if not any(map(match.would_end_round, hands)):
            break
    match.open_round([card for hand in hands for card in hand] + table(unseen))
    match.take_position(view)
    match.open_turn()
    return match
