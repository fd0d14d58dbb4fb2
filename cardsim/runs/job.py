"""A plan with its policies at hand, and how any range of its blocks is played."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cardsim.compiled.rng import root_key
from cardsim.core.batch import NO_FAULT, Batch, new_batch
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Game, Rules
from cardsim.core.match import GameKeys, Match
from cardsim.core.policy import Policy
from cardsim.runs.kernels import add_up, cross_products, lay_out, score_series
from cardsim.runs.plan import Cell, Plan, Seating
from cardsim.runs.tally import LENGTH_BINS, Array, Columns, Tally, exact

# Games per engine call: enough to keep the lanes full, and few enough to stay in the processor's cache.
_SLICE = 32_768
_SLICE_WITH_NOTES = 2_048
_FIRST_MARK = 8

Table = tuple[Rules, Sequence[Policy]]


@dataclass(frozen=True)
class Job:
    game: Game
    plan: Plan
    crews: list[CompiledPolicies]

    @classmethod
    def of(cls, game: Game, stage: str, tables: Sequence[Table], seating: Seating, **details: Any) -> "Job":
        cells = [
            Cell(
                [policy.spelling for policy in policies],
                [policy.identity(rules) for policy in policies],
                rules,
            )
            for rules, policies in tables
        ]
        return cls(game, Plan(stage, cells, seating, **details), [CompiledPolicies(game, *table) for table in tables])

    @property
    def interpreted(self) -> bool:
        return any(crew.has_interpreted_bot for crew in self.crews)

    def can_resume(self, stored: Plan) -> bool:
        """Tells whether a stored plan played this job's games, with the same bots and weights."""
        return stored.resume_key == self.plan.resume_key and not self.sources_changed_since(stored)

    def sources_changed_since(self, stored: Plan) -> bool:
        """Tells whether a policy of a stored plan has other code or weights in this job."""
        stored_identities = {
            spelling: identity
            for cell in stored.cells
            for spelling, identity in zip(cell.policies, cell.identities, strict=True)
        }
        for crew in self.crews:
            for policy, digest in zip(crew.policies, crew.source_digests, strict=True):
                # An identity quotes the policy's source digest.
                if policy.spelling in stored_identities and digest not in stored_identities[policy.spelling]:
                    return True
        return False

    def between(self, start: int, stop: int) -> "Job":
        return replace(self, plan=replace(self.plan, start=start, stop=stop))

    def slices(self, start: int, stop: int) -> Iterator[tuple[int, Batch]]:
        """The blocks as batches that are laid out but not yet played, each with its first block."""
        games = _SLICE_WITH_NOTES if any(crew.uses_memory for crew in self.crews) else _SLICE
        parts = -(-(stop - start) // max(games // self.plan.seating.games, 1))
        for part in range(parts):
            first, last = (start + (stop - start) * end // parts for end in (part, part + 1))
            yield first, self._batch(first, last - first)

    def _batch(self, first: int, blocks: int) -> Batch:
        plan, seating = self.plan, self.plan.seating
        batch = new_batch(blocks * seating.games, plan.players, len(self.game.counters))
        keys = np.array([root_key(plan.seed, f"{plan.stream}/{use}") for use in ("deals", "luck", "seats")])
        mixing = (seating.mixed, seating.redrawn, max(plan.lengths, default=1))
        order, names = np.zeros(plan.players, np.uint8), np.zeros(seating.entrants, np.uint8)
        lay_out(batch, keys, first, np.array(seating.lineups, np.uint8), seating.rotations, mixing, order, names)
        return batch

    def play(self, cell: int, batch: Batch) -> None:
        crew, rules = self.crews[cell], self.plan.cells[cell].rules
        batch.counts[:] = 0
        memory = crew.new_memory(*batch.seating.shape)
        faulty = self.game.load_driver().play_games(rules, batch, crew, memory.ctypes.data)
        if faulty != NO_FAULT:
            self.match(cell, batch, faulty).play_out()
            raise crew.unrepeatable_fault()

    def match(self, cell: int, batch: Batch, game: int) -> Match:
        """One of a batch's games, to be played move by move."""
        keys = GameKeys(int(batch.deal_keys[game]), int(batch.policy_keys[game]))
        seats = batch.seating[game].tolist()
        return self.game.load_match()(self.plan.cells[cell].rules, len(seats), keys, self.crews[cell], seats)

    def prepare(self) -> None:
        """Compiles what the job needs."""
        if self.plan.kind == "games":
            self._tally_games(0, self._batch(0, 0), lambda: False)
        elif self.plan.kind == "series":
            self.play(0, self._batch(0, 0))

    def tally(self, start: int, stop: int, cancelled: Callable[[], bool] = lambda: False) -> tuple[Tally, float]:
        """The sums of some blocks, and the seconds that they took."""
        began, tally = time.perf_counter(), Tally()
        if self.plan.kind == "series":
            tally = self._tally_series(start, stop, cancelled)
        else:
            for first, batch in self.slices(start, stop):
                is_games = self.plan.kind == "games"
                tally = tally.then(self._tally_games(first, batch, cancelled) if is_games else self._tally_hands(batch))
        return tally, time.perf_counter() - began

    def _tally_games(self, first: int, batch: Batch, cancelled: Callable[[], bool]) -> Tally:
        seating, cells, counters = self.plan.seating, len(self.crews), self.game.counters
        at, blocks = (
            Columns(seating.entrants, seating.players, len(counters)),
            len(batch.deal_keys) // seating.games,
        )
        starts = (at.place_sums, at.place_counts, at.seat_wins, at.shared_wins, at.counts)
        rates = np.array([[counters.index(rate.counter), counters.index(rate.per)] for rate in self.game.ratios])
        sums, products = np.zeros((cells, 3, at.width), np.int64), np.zeros((cells, len(rates)), np.int64)
        lengths, wins = (
            np.zeros((cells, LENGTH_BINS), np.int64),
            np.empty((cells, at.entrants, blocks), np.int32),
        )
        rows = np.empty((blocks, at.entrants), np.int32)
        for cell in range(cells):
            if cancelled():
                raise InterruptedError
            self.play(cell, batch)
            add_up(batch, seating.games, starts, rates, sums[cell], products[cell], lengths[cell], rows)
            wins[cell] = rows.T
        details = {"totals": exact(sums[:, 0]), "squares": exact(sums[:, 1]), "products": exact(products)}
        columns = wins.reshape(cells * at.entrants, blocks)
        marks = (_FIRST_MARK << doublings for doublings in range(40 * self.plan.history))
        history = {mark: _moments(columns[:, : mark - first]) for mark in marks if first < mark <= first + blocks}
        return Tally(blocks, _named(columns) | details | {"lengths": lengths}, history)

    def _tally_series(self, start: int, stop: int, cancelled: Callable[[], bool]) -> Tally:
        plan, longest = self.plan, self.plan.lengths[-1]
        points = np.zeros((plan.players, plan.players), np.int64)
        taken = np.zeros((stop - start, len(plan.lengths), plan.seating.entrants), np.int32)
        for first, batch in self.slices(start * longest, stop * longest):
            if cancelled():
                raise InterruptedError
            self.play(0, batch)
            score_series(batch, first - start * longest, np.array(plan.lengths), points, taken)
        return Tally(stop - start, _named(taken.reshape(stop - start, -1).T))

    def _tally_hands(self, batch: Batch) -> Tally:
        kinds = self.game.load_odds().dealt_kinds(self.plan.cells[0].rules, self.plan.players, batch.deal_keys)
        counts = np.bincount(kinds, minlength=LENGTH_BINS)[None]
        return Tally(len(kinds), _named(np.zeros((0, 0), np.int32)) | {"lengths": counts})


def _moments(columns: Array) -> tuple[Array, Array]:
    sums, cross = np.zeros(len(columns), np.int64), np.zeros((len(columns), len(columns)), np.int64)
    cross_products(np.ascontiguousarray(columns), sums, cross)
    return exact(sums), exact(cross)


def _named(columns: Array) -> dict[str, Array]:
    return dict(zip(("wins", "cross"), _moments(columns), strict=True))
