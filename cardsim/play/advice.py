"""Rates every legal move of a position, by playing each out over the same guesses at the hidden cards."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cardsim.bots.checking import check_bots, unrepeatable_bots
from cardsim.compiled.datatypes import Bytes, Doubles
from cardsim.compiled.rng import root_key
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.fields import seating_round, several_fields_as_json
from cardsim.core.findings import tidy
from cardsim.core.game import Game
from cardsim.core.match import EngineMatch
from cardsim.core.phrases import what_players_do
from cardsim.core.policy import Policy
from cardsim.errors import InputError
from cardsim.play.rollouts import Lookahead
from cardsim.stats.estimate import Estimate
from cardsim.stats.selection import PairedShares
from cardsim.text.wording import listed, unrepeatable_warning

# Guesses come from this many independent Markov chains. A chain is one block of the intervals, so they hold
# however alike the guesses within a chain may be.
CHAINS = 256
MAX_SAMPLES = 1_000_000

# Unless told otherwise, advice plays games that cost this much in all. A game costs the sum of its seats' costs.
_BUDGET = 6_400_000
_LOWEST_GAME_COST = 4


class RatedMove(NamedTuple):
    move: str
    value: Estimate  # the chance to win the game
    could_be_best: bool
    against_best: Estimate | None  # None for the best move itself


@dataclass(frozen=True)
class Advice:
    position: str
    assumptions: list[str]
    samples: int  # games for each move
    moves: list[RatedMove]  # best first
    fields: list[str]
    is_repeatable: bool

    def as_json(self) -> dict[str, object]:
        return {
            "moves": [tidy(move._asdict()) for move in self.moves],
            "samples": self.samples,
            "assumptions": self.assumptions,
            "repeatable": self.is_repeatable,
            **several_fields_as_json(self.fields),
        }


def advise(
    match: EngineMatch, fields: Sequence[Policy], own: Policy, *, seed: int, threads: int, samples: int | None = None
) -> Advice:
    """Advises the player to move. After that move they play as `own`, and `fields` fill the other seats."""
    if match.to_move is None:
        raise InputError("That game is over, so there is nothing to advise on. Leave the last moves off.")
    seat = match.to_move
    policies = CompiledPolicies(match.game, match.rules, [*fields, own])
    check_bots(policies, match.players)
    return policies.retrying_in_python(lambda: _advise(match, seat, policies, seed, threads, samples))


def _advise(
    match: EngineMatch, seat: int, policies: CompiledPolicies, seed: int, threads: int, samples: int | None
) -> Advice:
    *fields, own = policies.policies
    own_entrant = len(fields)
    seating = seating_round(seat, own_entrant, len(fields), match.players)
    key = root_key(seed, "advice")
    lookahead = Lookahead(match, policies, seating, key)
    policies.compile()  # here, and not in each thread

    wanted_samples = samples or _affordable_samples(policies, seating, len(match.legal_moves()))
    guesses = lookahead.guesser.guess(CHAINS, max(round(wanted_samples / CHAINS), 1))
    rated_moves = rate_moves(lookahead, guesses, policies.usable_threads(threads))
    assumptions = [
        *lookahead.guesser.assumptions,
        f"In the rest of the game you {what_players_do(match.game, own.spelling)}.",
        _describe_others(match.game, fields, seating, seat),
        *(caveat.text for caveat in match.game.caveats if caveat.applies_to([own.spelling])),
        *(caveat.text for caveat in match.game.expert_caveats(match.rules, policies.spellings)),
        match.game.state_rules(match.rules),
    ]
    unrepeatable = unrepeatable_bots([policies])
    if unrepeatable:
        assumptions.append(unrepeatable_warning(unrepeatable))
    return Advice(
        position=match.describe_position(),
        assumptions=assumptions,
        samples=len(guesses),
        moves=rated_moves,
        fields=[field.player.in_full for field in fields],
        is_repeatable=not unrepeatable,
    )


def _describe_others(game: Game, fields: Sequence[Policy], seating: list[int], own_seat: int) -> str:
    if len(fields) == 1:
        return f"The other players {what_players_do(game, fields[0].spelling)}."
    others = [(seat, fields[entrant]) for seat, entrant in enumerate(seating) if seat != own_seat]
    clauses = [field.player.describe_in_seat(seat) for seat, field in others]
    return f"Among the other players, {listed(clauses)}."


def _affordable_samples(policies: CompiledPolicies, seating: list[int], moves: int) -> int:
    """The number follows the position alone, and never the clock, so that the advice can be repeated."""
    game_cost = sum(policies.costs[entrant] for entrant in seating)
    return _BUDGET // (max(game_cost, _LOWEST_GAME_COST) * moves)


def rate_moves(lookahead: Lookahead, guesses: Bytes, threads: int, among_equals: bool = False) -> list[RatedMove]:
    """Plays every legal move out over guesses from CHAINS chains. Returns the moves, with the best first."""
    match = lookahead.match
    moves = match.legal_moves()

    def win_share_by_chain(move: int) -> Doubles:
        win_shares = lookahead.win_shares(guesses, move, lookahead.key, among_equals)[:, lookahead.seat]
        return win_shares.reshape(CHAINS, -1).mean(axis=1)

    with ThreadPoolExecutor(threads) as pool:
        by_move_and_chain = np.array(list(pool.map(win_share_by_chain, moves)))
    shares = PairedShares(
        blocks=CHAINS,
        means=by_move_and_chain.mean(axis=1),
        covariance=np.atleast_2d(np.cov(by_move_and_chain, bias=True)),
        step=1 / (len(guesses) // CHAINS),
        deals=len(guesses),
    )
    return _in_order([match.spell_move(move) for move in moves], shares)


def _in_order(moves: list[str], shares: PairedShares) -> list[RatedMove]:
    contenders = shares.could_be_best()
    best = shares.leader
    return [
        RatedMove(
            move=moves[each],
            value=shares.interval(each),
            could_be_best=each in contenders,
            against_best=None if each == best else shares.difference(each, best),
        )
        for each in np.argsort(-shares.means, kind="stable").tolist()
    ]
