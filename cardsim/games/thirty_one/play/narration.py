"""Puts knocks, hands, showdowns and lives into words."""

from cardsim.core.game import Rules
from cardsim.games.thirty_one.engine.house_rules import first_knocking_turn
from cardsim.games.thirty_one.engine.rules import SECOND_KNOCK, TOO_EARLY
from cardsim.games.thirty_one.engine.state import BY_KNOCK, BY_STALL


def describe_illegal_knocks(house_rules: Rules, players: int) -> dict[int, str]:
    """Returns the sentence for each reason why a knock is illegal."""
    waits_a_circuit = first_knocking_turn(house_rules, players) > players
    too_early = "until everyone has had a turn" if waits_a_circuit else "on a round's first turn"
    return {
        TOO_EARLY: f"Nobody may knock {too_early} (knock_from={house_rules['knock_from']}).",
        SECOND_KNOCK: "There is one knock per round, and it has been made.",
    }


def describe_value(half_points: int) -> str:
    points, half = divmod(half_points, 2)
    return f"{points}½" if half else str(points)


def describe_ending(ending: int, highest_value: int) -> str:
    """Returns the start of a sentence."""
    if ending == BY_KNOCK:
        return "The hands are shown"
    if ending == BY_STALL:
        return "The round has stalled"
    return f"{describe_value(highest_value)} ends the round"


def describe_loss(loss: int, lives_left: int | None) -> str:
    """Returns what a loser suffers, as in "loses a life and swims"."""
    amount = {1: "a life", 2: "two lives"}.get(loss, f"{loss} lives")
    fate = {None: " and is out", 0: " and swims"}.get(lives_left, "")
    return f"loses {amount}{fate}"
