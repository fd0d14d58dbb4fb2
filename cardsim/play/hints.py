"""Gives a person a hint in the middle of a game against the computer."""

from typing import NamedTuple

from cardsim.compiled.datatypes import Bytes
from cardsim.compiled.rng import root_key
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.match import HUMAN, EngineMatch
from cardsim.core.phrases import what_players_do
from cardsim.core.policy import Policy
from cardsim.play.advice import CHAINS, RatedMove, rate_moves
from cardsim.play.rollouts import Lookahead, describe_later_episodes
from cardsim.text.wording import listed

# A hint plays out moves that cost this much in all. See `PolicyFamily.cost`.
_BUDGET = 60_000_000
_MOST_GUESSES_PER_CHAIN = 32


class Hint(NamedTuple):
    moves: list[RatedMove]  # best first
    samples: int  # games for each move
    reason: str
    assumptions: list[str]


def hint(match: EngineMatch, own: Policy, *, seed: int, threads: int) -> Hint:
    """Rates the moves of the player to move, who then plays on as `own`. The others play on as they really do."""
    assert match.policies is not None
    coaching = match.game.load_coaching()
    opponents = match.policies.policies
    policies = CompiledPolicies(match.game, match.rules, [*opponents, own])
    seating = [len(opponents) if entrant == HUMAN else entrant for entrant in match.batch.seating[0].tolist()]

    def give_hint() -> Hint:
        mean_cost = sum(policies.costs[entrant] for entrant in seating) / match.players
        chain_cost = CHAINS * len(match.legal_moves()) * coaching.MOVES_PER_ROLLOUT * mean_cost
        guesses_per_chain = min(max(round(_BUDGET / chain_cost), 1), _MOST_GUESSES_PER_CHAIN)
        lookahead = Lookahead(match, policies, seating, root_key(seed, "hint"))
        guesses = lookahead.guesser.guess(CHAINS, guesses_per_chain, trusts_fields=True)
        moves = rate_moves(lookahead, guesses, policies.usable_threads(threads), among_equals=True)
        return Hint(moves, len(guesses), _reason(match, moves, guesses), _assumptions(match, own))

    return policies.retrying_in_python(give_hint)


def _reason(match: EngineMatch, moves: list[RatedMove], guesses: Bytes) -> str:
    """Sets the best move against the nearest one that is clearly worse."""
    best = moves[0].move
    worse = next((each.move for each in moves if not each.could_be_best), None)
    if worse is None:
        return "No move does clearly better than another here."
    fault = match.game.load_coaching().fault_of(match, match.read_move(worse), match.read_move(best), guesses)
    return f"Why is {best} better than {worse}? Because {worse} {fault}."


def _assumptions(match: EngineMatch, own: Policy) -> list[str]:
    others = [
        player.describe_in_seat(seat) for seat, player in enumerate(match.seated_players) if seat != match.to_move
    ]
    return [
        f"The hint assumes that {listed(others)}.",
        f"After this move you {what_players_do(match.game, own.spelling)}.",
        *describe_later_episodes(match.game),
    ]
