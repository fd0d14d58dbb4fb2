"""Starts a match in the middle of a round whose earlier moves are not known: from a view, or from typed flags."""

import re
from collections.abc import Mapping
from itertools import islice
from random import Random
from typing import TypeVar

from cardsim.core import cards
from cardsim.core.card_reading import read_cards
from cardsim.core.game import Rules
from cardsim.core.match import GameKeys
from cardsim.core.view import NOBODY
from cardsim.errors import InputError, quoted
from cardsim.games.thirty_one import MOST_LIVES
from cardsim.games.thirty_one.engine.rules import SharedRules, first_knocking_turn, lives_with, losses_left_with
from cardsim.games.thirty_one.engine.state import ROUNDS
from cardsim.games.thirty_one.match import SharedMatch
from cardsim.games.thirty_one.single_game import Resumption
from cardsim.games.thirty_one.view import SharedView
from cardsim.text.parsing import read_range, read_whole
from cardsim.text.wording import counted

MatchT = TypeVar("MatchT", bound=SharedMatch)

_SEAT_BEFORE_CARDS = re.compile(r"(?:seat\s*)?(\d+)\s*[=:]", re.IGNORECASE)


def _open_round(
    match: SharedMatch, visible_hands: list[list[int]], unseen: list[int], table: list[int], shuffler: Random
) -> None:
    """Opens a round in which the unseen cards fill up the hands, and then the table. No hand ends the round."""
    while True:
        shuffler.shuffle(unseen)
        spares = iter(unseen)
        hands = [[*sorted(hand), *(next(spares) for _ in range(3 - len(hand)))] for hand in visible_hands]
        if not any(map(match.would_end_round, hands)):
            break
    dealt = [card for hand in hands for card in hand] + table
    match.deal([*dealt, *islice(spares, match.deck.fewest_places - len(dealt))])
    match.has_history = False


# From a view


def open_as_seen(kind: type[MatchT], rules: Rules, view: SharedView, keys: GameKeys, table: list[int]) -> MatchT:
    """Returns a match in a view's position. `table` has the cards that the mover sees outside the hands."""
    seen = view._seen
    match = kind(rules, seen.seats)
    match.set_keys(keys)
    match.between_rounds.players = view.players
    match.between_rounds.seat[:] = seen.seat[:, view._lane]
    match.between_rounds.losses_left[:] = seen.losses_left[:, view._lane]
    match.between_rounds.track_record[:] = seen.track_record[:, :, view._lane]
    match.batch.counts[0, ROUNDS] = view.round - 1

    known = seen.known[: view.players, :, view._lane].tolist()
    visible_hands = [[card for card in hand if card != match.unknown] for hand in known]
    visible_hands[seen.offset] = list(view.hand)
    _open_round(match, visible_hands, cards.cards_in_set(view._unseen), table, Random(keys.deals))
    match.take_position(view)
    match.open_turn()
    match.deal_on()
    return match


# From flags


def open_as_typed(match: SharedMatch, hand: list[int], table_cards: list[int], flags: Mapping[str, object]) -> None:
    """Opens a round of a new match, and skips to the turn of seat 1 that the flags describe.

    `table_cards` are those that come after the hands in a record. The caller then opens the turn.
    """
    players = match.players
    known = _read_known(flags.get("known", ()), players)
    visible = [card for held in (hand, table_cards, *known.values()) for card in held]
    cards.refuse_repeats(visible)
    match.check_in_deck(visible)
    for held in (hand, *known.values()):
        if len(held) == 3 and match.would_end_round(held):
            raise InputError(f"{cards.spell(held)} has ended the round already, so there is no move to make.")

    knocking_seat = _read_knocking_seat(flags, players)
    turns = _read_turn(flags, match, knocking_seat, known) - 1
    house_rules = match.seen.house_rules
    lives = _read_lives(flags, house_rules, players)
    seats = [(each - turns) % players for each in range(players)]
    match.between_rounds.seat[:players] = seats
    match.between_rounds.losses_left[:players] = [losses_left_with(lives[seat], house_rules) for seat in seats]

    visible_hands = [hand if seat == 0 else known.get(seat, []) for seat in seats]
    unseen = [card for card in match.deck.cards if card not in visible]
    _open_round(match, visible_hands, unseen, table_cards, Random(0))
    match.skip_to(Resumption(turns, knocker=NOBODY if knocking_seat is None else seats.index(knocking_seat)))
    for seat, held in known.items():
        match.seen.known[seats.index(seat), : len(held), 0] = held


def _read_known(given: object, players: int) -> dict[int, list[int]]:
    """Reads texts such as "2=AH KH", or a mapping from seats to cards. The seats that it returns count from 0."""
    if isinstance(given, Mapping):
        pairs = list(given.items())
    else:
        pairs = []
        for text in given if isinstance(given, list | tuple) else [given]:
            before, *parts = _SEAT_BEFORE_CARDS.split(str(text))
            if before.strip() or not parts:
                raise InputError(
                    f'--known takes the number of a seat and its cards, as in "2=AH KH", not {quoted(text)}.'
                )
            pairs += zip(parts[::2], parts[1::2], strict=True)

    known: dict[int, list[int]] = {}
    for typed_seat, typed_cards in pairs:
        seat = read_whole(typed_seat, "The seat in --known (you are 1)", 2, players) - 1
        held = [card for card in read_cards(typed_cards, allows_unseen=True) if card != cards.UNSEEN]
        known[seat] = known.get(seat, []) + held
        if len(known[seat]) > 3:
            raise InputError(f"--known gives seat {seat + 1} more than three cards.")
    return known


def _read_knocking_seat(flags: Mapping[str, object], players: int) -> int | None:
    """Returns the seat counted from 0, or None if nobody has knocked."""
    if "knocked_by" not in flags:
        return None
    return read_whole(flags["knocked_by"], "The seat that knocked (you are 1)", 2, players) - 1


def _read_turn(
    flags: Mapping[str, object], match: SharedMatch, knocking_seat: int | None, known: Mapping[int, list[int]]
) -> int:
    """Returns the given turn, or else the first that allows a knock and all that was typed."""
    players = match.players
    turns_since_knock = 0 if knocking_seat is None else players - knocking_seat
    first_with_knock = first_knocking_turn(match.rules, players) + turns_since_knock
    earliest = 1 if knocking_seat is None else first_with_knock
    latest = players * int(match.rules["max_circuits"]) + turns_since_knock
    what = "The turn" if knocking_seat is None else f"The turn, if seat {knocking_seat + 1} has had time to knock,"
    turn = read_whole(flags.get("turn", min(first_with_knock, latest)), what, earliest, latest)

    for seat, held in known.items():
        knocked_alone = seat == knocking_seat and not match.rules.get("knock_after_swap")
        turns_needed = -(-len(held) // match.cards_taken_per_turn) + knocked_alone
        first_possible = 1 + (players - seat) + players * (turns_needed - 1)
        if turn < first_possible and ("turn" in flags or first_possible > latest):
            raise InputError(
                f"By turn {turn}, seat {seat + 1} cannot have taken {counted(len(held), 'card')}. "
                f"That takes until turn {first_possible}."
            )
        turn = max(turn, first_possible)
    return turn


def _read_lives(flags: Mapping[str, object], rules: SharedRules, players: int) -> list[int]:
    """Returns each seat's lives."""
    fewest = lives_with(1, rules)  # of a player who is one loss from going out
    given = read_range(flags.get("lives", int(rules.lives)), "lives")
    lives = [read_whole(each, "Lives", fewest, MOST_LIVES) for each in given]
    if len(lives) == 1:
        return lives * players
    if len(lives) != players:
        raise InputError(
            f"--lives has {len(lives)} values, and there are {players} players. "
            "Give one for all, or one for each with yours first, or change --players."
        )
    return lives
