"""Builds a position from the flags of `cardsim advise`."""

import random
from collections.abc import Mapping

from cardsim.core.game import Rules
from cardsim.errors import InputError
from cardsim.games.trettien import GAME, MOST_LIVES
from cardsim.games.trettien.engine.house_rules import HouseRules, first_knocking_turn
from cardsim.games.trettien.engine.moves import KNOCK
from cardsim.games.trettien.engine.rules import ends_round, lives_with, losses_left_with
from cardsim.games.trettien.engine.turns import open_turn
from cardsim.games.trettien.play.match import TrettienMatch
from cardsim.games.trettien.play.typed_cards import check_in_deck
from cardsim.text import cards
from cardsim.text.card_reading import read_cards
from cardsim.text.parsing import read_range, read_whole


def position_from_flags(rules: Rules, players: int, hand: list[int], flags: Mapping[str, object]) -> TrettienMatch:
    """Returns a match with seat 1 to move. Nothing is known of the moves before, except for a knock."""
    # The dealer's choice lies in the past, so this round is opened without one.
    match = TrettienMatch({**rules, "dealer_choice": False}, players)
    middle = read_cards(flags.get("middle", ""))
    _check_cards(match, hand, middle)
    knocking_seat = _read_knocking_seat(flags, players)
    circuit, position = divmod(_read_turn(flags, rules, players, knocking_seat) - 1, players)
    house_rules = match.seen.house_rules
    lives = _read_lives(flags, house_rules, players)

    seats = [(each - position) % players for each in range(players)]
    match.between_rounds.seat[:players] = seats
    match.between_rounds.losses_left[:players] = [losses_left_with(lives[seat], house_rules) for seat in seats]
    match.open_round(_deal_around(match, hand, middle, position))
    match.has_history = False
    match.rules = rules

    seen = match.seen
    seen.house_rules.dealer_choice = bool(rules["dealer_choice"])
    seen.position = position
    seen.circuit[0] = circuit
    if knocking_seat is not None:
        knocker = seats.index(knocking_seat)
        seen.knocker[0] = knocker
        seen.last_move[knocker, 0] = KNOCK
        seen.left_behind[knocker, :, 0] = middle
    open_turn(match.hidden, seen)
    return match


def _check_cards(match: TrettienMatch, hand: list[int], middle: list[int]) -> None:
    if len(hand) != 3 or len(middle) != 3:
        raise InputError(f"Give three cards each for --hand and --middle, as in {GAME.example_position}.")
    cards.refuse_repeats(hand + middle)
    check_in_deck(hand + middle, match.seen.house_rules)
    if ends_round(match.view._half_points_of(*hand)):
        raise InputError(f"{cards.spell(hand)} has ended the round already, so there is no move to make.")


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


def _read_lives(flags: Mapping[str, object], rules: HouseRules, players: int) -> list[int]:
    """Returns each seat's lives."""
    fewest = lives_with(1, rules)  # of a player who is one loss from going out
    given = read_range(flags.get("lives", int(rules.lives)), "lives")
    lives = [read_whole(each, "Lives", fewest, MOST_LIVES) for each in given]
    if len(lives) == 1:
        return lives * players
    if len(lives) != players:
        raise InputError(f"Give --lives once for all, or for each of the {players} players, yours first, as in 3,1,0.")
    return lives


def _deal_around(match: TrettienMatch, hand: list[int], middle: list[int], position: int) -> list[int]:
    """Returns a round's cards, with stand-ins for the hidden hands. Advice never looks at those."""
    others = [card for card in range(match.seen.house_rules.lowest_card, cards.CARD_COUNT) if card not in hand + middle]
    hand_starts = range(0, 3 * (match.players - 1), 3)
    shuffler = random.Random(0)
    # A stand-in must not end the round before the move that is asked about.
    while any(ends_round(match.view._half_points_of(*others[start : start + 3])) for start in hand_starts):
        shuffler.shuffle(others)
    hands_before = others[: 3 * position]
    hands_after = others[3 * position : 3 * (match.players - 1)]
    return hands_before + hand + hands_after + middle
