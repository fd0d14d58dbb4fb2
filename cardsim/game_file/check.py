"""What `cardsim check-game` does: it plays a game from a file at several tables, and raises the first fault."""

from typing import Any, NamedTuple

from cardsim.compiled.rng import numpy_stream, root_key
from cardsim.core.batch import NO_FAULT, Batch, give_keys, new_batch
from cardsim.core.builtin import builtin_policy
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Game, Rules
from cardsim.core.match import match_class
from cardsim.core.playing import ask_policy, play_games, play_to_end
from cardsim.core.records import replay_record
from cardsim.errors import GameError, InputError
from cardsim.game_file.card_checks import CardWatcher
from cardsim.game_file.match import FileMatch
from cardsim.game_file.source import ON_CHANCE
from cardsim.stats.estimate import divide_rounding_up
from cardsim.text.options import Option, Value

_GAMES_PER_WATCHED_GAME = 200


class CheckedTable(NamedTuple):
    players: int
    rules: str
    games: int
    watched: int  # of those, move by move


def check_game(game: Game, sizes: list[int] | None, rules: Rules | None, games: int, seed: int) -> list[CheckedTable]:
    """Without `rules` it tries the default ones, and then each rule's extremes at the smallest and largest table."""
    all_sizes = sizes or sorted({game.players[0], game.usual_players, game.players[-1]})
    tables = [(size, rules or game.read_rules()) for size in all_sizes]
    if rules is None:
        changes = [{rule.name: value} for rule in game.house_rules for value in _other_values(rule)]
        end_sizes = sorted({all_sizes[0], all_sizes[-1]})
        tables += [(size, game.read_rules(change)) for change in changes for size in end_sizes]
    return [_check_table(game, size, table_rules, games, seed) for size, table_rules in tables]


def _other_values(rule: Option) -> list[Value]:
    values = (False, True) if isinstance(rule.default, bool) else (*rule.choices, *(rule.span or ()))
    return [value for value in values if value != rule.default]


def fields_by_sight(game: Game) -> dict[str, list[str]]:
    """Returns the names of the state's own fields, by who sees them."""
    names: dict[str, list[str]] = {}
    kind: Any = match_class(game)
    for field in kind.engine.row.fields:
        if not (field.name.startswith("_") or field.name in ("players", "mover", "is_over", *game.read_rules())):
            names.setdefault(field.sight, []).append(field.name)
    return names


def _check_table(game: Game, players: int, rules: Rules, games: int, seed: int) -> CheckedTable:
    kind: Any = match_class(game)
    policies = CompiledPolicies(game, rules, [builtin_policy(game, name) for name in game.policy_names])
    batch = _new_games(game, games, players, len(policies.policies), seed)
    watched = divide_rounding_up(games, _GAMES_PER_WATCHED_GAME)
    for number in range(watched):
        match = kind.of_batch(policies, batch, number)
        twin = kind.of_batch(policies, batch, number)
        _watch(match, twin)

    again = Batch._make(array.copy() for array in batch)
    for each in (batch, again):
        faulty_game = play_games(policies, each)
        if faulty_game != NO_FAULT:
            play_to_end(kind.of_batch(policies, each, faulty_game))
            raise kind.unrepeatable_fault()
    differs = (batch.places != again.places).any(axis=1) | (batch.counts != again.counts).any(axis=1)
    if differs.any():
        match = kind.of_batch(policies, batch, int(differs.argmax()))
        play_to_end(match)
        raise GameError(f"{game.title} ends in two ways for the same seed. {ON_CHANCE}", match.record())
    return CheckedTable(players, game.describe_rules(rules), games, watched)


def _new_games(game: Game, games: int, players: int, policies: int, seed: int) -> Batch:
    """In every other game, one policy has all seats. In the rest, each seat has any."""
    batch = new_batch(games, players, len(game.counters))
    give_keys(batch, root_key(seed, f"check-game/{players}"))
    batch.seating[:] = numpy_stream(root_key(seed, "check-game/seats")).randint(policies, size=(games, players))
    batch.seating[::2] = batch.seating[::2, :1]
    return batch


def _watch(match: FileMatch, twin: FileMatch) -> None:
    """Plays two matches of the same seed side by side."""
    watcher = CardWatcher(match.engine.row.fields, match.engine.rules.deck, match.players)
    if fault := _difference(match, twin) or watcher.fault_in(match.values):
        raise match.fault(fault)
    while match.to_move is not None:
        if fault := _spelling_fault(match):
            raise GameError(f"{match.game.title} goes wrong at move {match.moves_made + 1:,}: {fault}", match.record())
        move, other_move = ask_policy(match), ask_policy(twin)
        text = match.spell_move(move)
        match.play(move)
        if other_move != move:
            raise match.fault(f"the policy makes another move when the same seed is played again. {ON_CHANCE}")
        twin.play(move)
        if fault := _difference(match, twin) or watcher.fault_in(match.values, text):
            raise match.fault(fault)

    record = match.record()
    try:
        does_replay = replay_record(record, match.game).result() == match.result()
    except InputError:
        does_replay = False
    if not does_replay:
        raise GameError(f"{match.game.title} ends otherwise when its record is replayed. {ON_CHANCE}", record)


def _difference(match: FileMatch, twin: FileMatch) -> str | None:
    values, other_values = match.values, twin.values
    changed = [f"state.{name}" for name in values if values[name] != other_values[name] and not name.startswith("_")]
    if match.legal_moves() != twin.legal_moves():
        changed.append("`is_legal`")
    return f"the same seed does not give the same {changed[-1]} again. {ON_CHANCE}" if changed else None


def _spelling_fault(match: FileMatch) -> str | None:
    moves_by_spelling: dict[str, int] = {}
    for move in match.legal_moves():
        try:
            text = match.spell_move(move)
        except InputError as error:
            return str(error)
        other = moves_by_spelling.setdefault(text, move)
        if other != move:
            return f'`spell` gives "{text}" for both the moves {other} and {move}, so a record would not replay.'
    return None
