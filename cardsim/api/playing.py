"""Seats a person at a table with the computer's players, for the command `play`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cardsim.bots.checking import check_bots
from cardsim.bots.reader import PolicyReader
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.fields import check_room, seating_round, usual_players
from cardsim.core.game import Game, Rules
from cardsim.core.match import HUMAN, HUMAN_NAME, EngineMatch, GameKeys
from cardsim.core.positions import read_position
from cardsim.core.records import open_record, seat_names
from cardsim.core.registry import find_game
from cardsim.errors import InputError, quoted
from cardsim.text.parsing import read_whole

_USUAL_PLAYERS = 3
_USUAL_OPPONENT = "expert"


class Sitting(NamedTuple):
    past: list[EngineMatch]  # the match before each of the person's moves so far, and last the match as it stands
    seat: int
    reader: PolicyReader  # to be closed when the game is over


class _Table(NamedTuple):
    policies: CompiledPolicies
    seating: list[int]
    seed: int

    def match(self, record: Mapping[str, object] | None = None) -> EngineMatch:
        """Returns a match that deals for itself, after any moves of a record."""
        match_class = self.policies.game.load_match()
        match = match_class(self.policies.rules, len(self.seating), None, self.policies, self.seating)
        match.set_keys(GameKeys.of_stream(self.seed, "play"))  # the cards of a seed depend on this name
        if record:
            match.follow(record)
        match.deal_on()
        return match


def new_sitting(
    game: str, fields: Sequence[str] | None, seat: object, seed: int, *, players: object, rules: object, preset: object
) -> Sitting:
    found = find_game(game)
    opponents = fields or [_USUAL_OPPONENT]
    [default_players] = usual_players(found, len(opponents), other_seats=1, otherwise=[_USUAL_PLAYERS])
    player_count = found.read_players(players or default_players)
    own_seat = _read_seat(seat, player_count, otherwise=0)
    reader = PolicyReader(found)
    reader.refuse_repeated_names(opponents)
    table = _seat_table(found, reader, found.read_rules(rules, preset), player_count, opponents, own_seat, seed)
    return Sitting([table.match()], own_seat, reader)


def resumed_sitting(
    game: str | None, record: object, fields: Sequence[str] | None, seat: object, seed: int, **position_flags: object
) -> Sitting:
    """`position_flags` are those that a record settles. Any that was given is refused."""
    saved = read_position(game, record, **position_flags)
    if saved.to_move is None:
        raise InputError("That game is over. Go through it with `cardsim review`, or leave its last moves off.")
    _, parts = open_record(record)
    names = seat_names(parts, saved.players)
    own_seat = _read_seat(seat, saved.players, otherwise=names.index(HUMAN_NAME) if HUMAN_NAME in names else 0)
    reader = PolicyReader(saved.game)
    reader.refuse_repeated_names(fields or ())
    opponents = fields or [_opponent_for(reader, name) for place, name in enumerate(names) if place != own_seat]
    table = _seat_table(saved.game, reader, saved.rules, saved.players, opponents, own_seat, seed)
    own_turns = [before for before, _ in saved.past_moves() if before.to_move == own_seat]
    return Sitting([table.match(each.record()) for each in (*own_turns, saved)], own_seat, reader)


def _opponent_for(reader: PolicyReader, name: object) -> str:
    """Returns the policy for a seat of a record. A record is only data, so a bot that it names is never run."""
    if name is None or name == HUMAN_NAME:
        return _USUAL_OPPONENT
    if reader.read_if_builtin(name) is None:
        raise InputError(
            f"The record's player {quoted(name)} is no built-in policy, and a record cannot start a bot. "
            "Name the opponents with --field."
        )
    return str(name)


def _read_seat(given: object, players: int, otherwise: int) -> int:
    return otherwise if given is None else read_whole(given, "Your seat", 1, players) - 1


def _seat_table(
    game: Game, reader: PolicyReader, rules: Rules, players: int, opponents: Sequence[str], own_seat: int, seed: int
) -> _Table:
    game.check_playable(rules, players)
    check_room(game, players, len(opponents), other_seats=1)
    policies = CompiledPolicies(game, rules, map(reader.read, opponents))
    check_bots(policies, players, only_compiled=True)
    return _Table(policies, seating_round(own_seat, HUMAN, len(opponents), players), seed)
