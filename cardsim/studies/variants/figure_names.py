"""The names of a rule set's figures, and their words and units."""

from typing import NamedTuple

from cardsim.core.game import Game
from cardsim.text.wording import PERCENTAGE_POINTS

SKILL = "skill"  # the better policy's win share, less par
SEAT_GAP = "seat_gap"  # the best seat's win share, less the worst seat's
MINUTES = "minutes"  # the mean length of a game
WAITING = "waiting"  # the mean minutes that the first player out watches
MEDIAN_MINUTES = "minutes_median"
LONG_MINUTES = "minutes_90th_percentile"

TIMES = (MINUTES, MEDIAN_MINUTES, LONG_MINUTES, WAITING)
LENGTH_QUANTILES = {"median": 0.5, "90th_percentile": 0.9, "99th_percentile": 0.99}

SKILL_WINS = "better_policy_wins"  # the win share that SKILL is drawn from


class Words(NamedTuple):
    noun: str  # for a sentence
    unit: str  # to follow a number, with any space before it
    heading: str  # for a table or an axis. It has the unit, unless the figure shows that itself.


_WORDS = {
    SKILL: Words("skill", " percentage points", f"skill ({PERCENTAGE_POINTS} above a fair share)"),
    SEAT_GAP: Words(
        "the best seat's lead over the worst", " percentage points", f"best seat's lead ({PERCENTAGE_POINTS})"
    ),
    MINUTES: Words("a game's mean length", " minutes", "minutes per game"),
    MEDIAN_MINUTES: Words("the time in which half the games end", " minutes", "half end within (minutes)"),
    LONG_MINUTES: Words("the time in which 9 games in 10 end", " minutes", "9 in 10 end within (minutes)"),
    WAITING: Words("the mean wait of the first player out", " minutes", "first player out waits (minutes)"),
}
_QUANTILE_WORDS = {"median": "half", "90th_percentile": "9 in 10", "99th_percentile": "99 in 100"}


def names_to_ask_about(game: Game) -> list[str]:
    """Returns the figures that users can rank by and set limits on."""
    times = [name for name in TIMES if name != WAITING or game.players_go_out]
    return [SKILL, SEAT_GAP, *times, f"{game.length_counter}_per_game", *(rate.name for rate in game.rates)]


def is_mean(name: str) -> bool:
    """Tells whether a figure is the mean of something that each game has."""
    return name in (MINUTES, WAITING) or name.endswith("_per_game")


def words_of(name: str, game: Game) -> Words:
    if name in _WORDS:
        return _WORDS[name]
    plain = name.replace("_", " ")
    for quantile, how_many in _QUANTILE_WORDS.items():
        if name == f"{game.length_counter}_{quantile}":
            return Words(plain, "", f"{how_many} end within ({game.length_counter})")
    is_share = any(rate.name == name and rate.is_share for rate in game.rates)
    return Words(f'the figure "{plain}"', "%" if is_share else "", plain)
