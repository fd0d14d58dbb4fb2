"""Measures when the master knocks, and what a person earns by copying that. These are sections of the master's page."""

from collections import Counter
from typing import NamedTuple

import cardsim
from analysis import knocking_bot
from analysis.figures import Figure, find_row, read_points, read_rows, read_share
from analysis.games import TRETTIEN
from analysis.habits import Habit, share_with_interval
from analysis.knocking_bot import THREE_OF_A_SUIT
from analysis.opponents import FAMILY, GOOD, HASTY, PATIENT, WHO_THEY_ARE, Opponents
from analysis.page import Page
from cardsim.games.trettien.view import View

PLAYERS = 4
WATCHED_GAMES = 6000
WATCHED_FIELDS = {HASTY.words: HASTY.field[0], GOOD.words: GOOD.field[0], "masters": "master"}

LOW_HAND = "under 24"
TWO_LEFT = "24 or more, with two players left"
ALL_PASSED = "24 or more, and everyone else has just passed"
NEAR_31 = "24 or more, with an ace and a ten or picture of its suit"
OPEN_MIDDLE = "24 or more, and the middle has the next player's suit"
OTHER_LOW = "any other hand of 24 to 27"
OTHER_HIGH = "any other hand of 28 or more"
POSITIONS = (LOW_HAND, TWO_LEFT, ALL_PASSED, NEAR_31, OPEN_MIDDLE, OTHER_LOW, OTHER_HIGH)
HIGH_HAND = 28

BOT = "analysis/knocking_bot.py:decide"
# The bot without each of its two reasons to wait.
WITHOUT_RULE = {"rule 2": f"{BOT}:waits_for_31=false", "rule 3": f"{BOT}:waits_for_middle=false"}
RULES = """\
1. Knock as soon as you have 24 or more. First make any swap that gives 31, or that gains more than a point.
2. Wait if you hold an ace, and a ten or picture of its suit.
3. Wait if the middle has a card of a suit that the next player took and still holds.
4. Never wait with two players left, or when everyone else has just passed."""


class Copying(NamedTuple):
    """What the rules win at one table."""

    win_share: Figure
    best_threshold: str
    threshold_share: Figure
    worth: dict[str, Figure]  # of each rule in WITHOUT_RULE

    @property
    def gain(self) -> Figure:
        return self.win_share.less(self.threshold_share)


def add_knocks(page: Page) -> None:
    """Adds how often the master knocks in each kind of position."""
    lines: dict[str, dict[str, object]] = {position: {"it holds": position} for position in POSITIONS}
    for words, field in WATCHED_FIELDS.items():
        games = [count_knocks(field, seed) for seed in range(1, WATCHED_GAMES + 1)]
        for position in POSITIONS:
            share = share_with_interval(Habit(position, part=f"knocks {position}", whole=position), games)
            page.record(f"knocks holding {position}", share, game=TRETTIEN, players=PLAYERS, field=field)
            lines[position][f"among {words}"] = share

    page.add_heading("When it knocks")
    page.add_text(
        f"This is how often one master knocks, in {WATCHED_GAMES:,} games of {PLAYERS} players a column. "
        "It counts the turns on which a knock is legal, and no swap gives 31 or gains more than a point. "
        "A turn counts in the first row that fits it."
    )
    page.add_table(list(lines.values()))


def count_knocks(field: str, seed: int) -> Counter[str]:
    """Plays a game with one master. Returns its turns and its knocks, by kind of position."""
    match = cardsim.Match(TRETTIEN, players=PLAYERS, seed=seed)
    own_seat = seed % PLAYERS + 1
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


def add_copying(page: Page) -> Copying:
    """Adds the master's knocking as rules, and what they earn. Returns what they earn among hasty players."""
    results = {opponents: measure_copying(page, opponents) for opponents in (HASTY, PATIENT, GOOD, FAMILY)}
    lines = [
        {
            "against": opponents.words,
            "the rules win": copying.win_share,
            "the best threshold wins": f"{copying.threshold_share}, knocking at {copying.best_threshold}",
            "the rules gain (points)": copying.gain,
            **{f"{rule} is worth": worth for rule, worth in copying.worth.items()},
        }
        for opponents, copying in results.items()
    ]

    page.add_heading("How to knock like it")
    page.add_text(RULES)
    page.add_text(
        f"[A small bot](../../analysis/knocking_bot.py) follows these rules at a table of {PLAYERS}. "
        "It simply swaps for the most points, and so does the threshold beside it. "
        f"A rule's worth is the points lost without it. {WHO_THEY_ARE}"
    )
    page.add_table(lines)
    return results[HASTY]


def measure_copying(page: Page, opponents: Opponents) -> Copying:
    policies = [BOT, *WITHOUT_RULE.values()]
    out = page.raw_folder / f"rules_{opponents.name}"
    rules = cardsim.compare(
        TRETTIEN, policies, field=opponents.field, players=PLAYERS, games="600k", out=out, overwrite=True
    )
    best_threshold, threshold_share = find_best_threshold(page, opponents)
    copying = Copying(
        win_share=read_share(find_row(read_rows(rules, "entrants"), policy=BOT), "win_share"),
        best_threshold=best_threshold,
        threshold_share=threshold_share,
        worth={
            rule: read_points(find_row(read_rows(rules), a=BOT, b=policy), "difference")
            for rule, policy in WITHOUT_RULE.items()
        },
    )

    setting = {"game": TRETTIEN, "players": PLAYERS, "field": " + ".join(opponents.field)}
    page.record("win share", copying.win_share, policy=BOT, **setting)
    page.record("win share", threshold_share, policy=f"threshold:knock={best_threshold},swaps=patient", **setting)
    for rule, worth in copying.worth.items():
        page.record(f"lost without {rule}", worth, policy=BOT, **setting)
    return copying


def find_best_threshold(page: Page, opponents: Opponents) -> tuple[str, Figure]:
    """Returns the best hand to knock at for one who swaps as the bot does, and what it wins on fresh deals."""
    sweep = cardsim.sweep(
        TRETTIEN,
        "threshold:swaps=patient",
        vary="knock=21,24..31",
        field=opponents.field,
        players=PLAYERS,
        games="600k",
        out=page.raw_folder / f"thresholds_{opponents.name}",
        overwrite=True,
    )
    [best] = read_rows(sweep, "best")
    return str(best["pick"]), read_share(best, "fresh_win_share")
