"""Reads the flags of `cardsim advise` that both games have."""

import random
from collections.abc import Mapping

from cardsim.core.game import Rules
from cardsim.errors import InputError
from cardsim.games.thirty_one import MOST_LIVES
from cardsim.games.thirty_one.engine.house_rules import SharedRules, first_knocking_turn
from cardsim.games.thirty_one.engine.rules import lives_with, losses_left_with
from cardsim.games.thirty_one.play.match import SharedMatch
from cardsim.text import cards
from cardsim.text.parsing import read_range, read_whole


def open_position(match: SharedMatch, hand: list[int], table_cards: list[int], flags: Mapping[str, object]) -> None:
    """Opens a round of a new match, and skips to the turn of seat 1 that the flags describe.

    `table_cards` are those that come after the hands in a record. The caller then opens the turn.
    """
    if match.would_end_round(hand):
        raise InputError(f"{cards.spell(hand)} has ended the round already, so there is no move to make.")
    players = match.players
    knocking_seat = _read_knocking_seat(flags, players)
    circuit, position = divmod(_read_turn(flags, match.rules, players, knocking_seat) - 1, players)
    house_rules = match.seen.house_rules
    lives = _read_lives(flags, house_rules, players)

    seats = [(each - position) % players for each in range(players)]
    match.between_rounds.seat[:players] = seats
    match.between_rounds.losses_left[:players] = [losses_left_with(lives[seat], house_rules) for seat in seats]
    match.open_round(_deal_around(match, hand, table_cards, position))
    match.has_history = False
    match.seen.position = position
    match.seen.circuit[0] = circuit
    if knocking_seat is not None:
        match.seen.knocker[0] = seats.index(knocking_seat)


def _read_knocking_seat(flags: Mapping[str, object], players: int) -> int | None:
    """Returns the seat counted from 0, or None if nobody has knocked."""
    if "knocked_by" not in flags:
        return None
    return read_whole(flags["knocked_by"], "The seat that knocked (you are 1)", 2, players) - 1


def _read_turn(flags: Mapping[str, object], rules: Rules, players: int, knocking_seat: int | None) -> int:
    """Returns the given turn, or else the first on which a knock can be made or can have been made."""
    turns_since_knock = 0 if knocking_seat is None else players - knocking_seat
    first_with_knock = first_knocking_turn(rules, players) + turns_since_knock
    earliest = 1 if knocking_seat is None else first_with_knock
    latest = players * int(rules["max_circuits"]) + turns_since_knock
    return read_whole(flags.get("turn", min(first_with_knock, latest)), "The turn", earliest, latest)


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


def _deal_around(match: SharedMatch, hand: list[int], table_cards: list[int], position: int) -> list[int]:
    """Returns a round's cards, with stand-ins for the hidden hands. Advice never looks at those."""
    deck = range(match.seen.house_rules.lowest_card, cards.CARD_COUNT)
    others = [card for card in deck if card not in hand + table_cards]
    hand_starts = range(0, 3 * (match.players - 1), 3)
    shuffler = random.Random(0)
    # A stand-in must not end the round before the move that is asked about.
    while any(match.would_end_round(others[start : start + 3]) for start in hand_starts):
        shuffler.shuffle(others)
    hands_before = others[: 3 * position]
    hands_after = others[3 * position : 3 * (match.players - 1)]
    return hands_before + hand + hands_after + table_cards
