"""Puts a review into the words and tables that the terminal and the page share."""

from cardsim.core.findings import Row
from cardsim.play.review.review import Review, Step
from cardsim.play.review.verdicts import FINE, grade_of
from cardsim.stats.estimate import Estimate
from cardsim.text.wording import counted

KEY = "Costs and luck are in points of the chance to win the game, and each ± is a 95% interval."
_LONGEST_NAME = 40
_PLURALS = {"inaccuracy": "inaccuracies", "mistake": "mistakes", "blunder": "blunders"}
_WITH_ARTICLE = {"inaccuracy": "an inaccuracy", "mistake": "a mistake", "blunder": "a blunder"}


def errors_of(review: Review) -> list[Step]:
    return [step for step in review.steps if step.verdict and step.verdict.is_error]


def headline(review: Review) -> str:
    match = review.match
    ending = match.describe_winners() if match.to_move is None else "The game is not over."
    return f"{_count_errors(review)} {ending}"


def _count_errors(review: Review) -> str:
    judged = len(review.move_rows)
    if judged == 0:
        return "There is no move to review yet."
    whose = f" of seat {next(iter(review.luck)) + 1}" if len(review.luck) == 1 else ""
    errors = errors_of(review)
    if not errors:
        return f"In {counted(judged, 'move')}{whose}, the review finds no error."
    worst = max(errors, key=lambda step: step.verdict.cost.value if step.verdict else 0)
    return (
        f"In {counted(judged, 'move')}{whose}, the review finds {counted(len(errors), 'error')}. "
        f"The costliest is move {worst.number}."
    )


def describe_place(step: Step) -> str:
    """Returns a phrase such as "Move 12, in round 2"."""
    has_rounds = step.before.game.deal_counter is not None
    return f"Move {step.number}, in round {step.before.episode + 1}" if has_rounds else f"Move {step.number}"


def describe_verdict(step: Step) -> str:
    """Returns the sentences on a move that was judged."""
    verdict = step.verdict
    assert verdict is not None
    played = f"Seat {step.seat + 1} played {verdict.move}"
    if verdict.is_error:
        return (
            f"{played}, {_WITH_ARTICLE[verdict.grade]} that cost "
            f"{verdict.cost.unsigned()} points. {verdict.reason} Better was {verdict.best}."
        )
    if verdict.best == verdict.move:
        return f"{played}, and no move did better."
    if verdict.cost.low == 0:
        return f"{played}, and no move did clearly better."
    behind = f"{played}, which is fine. It was {verdict.cost.unsigned()} points behind"
    if grade_of(verdict.cost, step.before.view.players) == FINE:
        return f"{behind} {verdict.best}, too little to mark down."
    return f"{behind} {verdict.best} against these very opponents, but not clearly among other good players."


def player_table(review: Review) -> list[Row]:
    return [
        {
            "seat": _describe_seat(row["seat"], row["name"]),
            "cost of the errors": _describe_cost(row["cost"]),
            "luck in the deals": row["luck"],
            "moves": row["moves"],
            **{plural: row[grade] for grade, plural in _PLURALS.items()},
        }
        for row in review.player_rows
    ]


def _describe_seat(seat: object, name: object) -> str:
    shown_name = "".join(filter(str.isprintable, str(name or "")))[:_LONGEST_NAME]
    return f"{seat} ({shown_name})" if shown_name else str(seat)


def _describe_cost(cost: object) -> str:
    assert isinstance(cost, Estimate)
    return cost.unsigned() if cost.value > 0 else "none"
