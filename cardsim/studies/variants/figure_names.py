"""The names of a rule set's figures, and their words and units."""

from cardsim.core.game import Game

SKILL = "skill"  # the better policy's win share, less par
SEAT_GAP = "seat_gap"  # the best seat's win share, less the worst seat's
MINUTES = "minutes"  # the mean length of a game
WAITING = "waiting"  # the mean minutes that the first player out watches
MEDIAN_MINUTES = "minutes_median"
LONG_MINUTES = "minutes_90th_percentile"

TIMES = (MINUTES, MEDIAN_MINUTES, LONG_MINUTES, WAITING)
LENGTH_QUANTILES = {"median": 0.5, "90th_percentile": 0.9, "99th_percentile": 0.99}

# The table `figures` has two of them under these names.
SKILL_WINS = "better_policy_wins"
BEST_SEAT_OVER_WORST = "best_seat_over_worst"

_HEADINGS = {
    SKILL: "skill (points over par)",
    SEAT_GAP: "best seat over worst (points)",
    BEST_SEAT_OVER_WORST: "best seat over worst (points)",
    MINUTES: "minutes per game",
    MEDIAN_MINUTES: "half end within (minutes)",
    LONG_MINUTES: "9 in 10 end within (minutes)",
    WAITING: "first out waits (minutes)",
}
_QUANTILE_WORDS = {"median": "half", "90th_percentile": "9 in 10", "99th_percentile": "99 in 100"}


def names_to_ask_about(game: Game) -> list[str]:
    """Returns the figures that users can rank by and set limits on."""
    times = [name for name in TIMES if name != WAITING or game.players_go_out]
    return [SKILL, SEAT_GAP, *times, f"{game.length_counter}_per_game", *(rate.name for rate in game.rates)]


def heading_of(name: str, game: Game) -> str:
    """Returns a figure's name for a table or an axis. It has the unit, unless the figure shows that itself."""
    unit = game.length_counter
    for quantile, words in _QUANTILE_WORDS.items():
        if name == f"{unit}_{quantile}":
            return f"{words} end within ({unit})"
    return _HEADINGS.get(name, name.replace("_", " "))
