"""What the cards and the pages of Trettien and Scat share: grids of the hands to knock at, and pictures of cards."""

import math
from collections.abc import Iterable, Mapping
from itertools import combinations, pairwise

from cardsim.core.cards import RANKS, SUITS, SYMBOLS
from cardsim.core.game import Rules
from cardsim.core.printed import NEVER, Face, GridLayout, PageLayout, Picture, Step
from cardsim.games.thirty_one import PLAYERS
from cardsim.games.thirty_one.engine.rules import first_knocking_turn
from cardsim.games.thirty_one.policies import KnockGrid
from cardsim.text.options import Settings
from cardsim.text.wording import join_sentences, with_halves

_POINTS = {rank: min(number, 10) for number, rank in enumerate(RANKS, 2)} | {"A": 11}

ORDER_OF_CARDS = "Cards go up as 10, J, Q, K, A, and suits as ♣, ♦, ♥, ♠."
_TOO_EARLY = {
    "first_turn": "",
    "second_turn": "Nobody may knock on the very first turn of a round.",
    "second_circuit": "Nobody may knock until all have had a turn.",
}


class KnockLayout(GridLayout):
    ROW_NAME = "players left"
    VALUE_NAME = "knock"

    def __init__(self, policy: str, grid: KnockGrid) -> None:
        self._grid = grid
        self._stretches = [(first, following - 1) for first, following in pairwise((*grid.first_turns, math.inf))]
        self.POLICY = policy
        self.COLUMN_NAME = "your_turn" if grid.counts_own_turns else "turn"
        self.COLUMNS = [_heading(first, last) for first, last in self._stretches]

    def cell_parameters(self, rules: Rules, players: int) -> dict[int, list[str | None]]:
        return {left: self._row(rules, left) for left in range(PLAYERS[0], players + 1)}

    def _row(self, rules: Rules, players: int) -> list[str | None]:
        """A stretch of turns in which nobody may knock has None."""
        turns_per_step = players if self._grid.counts_own_turns else 1
        row = []
        for first, last in self._stretches:
            is_too_early = last * turns_per_step < first_knocking_turn(rules, players)
            is_past_stall = first * turns_per_step > players * int(rules["max_circuits"])
            row.append(None if is_too_early or is_past_stall else self.parameter(players, int(first)))
        return row

    def parameter(self, players: int, first_turn: int) -> str:
        return self._grid.parameter(players, first_turn)

    def spell_cell(self, value: float, rules: Rules) -> str:
        if value >= 31 and rules.get("instant_31", True):
            return NEVER
        return with_halves(f"{value:g}")


def _heading(first: float, last: float) -> str:
    if last == math.inf:
        return f"{first}+"
    return str(first) if first == last else f"{first}–{last}"


class KnockPage(KnockLayout, PageLayout):
    KNOCKS: Mapping[str, str]  # the parameters of the cells, each with when it holds

    def knock_step(self, settings: Settings, rules: Rules, table: Mapping[str, str], more_words: str = "") -> Step:
        """`table` has cards that do not help a hand of spades."""
        knocks = {when: float(settings[name]) for name, when in self.KNOCKS.items() if name in settings}
        numbers = {when: self.spell_cell(knock, rules) for when, knock in knocks.items()}
        if len(numbers) == 1:
            numbers = {"all through the game": numbers.popitem()[1]}
        if set(numbers.values()) == {NEVER}:
            return Step("Never knock", "At this table, leave that to the others. Go to the next rule.", None)
        question = "Do you have this many points or more? Knock, unless someone has knocked."
        words = join_sentences(question, _TOO_EARLY[str(rules["knock_from"])], more_words)
        return Step("Knock", words, _knock_example(knocks.values(), table), numbers)


def _knock_example(knocks: Iterable[float], table: Mapping[str, str]) -> Picture | None:
    """Returns a hand of spades that reaches each number below 31."""
    reachable = [int(knock) for knock in knocks if knock < 31]
    if not reachable:
        return None
    # In a short deck, no three cards of one suit are worth less.
    points = max(*reachable, 24)
    hand = " ".join(f"{rank}S" for rank in ranks_worth(points))
    return picture({"your hand": hand, **table}, f"Knock! You have {points}.")


def card_values_from(lowest_rank: str, rules: Rules) -> Picture:
    faces = [Face(rank, "♥", str(_POINTS[rank])) for rank in RANKS[RANKS.index(lowest_rank) :]]
    triple = with_halves(rules["three_of_a_kind"])
    caption = join_sentences(
        "Only cards of one suit count together. Your best suit is your points.",
        "" if triple == "none" else f"Three of a kind is {triple}.",
        "Three aces are 32." if rules["three_aces"] == "fire" else "",
    )
    return Picture({"what each card counts": faces}, caption)


def picture(piles: Mapping[str, str], caption: str) -> Picture:
    """Each pile is cards as records spell them, and a card may have a label, as in "KH QH 7C:give"."""
    return Picture({heading: list(map(_face, cards.split())) for heading, cards in piles.items()}, caption)


def _face(text: str) -> Face:
    card, _, label = text.partition(":")
    return Face(card[:-1], SYMBOLS[SUITS.index(card[-1])], label)


def ranks_worth(points: int) -> tuple[str, ...]:
    """Returns three ranks that make so many points, lowest first. They lie as close together as they can."""
    ranks = [rank for rank in RANKS if rank not in ("J", "Q", "K")]
    hands = [hand for hand in combinations(ranks, 3) if sum(_POINTS[rank] for rank in hand) == points]
    return min(hands, key=lambda hand: _POINTS[hand[-1]] - _POINTS[hand[0]])
