"""Seats a person at a table with the computer's players, for the command `play`."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cardsim.api.seating import seat_people
from cardsim.bots.checking import check_bots
from cardsim.bots.reader import PolicyReader
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.fields import check_room, deal_out, usual_players
from cardsim.core.game import Game, Rules, open_game
from cardsim.core.match import HUMAN, BaseMatch, GameKeys, match_class
from cardsim.core.people import joined_by_people, read_people, told_of_people
from cardsim.core.policy import Policy
from cardsim.core.records import REMARK_KEYS, human_seat, names_a_bot, open_position, seat_entries
from cardsim.errors import InputError, quoted
from cardsim.text.parsing import read_whole

_USUAL_PLAYERS = 3


class Sitting(NamedTuple):
    """A person's game, as it stands when they sit down."""

    match: BaseMatch
    earlier_turns: list[BaseMatch]  # the match before each of the person's moves so far
    seat: int
    reader: PolicyReader  # to be closed when the game is over
    remarks: Mapping[str, object]  # the name and the note of the record that it goes on from

    @property
    def has_bots(self) -> bool:
        return bool(self.match.policies and self.match.policies.bots)


class _MatchMaker(NamedTuple):
    policies: CompiledPolicies
    seating: list[int]
    seed: int
    names: Sequence[str] = ()  # those of a record

    def new_match(self, record: Mapping[str, object] | None = None) -> BaseMatch:
        """Returns a match that deals for itself, after any moves of a record."""
        match = match_class(self.policies.game)(
            self.policies.rules, len(self.seating), None, self.policies, self.seating
        )
        match.set_keys(GameKeys.of_stream(self.seed, "play"))  # the cards of a seed depend on this name
        if record:
            match.name_players(self.names)
            match.go_on_from(record)
        match.deal_on()
        return match

    def going_back_to(self, before: BaseMatch, latest: BaseMatch) -> BaseMatch:
        """Returns a match that stands at an earlier point of the latest one, with the same cards to come."""
        before.accept_stand_ins()
        match = self.new_match(before.record())
        match.take_later_deals(latest)
        return match


def new_sitting(
    game_name: str,
    fields: Sequence[str] | None,
    people: Path | None,
    seat: object,
    seed: int,
    *,
    players: object,
    rules: object,
    preset: object,
) -> Sitting:
    """Returns a game that has just been dealt."""
    game = open_game(game_name)
    if people:
        fields = told_of_people(joined_by_people(read_people(people, game), fields or ()), people)
    opponents = fields or [game.skilled_policy]
    [default_players] = usual_players(
        game, len(opponents), other_seats=1, otherwise=[game.nearest_table(_USUAL_PLAYERS)]
    )
    player_count = game.read_players(players or default_players)
    own_seat = 0 if seat is None else read_whole(seat, "Your seat", 1, player_count) - 1
    reader = PolicyReader(game)
    reader.refuse_repeated_names(opponents)
    policies = [reader.read(opponent) for opponent in opponents]
    maker = _seat_players(game, game.read_rules(rules, preset), player_count, policies, own_seat, seed)
    return Sitting(maker.new_match(), [], own_seat, reader, remarks={})


def resumed_sitting(
    game: str | None,
    record: object,
    fields: Sequence[str] | None,
    people: Path | None,
    seat: object,
    seed: int,
    **position_flags: object,
) -> Sitting:
    """Returns the game of a record. That settles the `position_flags`, so any that was given is refused."""
    saved, parts = open_position(game, record, position_flags)
    entries = seat_entries(parts, saved.players)
    own_seat = _usual_seat(saved, parts) if seat is None else saved.read_seat(seat, "Your seat")
    reader = PolicyReader(saved.game)
    known = read_people(people, saved.game) if people else []
    given = told_of_people(fields or (), people) if people else fields or ()
    by_fields, described = seat_people(saved, reader, given, known, own_seat)
    seated = by_fields | described
    others = [place for place in range(saved.players) if place != own_seat]
    opponents = [
        seated.get(place) or _opponent_for(saved.game, reader, entries[place], saved.names[place]) for place in others
    ]
    maker = _seat_players(saved.game, saved.rules, saved.players, opponents, own_seat, seed)._replace(names=saved.names)

    match = maker.new_match(parts)
    if match.to_move is None:
        raise InputError("That game is over. Go through it with `cardsim review`, or leave its last moves off.")
    own_turns = [maker.going_back_to(before, match) for before, _ in match.past_moves() if before.to_move == own_seat]
    remarks = {key: parts[key] for key in REMARK_KEYS if key in parts}
    return Sitting(match, own_turns, own_seat, reader, remarks)


def _opponent_for(game: Game, reader: PolicyReader, entry: object, name: str) -> Policy:
    """Returns the policy for a seat of a record. A record is only data, so a bot that it names is never run."""
    if names_a_bot(entry):
        raise InputError(
            f"The record's player {quoted(entry)} is a bot, and a record cannot start a bot. "
            "Name the opponents with --field, as in --field expert."
        )
    try:
        return reader.read_if_builtin(entry) or replace(reader.read(game.skilled_policy), name=name)
    except InputError as error:
        raise InputError(f"The record's player {quoted(entry)} cannot play. {error} Or give --field.") from None


def _usual_seat(new_match: BaseMatch, parts: Mapping[str, object]) -> int:
    """Returns the seat that the person had, or else the first whose cards the record has."""
    seat = human_seat(seat_entries(parts, new_match.players))
    if seat is not None:
        return seat
    typed = new_match.copy()
    with suppress(InputError):  # a record may leave more open for playing on than for this
        typed.follow(parts)
        positions = [*(before for before, _ in typed.past_moves()), typed]
        unknown = {position.to_move for position in positions if position.missing_for_mover()}
        return min(set(range(typed.players)) - unknown, default=0)
    return 0


def _seat_players(
    game: Game, rules: Rules, players: int, opponents: Sequence[Policy], own_seat: int, seed: int
) -> _MatchMaker:
    game.check_playable(rules, players)
    check_room(game, players, len(opponents), other_seats=1)
    policies = CompiledPolicies(game, rules, opponents)
    check_bots(policies, players, only_compiled=True)
    seating = deal_out(range(len(opponents)), players - 1)
    seating.insert(own_seat, HUMAN)
    return _MatchMaker(policies, seating, seed)
