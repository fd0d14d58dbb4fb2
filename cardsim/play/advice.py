"""What to do in a position: every legal move, played out over the same guesses at the hidden cards."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from cardsim.compiled.rng import root_key
from cardsim.core.findings import Row, tidy
from cardsim.core.match import Match
from cardsim.core.policy import Crew, Policy
from cardsim.errors import InputError
from cardsim.stats.selection import PairedShares

# Guesses come from this many independent Markov chains. A chain is the block of the intervals, so they hold
# however alike the guesses within a chain may be.
CHAINS = 256
MAX_SAMPLES = 1_000_000
_BUDGET = 1_600_000  # games, at the speed of the simplest policies


@dataclass(frozen=True)
class Advice:
    position: str
    assumptions: list[str]
    samples: int
    moves: list[Row]

    def as_json(self) -> dict[str, Any]:
        return {
            "moves": [tidy(move) for move in self.moves],
            "samples": self.samples,
            "assumptions": self.assumptions,
        }


def advise(match: Match, field: Policy, own: Policy, *, seed: int, threads: int, samples: int | None = None) -> Advice:
    """Advice for the player to move, who plays on as `own` while all the others play as `field`."""
    if match.to_move is None:
        raise InputError("That game is over, so there is nothing to advise on. Leave the last moves off.")
    crew, seat = Crew(match.game, match.rules, [field, own]), match.to_move
    guesser = match.game.part("advice").Guesser(match, crew, root_key(seed, "advice"))
    moves = match.legal_moves()
    _ = crew.calls  # compiling tells what a bot costs
    cost = field.family.cost * (match.players - 1) + own.family.cost
    # The number of samples follows the position alone, never the clock, so that the advice can be repeated.
    wanted = samples or _BUDGET * 4 // (max(cost, 4) * len(moves))
    each = max(round(wanted / CHAINS), 1)
    guesses = guesser.guess(CHAINS, each)

    def chain_means(move: int) -> Any:
        wins = guesser.play_out(move, guesses) == 1
        return (wins[:, seat] / wins.sum(axis=1)).reshape(CHAINS, each).mean(axis=1)

    with ThreadPoolExecutor(1 if crew.interpreted else threads) as pool:
        chains = np.array(list(pool.map(chain_means, moves)))
    shares = PairedShares(
        CHAINS, chains.mean(axis=1), np.atleast_2d(np.cov(chains, bias=True)), 1 / each, CHAINS * each
    )
    close, order = shares.could_be_best(), np.argsort(-shares.means, kind="stable").tolist()
    rows = [
        {
            "move": match.spell_move(moves[place]),
            "value": shares.interval(place),
            "could_be_best": place in close,
        }
        | {"against_best": shares.difference(place, order[0]) if place != order[0] else None}
        for place in order
    ]
    playing = f"After this move you play as {own.spelling}, and the others as {field.spelling}."
    return Advice(
        match.position(),
        [*guesser.assumptions, playing, f"The table plays by {match.game.describe(match.rules)}."],
        CHAINS * each,
        rows,
    )
