"""Plays a record's round. Where the record leaves cards unknown, it looks for stand-ins that agree with all of it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from random import Random
from typing import NamedTuple, TypeVar

from cardsim.compiled.datatypes import Longs
from cardsim.core.card_reading import read_cards
from cardsim.core.cards import UNSEEN, cards_in_set, refuse_repeats, set_of_cards
from cardsim.core.match import AFTER_MISSED, read_later_parts, read_move_list, refused_move, refused_part
from cardsim.core.view import NOBODY
from cardsim.errors import InputError, quoted
from cardsim.games.thirty_one.engine.rules import first_knocking_turn
from cardsim.games.thirty_one.engine.state import BY_31
from cardsim.games.thirty_one.hands import hands_among, values_of
from cardsim.games.thirty_one.sight import Deck, Sight
from cardsim.games.thirty_one.single_game import Gaps, Resumption, SingleGame
from cardsim.text.parsing import read_keys, read_whole

MatchT = TypeVar("MatchT", bound=SingleGame)

_KEYS = ("cards", "moves", "shown", "losers", "ended_by")
# Stand-ins seldom make 31, and those picked for a round's losers mostly fit. So this many tries find any that fit.
_TRIES = 500


class _Told(NamedTuple):
    """A round as a record tells it. Players go by offset."""

    cards: list[int]
    moves: list[tuple[int, tuple[int, ...]]]  # each with the cards that its text names although it need not
    shown: dict[int, list[int]]
    losers: set[int] | None
    is_ended_by_31: bool  # said of a hand that was not shown
    resumed: Resumption | None

    def up_to(self, moves: int) -> _Told:
        return self._replace(moves=self.moves[:moves], shown={}, losers=None, is_ended_by_31=False)


def after_round(match: MatchT, typed_round: object) -> MatchT:
    """Returns a copy of a match that has played one more round. It raises InputError at what cannot have happened."""
    parts = read_keys(typed_round, (*_KEYS, AFTER_MISSED), "round")
    played = _after_part(match, parts, resumed=None)
    for number, typed_part in enumerate(read_later_parts(parts.get(AFTER_MISSED, [])), 1):
        try:
            later = read_keys(typed_part, (*_KEYS, "to_move", "knocked_by", "turn"), "part")
            played = _after_part(played, {"cards": "", **later}, _read_resumption(played, later))
        except InputError as error:
            raise refused_part(number, error) from None
    return played


def _after_part(match: MatchT, parts: Mapping[str, object], resumed: Resumption | None) -> MatchT:
    texts = read_move_list(parts.get("moves", []))
    told = _Told(
        cards=_read_round_cards(match, parts.get("cards")),
        moves=[_read_move(match, number, text) for number, text in enumerate(texts, 1)],
        shown=_read_shown(match, parts.get("shown")),
        losers=_read_losers(match, parts.get("losers")),
        is_ended_by_31=_says_31(parts),
        resumed=resumed,
    )
    try:
        return _played(match, told)
    except InputError as error:
        # Look for the first move that breaks the round. If none does, what is refused is how it is said to end.
        numbers = range(1, len(texts) + 1)
        first = bisect_left(numbers, True, key=lambda number: _refusal(match, told.up_to(number)) is not None)
        if first == len(texts):
            raise error from None
        raise refused_move(first + 1, texts[first], _refusal_of_last_move(match, told.up_to(first + 1))) from None


# Reading


def _read_round_cards(match: SingleGame, typed: object) -> list[int]:
    cards = read_cards(typed, allows_unseen=True)
    match.check_in_deck([card for card in cards if card != UNSEEN])
    refuse_repeats(list(match.deck.first_pass(cards)))
    # Later cards lie face up, so the play cannot go past one that is unknown.
    later_gaps = [place for place in range(match.deck.fewest_places, len(cards)) if cards[place] == UNSEEN]
    return cards[: min(later_gaps, default=len(cards))]


def _read_move(match: SingleGame, number: int, text: str) -> tuple[int, tuple[int, ...]]:
    try:
        return match.view._moves.read_move(text)
    except InputError as error:
        raise refused_move(number, text, error) from None


def _read_shown(match: SingleGame, typed: object) -> dict[int, list[int]]:
    if typed is None:
        return {}
    if not isinstance(typed, Mapping):
        raise InputError(f'"shown" gives hands by seat, as in {{"1": "9S 10S JS"}}, not as {quoted(typed)}.')
    shown = {}
    for seat, typed_hand in typed.items():
        offset = _read_offset(match, seat, "shown")
        hand = read_cards(typed_hand, allows_unseen=True)
        refuse_repeats(hand)
        if len(hand) != 3 or offset in shown:
            raise InputError(f'"shown" needs one hand of three cards for {quoted(seat)}, not {quoted(typed_hand)}.')
        shown[offset] = [card for card in hand if card != UNSEEN]
    return shown


def _read_losers(match: SingleGame, typed: object) -> set[int] | None:
    if typed is None:
        return None
    return {_read_offset(match, seat, "losers") for seat in (typed if isinstance(typed, list) else [typed])}


def _says_31(parts: Mapping[str, object]) -> bool:
    if "ended_by" in parts and (str(parts["ended_by"]).strip() != "31" or parts.get("losers") is None):
        raise InputError('"ended_by" is only for a 31 whose cards you lack. Write "ended_by": "31", and give "losers".')
    return "ended_by" in parts


def _read_resumption(match: SingleGame, parts: Mapping[str, object]) -> Resumption:
    """Without "turn", as few turns were missed as will do. With nobody to move, the round is over."""
    if not match.is_round_open:
        raise InputError("The round was over before that.")
    this_round = match.rounds[-1]
    players = len(this_round.seats)
    knocker = int(match.seen.knocker[0])
    turns = max(match.view.turn - 1, 0)  # the dealer's choice is turn 0

    if "knocked_by" in parts:
        named = _read_offset(match, parts["knocked_by"], "knocked_by")
        if knocker not in (NOBODY, named):
            raise InputError(f"{match.name_of(match.seat_at(knocker))} has knocked already.")
        if knocker == NOBODY:
            knocker = named
            turns = max(turns, first_knocking_turn(match.rules, players) - 1)
            turns += (knocker - turns) % players + 1
    if "to_move" in parts:
        steps = (_read_offset(match, parts["to_move"], "to_move") - turns) % players
        if knocker != NOBODY and steps >= (knocker - turns) % players:
            raise InputError('After the knock, that player has no turn left. Leave "to_move" off if the round is over.')
        turns += steps
    if "turn" in parts:
        last = players * int(match.rules["max_circuits"])
        told = read_whole(parts["turn"], '"turn"', turns + 1, max(last, turns + 1)) - 1
        if (told - turns) % players:
            raise InputError(f'Turn {told + 1} is not that of the player in "to_move".')
        turns = told

    draws_seen = this_round.cards_needed - 3 * players - match.deck.table_cards
    earlier_draws = this_round.resumed.draws if this_round.resumed else 0
    return Resumption(turns, knocker, earlier_draws + draws_seen, is_over="to_move" not in parts)


def _read_offset(match: SingleGame, typed: object, key: str) -> int:
    seat = match.read_seat(typed, f'A seat in "{key}"')
    if seat not in match.seats_still_in:
        raise InputError(f'{match.name_of(seat)} is out of the game, and so cannot be in "{key}".')
    return match.seats_still_in.index(seat)


# Playing


def _sight_of(match: SingleGame, told: _Told) -> Sight:
    sight = Sight(told.cards, len(match.seats_still_in), match.deck)
    match.add_moves(sight, told.moves, told.resumed)
    for offset, hand in told.shown.items():
        try:
            sight.see_hand(offset, hand)
        except InputError as error:
            who = match.mention(match.seats_still_in[offset])
            raise InputError(f'The hand in "shown" for {who} is refused. {error}') from None
    return sight


def _played(match: MatchT, told: _Told) -> MatchT:
    """Returns a copy of the match that has played the round, or raises InputError."""
    if _is_whole(told, match.deck):
        # cardsim's own records are whole, and a sight would take a third of the time to replay them.
        played = match.copy()
        played.deal(told.cards, resumed=told.resumed)
        for move, _ in told.moves:
            played.play(move)
        return played

    sight = _sight_of(match, told)
    shown = frozenset(offset for offset, hand in told.shown.items() if len(hand) == 3)
    gaps = Gaps(sight.unknown_places, shown, has_losers=told.losers is not None)
    shuffler = match.shuffler_for_next_round()

    played = _played_without_unseen_31(match, told, sight, gaps, shuffler)
    if told.losers is not None:
        return _played_for_losers(match, told, played, shuffler)
    if told.shown and played.is_round_open:
        raise InputError(f'The round has "shown", but is not over: {played.mention_mover()} is still to move.')
    return played


def _is_whole(told: _Told, deck: Deck) -> bool:
    """Tells whether a round has all its cards, and tells nothing more that must be checked against them."""
    tells_more = told.shown or told.losers is not None or any(named for _, named in told.moves)
    return len(told.cards) >= deck.fewest_places and UNSEEN not in told.cards and not tells_more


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
    played.deal(cards, gaps, told.resumed)
    for move, _ in told.moves:
        if played.is_round_open:
            played.play(move)
    return played


def _is_ended_by_stand_ins(played: SingleGame, is_complete: bool) -> bool:
    this_round = played.rounds[-1]
    if this_round.showdown is None or this_round.showdown.ending != BY_31:
        return False
    enders = [offset for offset in range(len(this_round.seats)) if played.would_end_round(played.hand_at(offset))]
    # A hand is shown as it was after the last move, and not as it was before.
    shown = this_round.gaps.shown if is_complete else ()
    return any(UNSEEN in played.known_hand(offset) and offset not in shown for offset in enders)


def _ends_as_told(played: SingleGame, told: _Told) -> bool:
    this_round = played.rounds[-1]
    if this_round.showdown is None or len(this_round.moves) < len(told.moves):
        return False
    losers = {offset for offset, loss in enumerate(this_round.showdown.losses) if loss}
    return losers == told.losers and (this_round.showdown.ending == BY_31 or not told.is_ended_by_31)


def _played_for_losers(match: MatchT, told: _Told, without_31: MatchT, shuffler: Random) -> MatchT:
    """A hand that was not shown is taken for 31 only where nothing but a tie of three or more would do instead."""
    assert told.losers is not None
    sight = _sight_of(match, told)
    everyone = set(range(sight.players))
    with_31 = {sight.moves[-1].offset} if sight.moves else everyone - told.losers
    if told.is_ended_by_31 or without_31.is_round_open:
        explanations = [with_31]
    elif len(told.losers) >= 3 and told.losers == everyone - with_31:
        explanations = [with_31, set()]
    else:
        explanations = [set(), with_31]

    gaps = without_31.rounds[-1].gaps
    for holders_of_31 in explanations:
        for hands in _last_hands(match, sight, told.losers or everyone, holders_of_31, shuffler):
            cards = _sight_of(match, told._replace(shown=hands)).deal(shuffler)
            played = _played_on(match, told, cards, gaps)
            if _ends_as_told(played, told):
                return played
    raise InputError('With those cards and moves, the round cannot have ended with those "losers".')


def _last_hands(
    match: SingleGame, sight: Sight, lowest: set[int], holders_of_31: set[int], shuffler: Random
) -> Iterator[dict[int, list[int]]]:
    """Yields hands in which the `lowest` tend to tie for lowest. The engine then says who really loses."""
    rules = match.seen.house_rules
    unseen = set_of_cards(sight.unseen_cards)
    options = [hands_among(unseen, set_of_cards(sight.known_cards(offset))) for offset in range(sight.players)]
    values = [values_of(hands, rules) for hands in options]
    levels = sorted(set.intersection(*(set(values[offset].tolist()) for offset in lowest))) or [0]

    def wanted_hands(offset: int, level: int, attempt: int) -> Longs:
        ends_round = values[offset] >= rules.instant_value
        if offset in holders_of_31:
            return options[offset][ends_round]
        # Under most house rules a 31 costs all the others, whatever they hold.
        if holders_of_31 and attempt % 2 == 1:
            return options[offset][~ends_round]
        may_tie = attempt % 4 == 2  # some house rules spare a hand that ties
        is_above = (values[offset] > level) & (offset not in lowest)
        is_level = (values[offset] == level) & (offset in lowest or may_tie)
        return options[offset][(is_above | is_level) & ~ends_round]

    for attempt in range(_TRIES):
        level = shuffler.choice(levels)
        wanted = [wanted_hands(offset, level, attempt) for offset in range(sight.players)]
        picked = {}
        taken = 0
        for offset in sorted(range(sight.players), key=lambda each: len(wanted[each]) * shuffler.uniform(1, 2)):
            free = wanted[offset][wanted[offset] & taken == 0]
            if len(free) == 0:
                free = options[offset][options[offset] & taken == 0]
            hand = int(free[shuffler.randrange(len(free))])
            picked[offset] = cards_in_set(hand)
            taken |= hand
        yield picked


# Why a round is refused


def _refusal(match: SingleGame, told: _Told) -> str | None:
    try:
        _played(match, told)
    except InputError as error:
        return str(error)
    return None


def _refusal_of_last_move(match: SingleGame, told: _Told) -> str | None:
    """The rules' own objection is the plainest. But it would name the cards of a hand that has stand-ins."""
    before = _played(match, told.up_to(len(told.moves) - 1))
    has_unknown_hand = before.is_round_open and not before.lacks_cards and before.missing_for_mover()
    objection = None if has_unknown_hand else before.objection(told.moves[-1][0])
    return objection or _refusal(match, told)
