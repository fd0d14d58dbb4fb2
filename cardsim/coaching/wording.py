"""Puts a review into the words and tables that the terminal and the page share."""

from cardsim.coaching.reasons import as_saying
from cardsim.coaching.review import Review, Step
from cardsim.coaching.verdicts import least_cost_of_error
from cardsim.core.findings import Row
from cardsim.text.sayings import Saying
from cardsim.text.wording import ABOUT_INTERVALS, counted, fair_share, join_sentences, listed

KEY = (
    "A fair share, the luck in the deals, the errors and the rest add up to the result. "
    "The rest is the cards that came later, how the others played, and slips too small to count. "
    f"All are in percentage points of the chance to win the game. {ABOUT_INTERVALS}"
)
_PLURALS = {"inaccuracy": "inaccuracies", "mistake": "mistakes", "blunder": "blunders"}
_WITH_ARTICLE = {"inaccuracy": "an inaccuracy", "mistake": "a mistake", "blunder": "a blunder"}


def errors_of(review: Review) -> list[Step]:
    return [step for step in review.judged if step.verdict.is_error]


def headline(review: Review) -> str:
    match = review.match
    if match.missing_for_result():
        ending = "The record does not tell what came of its last move."
    else:
        ending = match.describe_winners() if match.to_move is None else "The game is not over."
    return join_sentences(_count_errors(review), ending, _describe_unjudged(review))


def _count_errors(review: Review) -> str:
    judged = len(review.judged)
    if judged == 0:
        return "There is no move to review."
    whose = f" by {review.match.mention(review.seats[0])}" if len(review.seats) == 1 else ""
    errors = errors_of(review)
    if not errors:
        return f"The review finds no error in {counted(judged, 'move')}{whose}."
    worst = max(errors, key=lambda step: step.verdict.cost.value)
    return (
        f"The review finds {counted(len(errors), 'error')} in {counted(judged, 'move')}{whose}. "
        f"{'It' if len(errors) == 1 else 'The costliest'} is move {worst.number}."
    )


def _describe_unjudged(review: Review) -> str:
    moves = [f"{counted(count, 'move')} by {review.match.mention(seat)}" for seat, count in review.unjudged.items()]
    lacking = "their cards, or turns that came before them" if review.match.has_missed_play else "their cards"
    return f"It could not judge {listed(moves)}, since the record lacks {lacking}." if moves else ""


def describe_place(step: Step) -> str:
    """Returns a phrase such as "Move 12, in round 2"."""
    has_rounds = step.before.game.deal_counter is not None
    return f"Move {step.number}, in round {step.before.round_number}" if has_rounds else f"Move {step.number}"


def describe_verdict(step: Step) -> str:
    return step.before.say(verdict_saying(step))


def verdict_saying(step: Step) -> Saying:
    verdict = step.verdict
    match = step.before
    played = Saying('{who} played "{move}"', who=step.seat + 1, move=match.move_saying(step.move))
    best = match.move_saying(verdict.best)
    cost = Saying(verdict.cost.unsigned())
    if verdict.reason:
        return Saying(
            '{played}, {error} that cost {cost} percentage points. It {fault}. The better move was "{best}".',
            played=played,
            error=Saying(_WITH_ARTICLE[verdict.grade]),
            cost=cost,
            fault=as_saying(verdict.reason),
            best=best,
        )
    if verdict.best == step.move:
        return Saying("{played}, and no move did better.", played=played)
    if verdict.cost.low == 0:
        return Saying("{played}, and no move did clearly better.", played=played)
    if verdict.cost.high < least_cost_of_error(match):
        remark = Saying("That is too little to count as an error.")
    else:
        remark = Saying("That may be an error, but the play-outs leave it in doubt.")
    behind = Saying(
        '{played}, which was {cost} percentage points behind "{best}".', played=played, cost=cost, best=best
    )
    return Saying("{behind} {remark}", behind=behind, remark=remark)


def error_table(review: Review) -> list[Row]:
    rows: list[Row] = []
    for seat in review.seats:
        grades = review.grades_of(seat)
        errors = {plural: grades.count(grade) for grade, plural in _PLURALS.items()}
        rows.append({"player": review.match.name_of(seat), "moves": len(grades), **errors})
    return rows


def account_table(review: Review) -> list[Row]:
    """Returns what each player's result is made of."""
    return [_account_of(review, seat) for seat in review.seats]


def _account_of(review: Review, seat: int) -> Row:
    cost = review.cost_of_errors(seat)
    result = review.results[seat]
    return {
        "player": review.match.name_of(seat),
        "fair share": fair_share(review.match.players),
        "luck in the deals": review.luck[seat],
        "errors": -cost if cost.value > 0 else "none",
        "the rest": review.player_row(seat)["rest"],
        **({"result": f"{100 * result.value:.3g}%"} if result.is_exact else {"chance to win now": result}),
    }
