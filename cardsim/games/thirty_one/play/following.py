"""Plays a record's round. Where the record leaves cards unknown, it looks for stand-ins that agree with all of it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from random import Random
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from cardsim.compiled.rng import child_key
from cardsim.core.match import read_move_list, refused_move
from cardsim.errors import InputError, quoted
from cardsim.games.thirty_one.engine.state import BY_31
from cardsim.games.thirty_one.play.hands import hands_among, values_of
from cardsim.games.thirty_one.play.rounds import Gaps
from cardsim.games.thirty_one.play.sight import Sight
from cardsim.text.card_reading import read_cards
from cardsim.text.cards import UNSEEN, cards_in_set, refuse_repeats, set_of_cards
from cardsim.text.parsing import fold, read_keys, read_whole

if TYPE_CHECKING:
    from cardsim.games.thirty_one.play.match import SharedMatch

MatchT = TypeVar("MatchT", bound="SharedMatch")

# Stand-ins seldom make 31, and those picked for a round's losers mostly fit. So this many tries find any that fit.
_TRIES = 300


class _Told(NamedTuple):
    """A round as a record tells it. Players go by position."""

    cards: list[int]
    moves: list[tuple[int, tuple[int, ...]]]  # each with the cards that its text names although it need not
    shown: dict[int, list[int]]
    losers: set[int] | None

    @property
    def tells_ending(self) -> bool:
        return bool(self.shown) or self.losers is not None

    def up_to(self, moves: int) -> _Told:
        return _Told(self.cards, self.moves[:moves], shown={}, losers=None)


def after_round(match: MatchT, typed_round: object) -> MatchT:
    """Returns a copy of a match that has played one more round. It raises InputError at what cannot have happened."""
    parts = read_keys(typed_round, ("cards", "moves", "shown", "losers"), "round")
    texts = read_move_list(parts.get("moves", []))
    told = _Told(
        cards=_read_round_cards(match, parts.get("cards")),
        moves=[_read_move(match, number, text) for number, text in enumerate(texts, 1)],
        shown=_read_shown(match, parts.get("shown")),
        losers=_read_losers(match, parts.get("losers")),
    )
    try:
        return _played(match, told)
    except InputError as error:
        number = bisect_left(range(len(texts) + 1), True, key=lambda moves: bool(_fault(match, told.up_to(moves))))
        if not 0 < number <= len(texts):
            raise error from None
        raise refused_move(number, texts[number - 1], _fault_of_last_move(match, told.up_to(number))) from None


# Reading


def _read_round_cards(match: SharedMatch, typed: object) -> list[int]:
    cards = read_cards(typed, allows_unseen=True)
    match.check_in_deck([card for card in cards if card != UNSEEN])
    refuse_repeats(list(match.deck.first_pass(cards)))
    # Later cards lie face up, so the play cannot go past one that is unknown.
    later_gaps = [place for place in range(match.deck.fewest_places, len(cards)) if cards[place] == UNSEEN]
    return cards[: min(later_gaps, default=len(cards))]


def _read_move(match: SharedMatch, number: int, text: str) -> tuple[int, tuple[int, ...]]:
    try:
        return match.view._moves.read_move(text)
    except InputError as error:
        raise refused_move(number, text, error) from None


def _read_shown(match: SharedMatch, typed: object) -> dict[int, list[int]]:
    if typed is None:
        return {}
    if not isinstance(typed, Mapping):
        raise InputError(f'"shown" gives hands by seat, as in {{"1": "9S 10S JS"}}, not as {quoted(typed)}.')
    shown = {}
    for seat, typed_hand in typed.items():
        position = _read_position(match, seat, "shown")
        hand = read_cards(typed_hand, allows_unseen=True)
        refuse_repeats(hand)
        if len(hand) != 3 or position in shown:
            raise InputError(f'"shown" needs one hand of three cards for {quoted(seat)}, not {quoted(typed_hand)}.')
        shown[position] = [card for card in hand if card != UNSEEN]
    return shown


def _read_losers(match: SharedMatch, typed: object) -> set[int] | None:
    if typed is None:
        return None
    return {_read_position(match, seat, "losers") for seat in (typed if isinstance(typed, list) else [typed])}


def _read_position(match: SharedMatch, typed: object, key: str) -> int:
    """Reads a seat's number or a player's name."""
    seats_by_name = {fold(name): seat for seat, name in enumerate(match.names, 1) if name}
    seat = read_whole(seats_by_name.get(fold(typed), typed), f'A seat in "{key}"', 1, match.players) - 1
    if seat not in match.seats_still_in:
        raise InputError(f'{match.name_of(seat)} is out of the game, and so cannot be in "{key}".')
    return match.seats_still_in.index(seat)


# Playing


def _sight_of(match: SharedMatch, told: _Told) -> Sight:
    sight = Sight(told.cards, len(match.seats_still_in), match.deck)
    match.note_moves(sight, told.moves)
    for position, hand in told.shown.items():
        try:
            sight.see_hand(position, hand)
        except InputError as error:
            who = match.mention(match.seats_still_in[position])
            raise InputError(f'The hand in "shown" for {who} is refused. {error}') from None
    return sight


def _played(match: MatchT, told: _Told) -> MatchT:
    """Returns a copy of the match that has played the round, or raises InputError."""
    sight = _sight_of(match, told)
    shown = frozenset(position for position, hand in told.shown.items() if len(hand) == 3)
    gaps = Gaps(sight.unknown_places, shown, has_losers=told.losers is not None)
    shuffler = Random(child_key(int(match.batch.deal_keys[0]), len(match.rounds)))

    played = _played_without_unseen_31(match, told, sight, gaps, shuffler)
    if told.losers is not None and not _has_losers(played, told.losers):
        return _played_for_losers(match, told, gaps, shuffler, needs_31=played.is_round_open)
    if told.tells_ending and played.is_round_open:
        raise InputError(f'The round has "shown", but is not over: {played.mention_mover()} is still to move.')
    return played


def _played_without_unseen_31(match: MatchT, told: _Told, sight: Sight, gaps: Gaps, shuffler: Random) -> MatchT:
    for _ in range(_TRIES):
        played = _played_on(match, told, sight.deal(shuffler), gaps)
        moves_left = told.moves[len(played.rounds[-1].moves) :]
        if _is_ended_by_stand_ins(played, is_complete=not moves_left):
            continue
        if moves_left:
            break
        return played
    raise InputError("With those cards, someone would have had 31 earlier, and the round would have ended there.")


def _played_on(match: MatchT, told: _Told, cards: list[int], gaps: Gaps) -> MatchT:
    """Returns a copy of the match that has played the moves on these cards, as far as the round lasts."""
    played = match.copy()
    played.open_round(cards, gaps)
    for move, _ in told.moves:
        if played.is_round_open:
            played.play(move)
    return played


def _is_ended_by_stand_ins(played: SharedMatch, is_complete: bool) -> bool:
    this_round = played.rounds[-1]
    if this_round.showdown is None or this_round.showdown.ending != BY_31:
        return False
    enders = [position for position in range(len(this_round.seats)) if played.would_end_round(played.hand_at(position))]
    # A hand is shown as it was after the last move, and not as it was before.
    shown = this_round.gaps.shown if is_complete else ()
    return any(UNSEEN in played.known_hand(position) and position not in shown for position in enders)


def _has_losers(played: SharedMatch, losers: set[int]) -> bool:
    showdown = played.rounds[-1].showdown
    return showdown is not None and {position for position, loss in enumerate(showdown.losses) if loss} == losers


def _played_for_losers(match: MatchT, told: _Told, gaps: Gaps, shuffler: Random, needs_31: bool) -> MatchT:
    """A hand that was not shown is taken to be 31 only where nothing else explains how the round ended."""
    assert told.losers is not None
    sight = _sight_of(match, told)
    everyone = set(range(sight.players))
    may_hold_31 = {sight.events[-1].position} if sight.events else everyone - told.losers
    for holders_of_31 in [may_hold_31] if needs_31 else [set(), may_hold_31]:
        for hands in _last_hands(match, sight, told.losers or everyone, holders_of_31, shuffler):
            with_hands = _sight_of(match, told._replace(shown=hands))
            played = _played_on(match, told, with_hands.deal(shuffler), gaps)
            if len(played.rounds[-1].moves) == len(told.moves) and _has_losers(played, told.losers):
                return played
    raise InputError('With those cards and moves, the round cannot have ended with those "losers".')


def _last_hands(
    match: SharedMatch, sight: Sight, lowest: set[int], holders_of_31: set[int], shuffler: Random
) -> Iterator[dict[int, list[int]]]:
    """Yields hands in which these positions tend to tie for lowest. The engine then says who really loses."""
    rules = match.seen.house_rules
    unseen = set_of_cards(sight.unseen_cards)
    options = [hands_among(unseen, set_of_cards(sight.known_cards(position))) for position in range(sight.players)]
    values = [values_of(hands, rules) for hands in options]
    levels = sorted(set.intersection(*(set(values[position].tolist()) for position in lowest))) or [0]
    for _ in range(_TRIES if any(len(hands) > 1 for hands in options) else 0):
        level = shuffler.choice(levels)
        picked = {}
        taken = 0
        for position in shuffler.sample(range(sight.players), sight.players):
            is_free = options[position] & taken == 0
            is_on_level = values[position] == level if position in lowest else values[position] >= level
            ends_round = values[position] >= rules.instant_value
            is_wanted = ends_round if position in holders_of_31 else is_on_level & ~ends_round
            hands = options[position][is_free & is_wanted if (is_free & is_wanted).any() else is_free]
            hand = int(hands[shuffler.randrange(len(hands))])
            picked[position] = cards_in_set(hand)
            taken |= hand
        yield picked


# Finding the move that breaks a round


def _fault(match: SharedMatch, told: _Told) -> str | None:
    try:
        _played(match, told)
    except InputError as error:
        return str(error)
    return None


def _fault_of_last_move(match: SharedMatch, told: _Told) -> str | None:
    """The rules' own objection is the plainest. But it would name the cards of a hand that has stand-ins."""
    before = _played(match, told.up_to(len(told.moves) - 1))
    has_unknown_hand = before.is_round_open and not before.lacks_cards and before.missing_for_mover()
    objection = None if has_unknown_hand else before.objection(told.moves[-1][0])
    return objection or _fault(match, told)
