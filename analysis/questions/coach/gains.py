"""Plays the coach against an opponent, and measures what it gains over the network that it starts from.

The winners of so few games tell little. So the gain is also added up from the coach's departures from the network's
moves, as `exploit` does it. Each is valued against the real opponent.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from analysis.questions.coach.tasks import SEED
from cardsim.bots.checking import check_bots
from cardsim.bots.reader import PolicyReader
from cardsim.coaching.exploit.attackers import advantage, respond
from cardsim.coaching.exploit.target import Departure, Target
from cardsim.compiled.rng import child_key
from cardsim.core.batch import win_shares
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import find_game
from cardsim.core.match import GameKeys, match_class
from cardsim.core.playing import ask, ask_policy, play_to_end
from cardsim.search.ratings import rate_moves
from cardsim.search.table import Table

_MEASURED = 0  # as an entrant
_OPPONENT = 1
_WORLDS = 2048


class Pairing(NamedTuple):
    game: str
    players: int
    opponent: str  # it has all the other seats
    coach: str = "coach"


class Played(NamedTuple):
    """One deal, played by the coach and by the network."""

    gain: float  # from the departures
    coach_wins: float
    network_wins: float
    moves: int
    departures: int


class _Seated(NamedTuple):
    with_coach: CompiledPolicies
    with_network: CompiledPolicies


def play_deal(pairing: Pairing, number: int) -> Played:
    """The coach's seat moves on with each deal."""
    with_coach, with_network = _seated(pairing)
    game = with_coach.game
    seat = number % pairing.players
    seating = [_MEASURED if each == seat else _OPPONENT for each in range(pairing.players)]
    keys = GameKeys.of_stream(SEED, f"coach/{pairing.opponent}").of_deal(number)
    match, twin = (
        match_class(game)(with_coach.rules, pairing.players, keys, policies, seating)
        for policies in (with_coach, with_network)
    )
    network, opponent = with_network.policies
    truth = Table(game, match.rules, [opponent] * pairing.players, own=network, to_the_end=True)

    gains = []
    moves = 0
    while match.to_move is not None:
        move = ask_policy(match)
        moves += match.to_move == seat
        if match.to_move == seat and move != (usual := truth.usual_move(match)):
            departure = Departure(match, usual, move, child_key(keys.deals, -moves))
            gains.append(advantage(departure, truth.players_now(seat)))
        match.play(move)
    play_to_end(twin)
    coach_wins, network_wins = (float(win_shares(each.batch)[0, seat]) for each in (match, twin))
    return Played(float(np.sum(gains)), coach_wins, network_wins, moves, len(gains))


def knowledge_gains(pairing: Pairing, informed: tuple[str, ...], number: int) -> list[float]:
    """Plays one deal, and asks some informed coaches too for each of the coach's moves.

    Returns the coach's gain over the network, and then each informed one's over the coach. A move is valued against
    the real opponent, on all the cards that they could hold. That is less noisy than on the real ones.
    """
    with_coach, with_network = _seated(pairing)
    game, rules = with_coach.game, with_coach.rules
    seat = number % pairing.players
    seating = [_MEASURED if each == seat else _OPPONENT for each in range(pairing.players)]
    keys = GameKeys.of_stream(SEED, f"coach/{pairing.opponent}").of_deal(number)
    match = match_class(game)(rules, pairing.players, keys, with_coach, seating)
    network, opponent = with_network.policies
    truth = Table(game, rules, [opponent] * pairing.players, own=network, to_the_end=True)
    others = [_seated(pairing._replace(coach=each)).with_coach for each in informed]

    gains = np.zeros(1 + len(informed))
    while match.to_move is not None:
        move = ask_policy(match)
        if match.to_move == seat:
            usual = truth.usual_move(match)
            their_moves = [ask(match, each, each.new_memory(1, pairing.players)) for each in others]
            if len(distinct := sorted({usual, move, *their_moves})) > 1:
                key = child_key(keys.deals, -match.view._decision_number)
                chances = rate_moves(match, truth, _WORLDS, key, moves=distinct).wins.means
                of = dict(zip(distinct, chances, strict=True))
                gains += [of[move] - of[usual], *(of[each] - of[move] for each in their_moves)]
        match.play(move)
    return list(gains)


@cache
def _seated(pairing: Pairing) -> _Seated:
    game = find_game(pairing.game)
    reader = _reader(pairing.game)
    opponent = reader.read(pairing.opponent)
    with_coach, with_network = (
        CompiledPolicies(game, game.read_rules(), [reader.read(policy), opponent])
        for policy in (pairing.coach, game.strongest_policy)
    )
    check_bots(with_network, pairing.players)
    return _Seated(with_coach, with_network)


@cache
def _reader(game: str) -> PolicyReader:
    return PolicyReader(find_game(game))


def attackers_win(target: str, number: int) -> float:
    """Plays one game for two between a policy and the look-ahead player of `exploit`, who takes it for `master`."""
    game = find_game("trettien")
    master, attacked = (
        Target(CompiledPolicies(game, game.read_rules(), [_reader(game.name).read(policy)]), 2, SEED)
        for policy in ("master", target)
    )
    match = attacked.new_match("attack", number)
    seat = number % 2
    while match.to_move is not None:
        key = child_key(int(match.seen.policy_key[0]), -match.view._decision_number)
        is_attacker = match.to_move == seat
        match.play(respond(master, match, master.table.usual_move(match), key) if is_attacker else ask_policy(match))
    return float(win_shares(match.batch)[0, seat])
