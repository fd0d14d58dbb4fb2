"""Counts how a trained player and a plain one play Trettien. The expert's page and the master's have this section."""

import math
from collections import Counter
from statistics import fmean, stdev
from typing import NamedTuple

import cardsim
from analysis.shared.figures import Figure, Row, checked
from analysis.shared.games import KNOCK_25, TRETTIEN
from analysis.shared.page import Page

TABLE_SIZES = (2, 4)
# At its defaults, this policy knocks at 25.
PLAIN = "threshold"
TRACED_GAMES = 1600
# A knock on less than this is a low one.
LOW_KNOCK_LIMIT = 24
THIRTY_ONE = 31
# A 95% interval goes this many standard errors each way.
STANDARD_ERRORS = 1.96


class Habit(NamedTuple):
    """The share of one count in another. `count_round` names the counts."""

    name: str
    part: str
    whole: str


PASSES = Habit("its turns that are passes", part="passes", whole="turns")
KNOCKS = Habit("rounds in which it knocks", part="knocks", whole="rounds")
LOW_KNOCKS = Habit(f"its knocks on less than {LOW_KNOCK_LIMIT}", part="low knocks", whole="knocks")
LOST_KNOCKS = Habit("its knocks that cost it a life", part="lost knocks", whole="knocks")
GETS_31 = Habit("rounds in which it gets 31", part="own 31", whole="rounds")
NEXT_PLAYER_GETS_31 = Habit("rounds in which the next player gets 31", part="next 31", whole="rounds")
HABITS = (PASSES, KNOCKS, LOW_KNOCKS, LOST_KNOCKS, GETS_31, NEXT_PLAYER_GETS_31)

# By the policy and the table size.
Habits = dict[tuple[str, int], dict[Habit, Figure]]


def measure_beside_plain(trained: str) -> Habits:
    return {
        (policy, players): measure_habits(policy, players) for players in TABLE_SIZES for policy in (trained, PLAIN)
    }


def add_habits(page: Page, heading: str, trained: str, habits: Habits) -> None:
    answer = checked(
        f"The {trained} passes less and knocks less than a plain player, who knocks at 25. "
        "Its knocks cost it a life less often. It also lets the next player get 31 less often.",
        all(
            habits[PLAIN, players][habit].is_clearly_above(habits[trained, players][habit])
            for habit in (PASSES, KNOCKS, LOST_KNOCKS, NEXT_PLAYER_GETS_31)
            for players in TABLE_SIZES
        ),
    )
    page.add_section(heading, answer)
    page.add_text(f"Each column counts {TRACED_GAMES:,} games of Trettien against players who knock at 25.")
    names = {trained: f"the {trained}", PLAIN: "a plain player"}
    columns = {f"{names[policy]}, {players} players": shares for (policy, players), shares in habits.items()}
    for habit in HABITS:
        cells = {column: shares[habit] for column, shares in columns.items()}
        page.add_line({"the share of": habit.name, **cells})


# Counting


def measure_habits(policy: str, players: int) -> dict[Habit, Figure]:
    """Returns the habits of one seat that plays `policy` among players who knock at 25."""
    records = cardsim.trace(TRETTIEN, policy, field=KNOCK_25, players=players, games=TRACED_GAMES)
    # A block plays the same deals once from each seat. So blocks are independent of each other, and games are not.
    blocks = [Counter[str]() for _ in range(math.ceil(TRACED_GAMES / players))]
    for number, record in enumerate(records):
        blocks[number // players].update(count_game(record, policy))
    return {habit: share_with_interval(habit, blocks) for habit in HABITS}


def share_with_interval(habit: Habit, blocks: list[Counter[str]]) -> Figure:
    """Returns a habit's share over all blocks, in percent. Its interval is by the delta method."""
    mean_part = fmean(block[habit.part] for block in blocks)
    mean_whole = fmean(block[habit.whole] for block in blocks)
    share = mean_part / mean_whole
    residuals = [block[habit.part] - share * block[habit.whole] for block in blocks]
    standard_error = stdev(residuals) / math.sqrt(len(blocks)) / mean_whole
    half_width = STANDARD_ERRORS * standard_error
    return Figure(100 * share, 100 * (share - half_width), 100 * (share + half_width), "percent")


def count_game(record: Row, policy: str) -> Counter[str]:
    """Returns the counts of the seat that plays `policy`, summed over a game's rounds."""
    seat = record["seats"].index(policy)
    outcomes = cardsim.replay(record)["rounds"]
    counts: Counter[str] = Counter()
    first_seat = 0
    for played, outcome in zip(record["rounds"], outcomes, strict=True):
        order = order_of_play(outcome["values"], first_seat)
        if seat in order:
            counts.update(count_round(seat, order, played["moves"], outcome))
        first_seat = order[0] + 1
    return counts


def order_of_play(hand_values: list[float | None], first_seat: int) -> list[int]:
    """Returns the seats in a round, going round the table from `first_seat`. A seat that is out has no hand value."""
    players = len(hand_values)
    seats = [(first_seat + step) % players for step in range(players)]
    return [seat for seat in seats if hand_values[seat] is not None]


def count_round(seat: int, order: list[int], moves: list[str], outcome: Row) -> dict[str, int]:
    """Returns what a seat did in one round. Seats count from 0 here, and from 1 among the outcome's losers."""
    place = order.index(seat)
    own_moves = moves[place :: len(order)]
    next_seat = order[(place + 1) % len(order)]
    hand_values = outcome["values"]
    has_knocked = "knock" in own_moves
    has_lost = seat + 1 in outcome["losers"]
    return {
        "rounds": 1,
        "turns": len(own_moves),
        "passes": own_moves.count("pass"),
        "knocks": int(has_knocked),
        "low knocks": int(has_knocked and hand_values[seat] < LOW_KNOCK_LIMIT),
        "lost knocks": int(has_knocked and has_lost),
        "own 31": int(hand_values[seat] == THIRTY_ONE),
        "next 31": int(hand_values[next_seat] == THIRTY_ONE),
    }
