"""Puts a review into the words and tables that the terminal and the page share."""

from cardsim.core.findings import Row
from cardsim.play.review.review import Review, Step
from cardsim.play.review.verdicts import FINE, grade_of
from cardsim.stats.estimate import Estimate, in_one_form
from cardsim.text.wording import ABOUT_INTERVALS, counted

KEY = f"Costs and luck are percentage points of the chance to win the game. {ABOUT_INTERVALS}"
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
    whose = f" by seat {next(iter(review.luck)) + 1}" if len(review.luck) == 1 else ""
    errors = errors_of(review)
    if not errors:
        return f"The review finds no error in {counted(judged, 'move')}{whose}."
    worst = max(errors, key=lambda step: step.verdict.cost.value if step.verdict else 0)
    return (
        f"The review finds {counted(len(errors), 'error')} in {counted(judged, 'move')}{whose}. "
        f"{'It' if len(errors) == 1 else 'The costliest'} is move {worst.number}."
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
            f"{played}, {_WITH_ARTICLE[verdict.grade]} that cost {verdict.cost.unsigned()} percentage points. "
            f"{verdict.reason} The better move was {verdict.best}."
        )
    if verdict.best == verdict.move:
        return f"{played}, and no move did better."
    if verdict.cost.low == 0:
        return f"{played}, and no move did clearly better."
    behind = f"{played}, which is fine. It was {verdict.cost.unsigned()} percentage points behind {verdict.best}"
    if grade_of(verdict.cost, step.before.view.players) == FINE:
        return f"{behind}. That is too little to count as an error."
    return f"{behind} against these very opponents. Among other good players it is not clearly behind."


def player_table(review: Review) -> list[Row]:
    rows = review.player_rows
    return [
        {
            "seat": _describe_seat(row["seat"], row["name"]),
            "cost of the errors": cost,
            "luck in the deals": row["luck"],
            "moves": row["moves"],
            **{plural: row[grade] for grade, plural in _PLURALS.items()},
        }
        for row, cost in zip(rows, _describe_costs(rows), strict=True)
    ]


def _describe_seat(seat: object, name: object) -> str:
    shown_name = "".join(filter(str.isprintable, str(name or "")))[:_LONGEST_NAME]
    return f"{seat} ({shown_name})" if shown_name else str(seat)


def _describe_costs(player_rows: list[Row]) -> list[str]:
    costs = [cost for row in player_rows if isinstance(cost := row["cost"], Estimate)]
    texts = in_one_form(costs, with_plus=False)
    return [text if cost.value > 0 else "none" for cost, text in zip(costs, texts, strict=True)]
