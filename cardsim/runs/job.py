"""What every kind of job does: it holds a plan with its policies, and plays batches."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Self

import numpy as np

from cardsim.bots.checking import check_bots
from cardsim.compiled.datatypes import Bytes, Key
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.memory import keep_freed_memory
from cardsim.compiled.rng import below, child, root_key
from cardsim.compiled.words import index
from cardsim.core.batch import NO_FAULT, Batch, new_batch
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Game
from cardsim.core.match import BaseMatch, GameKeys, match_class
from cardsim.core.playing import error_with_record, play_games, play_to_end
from cardsim.core.policy import BotFamily
from cardsim.errors import ProgramError
from cardsim.runs.plan import Plan
from cardsim.runs.tally import Tally
from cardsim.stats.estimate import divide_rounding_up

# Enough games to keep the lanes full, and few enough to stay in the processor's cache.
_BATCH_GAMES = 32_768
_BATCH_GAMES_WITH_MEMORY = 2_048

IsCancelled = Callable[[], bool]


class ChunkResult(NamedTuple):
    tally: Tally
    seconds: float


@dataclass(frozen=True)
class Job(ABC):
    kind: ClassVar[str]  # as a stored plan names it

    game: Game
    plan: Plan
    cell_policies: list[CompiledPolicies]

    @abstractmethod
    def compile(self) -> None:
        """Compiles what the job needs, so that no chunk's time includes that."""

    @abstractmethod
    def _tally(self, start: int, stop: int, is_cancelled: IsCancelled) -> Tally:
        """Plays the blocks from `start` up to `stop`. Raises InterruptedError once it is cancelled."""

    def play_chunk(self, start: int, stop: int, is_cancelled: IsCancelled = lambda: False) -> ChunkResult:
        """Plays the blocks from `start` up to `stop`, and times that."""
        keep_freed_memory()
        began = time.perf_counter()
        tally = self._tally(start, stop, is_cancelled)
        return ChunkResult(tally, time.perf_counter() - began)

    def between(self, start: int, stop: int) -> Self:
        """Returns the same job for other blocks."""
        return replace(self, plan=replace(self.plan, start=start, stop=stop))

    def check_bots(self) -> None:
        for policies in self.cell_policies:
            check_bots(policies, self.plan.players)

    @property
    def bots(self) -> list[BotFamily]:
        return list(dict.fromkeys(bot for policies in self.cell_policies for bot in policies.bots))

    @property
    def has_interpreted_bot(self) -> bool:
        return any(policies.has_interpreted_bot for policies in self.cell_policies)

    @property
    def plays_in_python(self) -> bool:
        """Whether it is slow, and gains little from threads."""
        return self.has_interpreted_bot or any(policies.has_searcher for policies in self.cell_policies)

    def expected_seconds(self, blocks: int) -> float:
        """Returns about how long the policies that play in Python take for so many blocks, on one core."""
        seconds_per_deal = 0.0
        for policies in self.cell_policies:
            for entrant, policy in enumerate(policies.policies):
                seats = self.plan.seating.seats_held(entrant)
                seconds_per_deal += seats * policy.family.seconds_per_seat(self.plan.players)
        return blocks * self.plan.series_length * seconds_per_deal

    # Resuming

    def can_resume(self, stored: Plan) -> bool:
        """Tells whether a stored plan played this job's games, with the same bots and weights."""
        return stored.resume_key == self.plan.resume_key and not self.sources_changed_since([stored])

    def sources_changed_since(self, stored_plans: Sequence[Plan]) -> bool:
        """Tells whether a bot's code or an expert's weights differ from those that the stored plans played."""
        stored_identities = {
            spelling: identity
            for plan in stored_plans
            for cell in plan.cells
            for spelling, identity in zip(cell.policies, cell.identities, strict=True)
        }
        for policies in self.cell_policies:
            for spelling, digest in zip(policies.spellings, policies.source_digests, strict=True):
                if digest and not _was_played(spelling, digest, stored_identities):
                    return True
        return False

    # Playing

    def batches(self, start: int, stop: int, most_games: int = _BATCH_GAMES) -> Iterator[tuple[int, Batch]]:
        """Yields the deals from `start` up to `stop` as unplayed batches of even size, each with its first deal."""
        if any(policies.has_used_memory for policies in self.cell_policies):
            most_games = min(most_games, _BATCH_GAMES_WITH_MEMORY)
        most_deals = max(most_games // self.plan.seating.games, 1)
        deals = stop - start
        batches = divide_rounding_up(deals, most_deals)
        for number in range(batches):
            first = start + deals * number // batches
            following = start + deals * (number + 1) // batches
            yield first, self.lay_out(first, following - first)

    def lay_out(self, first_deal: int, deals: int) -> Batch:
        """Returns the unplayed games of some deals. A batch of none is enough to compile with."""
        plan = self.plan
        seating = plan.seating
        keys = GameKeys.of_stream(plan.seed, plan.stream)
        layout = _Layout(
            deals_key=keys.deals,
            policies_key=keys.policies,
            seats_key=root_key(plan.seed, f"{plan.stream}/seats"),  # the games of a seed depend on this name
            lineups=np.array(seating.lineups, np.uint8),
            rotations=seating.rotations,
            is_mixed=seating.mixed,
            is_redrawn=seating.redrawn,
            series_length=plan.series_length,
        )
        games = deals * seating.games
        batch = new_batch(games, plan.players, len(self.game.counters), counts_first_out=plan.pace is not None)
        _fill_in(batch, layout, first_deal, np.zeros(plan.players, np.uint8), np.zeros(seating.entrants, np.uint8))
        return batch

    def play_batch(self, cell: int, batch: Batch) -> None:
        """Plays a batch with one cell's policies and rules. A bot's illegal move raises BotError."""
        policies = self.cell_policies[cell]
        policies.retrying_in_python(lambda: self.play_batch_once(cell, batch, policies))

    def play_batch_once(self, cell: int, batch: Batch, policies: CompiledPolicies) -> None:
        """`policies` are the cell's own, or the same with stand-ins."""
        batch.counts[:] = 0
        faulty_game = play_games(policies, batch)
        if faulty_game != NO_FAULT:
            try:
                error = policies.fault_without_record()
            except ProgramError as fault:
                raise error_with_record(self.match(cell, batch, fault.game), fault) from None
            # Played move by move, the game raises a better error, which shows the position.
            play_to_end(self.match(cell, batch, faulty_game))
            raise error

    def match(self, cell: int, batch: Batch, game: int) -> BaseMatch:
        """Returns one of a batch's games, to be played move by move."""
        return match_class(self.game).of_batch(self.cell_policies[cell], batch, game)


def _was_played(spelling: str, source_digest: str, stored_identities: Mapping[str, str]) -> bool:
    """Tells whether a stored run played this code or these weights. A policy's identity quotes their digest."""
    if spelling in stored_identities:
        return source_digest in stored_identities[spelling]
    # Tuning spells a bot by values round its defaults, so an edit to those can change every spelling.
    return any(source_digest in identity for identity in stored_identities.values())


# Laying a batch out. Deals are numbered within their stream. One deal is played by each lineup in each rotation, in
# that order.


class _Layout(NamedTuple):
    """A plan's part in the layout, for compiled code."""

    deals_key: Key
    policies_key: Key
    seats_key: Key
    lineups: Bytes
    rotations: int
    is_mixed: bool
    is_redrawn: bool
    series_length: int  # the neighbours stay the same for so many deals


@kernel
def _fill_in(batch: Batch, layout: _Layout, first_deal: int, table_order: Bytes, entrant_order: Bytes) -> None:
    """The last two arguments are room for one deal's order round the table, and its order of the entrants."""
    lineups, players = layout.lineups.shape
    rotations = layout.rotations
    games_per_deal = lineups * rotations
    for offset in range(len(batch.deal_keys) // games_per_deal):
        deal = first_deal + offset
        deal_key = child(layout.deals_key, deal)
        policy_key = child(layout.policies_key, deal)
        if offset == 0 or layout.is_mixed:
            seats_key = child(layout.seats_key, deal // layout.series_length)
            _arrange(table_order, child(seats_key, 0), layout.is_mixed)
            _arrange(entrant_order, child(seats_key, 1), layout.is_redrawn)

        for lineup in range(lineups):
            first_game = offset * games_per_deal + lineup * rotations
            for rotation in range(rotations):
                batch.deal_keys[index(first_game + rotation)] = deal_key
                batch.policy_keys[index(first_game + rotation)] = policy_key
            for player in range(players):
                entrant = entrant_order[layout.lineups[lineup, table_order[player]]]
                for rotation in range(rotations):
                    batch.seating[index(first_game + rotation), seat_of(player, rotation, players)] = entrant


@inline
def seat_of(player: int, rotation: int, players: int) -> int:
    """Returns the seat of a player, who is known by their seat in rotation 0. Each rotation moves all down by one."""
    seat = player - rotation
    return index(seat + players if seat < 0 else seat)


@inline
def _arrange(order: Bytes, key: Key, is_shuffled: bool) -> None:
    """Fills an array with the numbers from 0, in order or shuffled."""
    for number in range(len(order)):
        place = below(child(key, number), number + 1) if is_shuffled else number
        order[number] = order[index(place)]
        order[index(place)] = number
