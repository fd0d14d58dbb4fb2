"""Counts how often the master knocks in each kind of position. This is a section of the master's page."""

from collections import Counter

import cardsim
from analysis import knocking_bot
from analysis.knocking_bot import THREE_OF_A_SUIT
from analysis.shared.figures import Figure, checked
from analysis.shared.games import KNOCK_25, TRETTIEN, USUAL_PLAYERS
from analysis.shared.habits import Habit, share_with_interval
from analysis.shared.opponents import PLAYERS_OF
from analysis.shared.page import Page
from cardsim.games.trettien.view import View

WATCHED_GAMES = 6000
WATCHED_FIELDS = (KNOCK_25, "thumb", "master")
# The master seldom knocks in a position if it does so in less than this percentage of its turns.
SELDOM = 15

LOW_HAND = "under 24"
TWO_LEFT = "24 or more, with two players left"
ALL_PASSED = "24 or more, and everyone else has just passed"
NEAR_31 = "24 or more, with an ace and a ten or picture of its suit"
OPEN_MIDDLE = "24 or more, and the middle has the next player's suit"
OTHER_LOW = "any other hand of 24 to 27"
OTHER_HIGH = "any other hand of 28 or more"
POSITIONS = (LOW_HAND, TWO_LEFT, ALL_PASSED, NEAR_31, OPEN_MIDDLE, OTHER_LOW, OTHER_HIGH)
HIGH_HAND = 28


def add_knocks(page: Page) -> None:
    by_field = {field: measure_knocks(page, field) for field in WATCHED_FIELDS}
    page.add_section(
        "When it knocks",
        checked(
            "The master seldom knocks under 24, or with an ace and a ten of one suit. "
            "It also knocks less when the middle has the next player's suit.",
            all(waits_as_the_rules_say(shares) for shares in by_field.values()),
        ),
    )
    page.add_text(
        f"The table has how often one master knocks. Each column counts {WATCHED_GAMES:,} games of four players. "
        "A turn counts only if a knock is legal, and no swap gives 31 or gains more than a point. "
        "It counts in the first row that fits it."
    )
    for position in POSITIONS:
        cells = {f"among {PLAYERS_OF[field]}": shares[position] for field, shares in by_field.items()}
        page.add_line({"it holds": position, **cells})


def waits_as_the_rules_say(shares: dict[str, Figure]) -> bool:
    seldom_knocks = all(shares[position].high < SELDOM for position in (LOW_HAND, NEAR_31))
    minds_the_middle = all(shares[other].is_clearly_above(shares[OPEN_MIDDLE]) for other in (OTHER_LOW, OTHER_HIGH))
    return seldom_knocks and minds_the_middle


def measure_knocks(page: Page, field: str) -> dict[str, Figure]:
    """Returns the share of its turns on which the master knocks, by kind of position."""
    games = [count_knocks(field, seed) for seed in range(1, WATCHED_GAMES + 1)]
    shares = {}
    for position in POSITIONS:
        shares[position] = share_with_interval(Habit(position, part=f"knocks {position}", whole=position), games)
        page.record(f"knocks holding {position}", shares[position], game=TRETTIEN, players=USUAL_PLAYERS, field=field)
    return shares


def count_knocks(field: str, seed: int) -> Counter[str]:
    """Plays a game with one master. Returns its turns and its knocks, by kind of position."""
    match = cardsim.Match(TRETTIEN, players=USUAL_PLAYERS, seed=seed)
    own_seat = seed % USUAL_PLAYERS + 1
    counts: Counter[str] = Counter()
    while match.to_move is not None:
        move = match.suggest("master" if match.to_move == own_seat else field)
        if match.to_move == own_seat and knocking_bot.is_knock_worth_weighing(match.view()):
            position = kind_of_position(match.view())
            counts.update({position: 1, f"knocks {position}": int(str(move) == "knock")})
        match.play(move)
    return counts


def kind_of_position(view: View) -> str:
    if view.value < THREE_OF_A_SUIT:
        return LOW_HAND
    if view.players == 2:
        return TWO_LEFT
    if knocking_bot.have_others_passed(view):
        return ALL_PASSED
    if knocking_bot.has_ace_and_ten(view):
        return NEAR_31
    if knocking_bot.does_middle_suit_next_player(view):
        return OPEN_MIDDLE
    return OTHER_HIGH if view.value >= HIGH_HAND else OTHER_LOW
