"""Hints and reviews as plain data, for the app and the review's page to draw. Seats count from 1 in that data."""

from dataclasses import dataclass

from cardsim.coaching.advice import Advice
from cardsim.coaching.review import Review, Step
from cardsim.coaching.wording import verdict_saying
from cardsim.core.match import BaseMatch
from cardsim.core.scenes import Choice, choice_of, scenes_of
from cardsim.stats.estimate import Estimate, in_one_form
from cardsim.text.sayings import Saying

_MOVES_IN_A_HINT = 4


@dataclass
class RatedChoice:
    choice: Choice
    chance: Saying
    could_be_best: bool


@dataclass
class Hint:
    best: Choice
    reason: Saying
    moves: list[RatedChoice]  # the best few
    assumptions: list[Saying]


def hint_from(advice: Advice) -> Hint:
    match = advice.match
    shown = advice.moves[:_MOVES_IN_A_HINT]
    chances = in_one_form([each.value for each in shown])
    moves = [
        RatedChoice(choice_of(match, match.read_move(each.move)), Saying(chance), each.could_be_best)
        for each, chance in zip(shown, chances, strict=True)
    ]
    best = choice_of(match, match.read_move(advice.choice.move))
    reason = advice.objection or Saying("No other move is clearly worse, so it matters little.")
    if len(advice.moves) == 1:
        reason = Saying("It is your only move.")
    is_rough = bool(advice.doubt or advice.table.unexplained)
    return Hint(best, reason, moves, _assumptions(match, is_rough))


@dataclass
class Mark:
    """The verdict on a move."""

    number: int
    seat: int
    grade: str
    says: Saying
    played: Choice
    best: Choice
    cost: float
    chance: Estimate | None
    chance_in_words: Saying | None


def mark_of(step: Step) -> Mark:
    verdict = step.verdict
    return Mark(
        number=step.number,
        seat=step.seat + 1,
        grade=verdict.grade,
        says=verdict_saying(step),
        played=choice_of(step.before, step.move),
        best=choice_of(step.before, verdict.best),
        cost=verdict.cost.value,
        chance=verdict.chance,
        chance_in_words=Saying(str(verdict.chance)) if verdict.chance else None,
    )


def walkthrough_of(review: Review) -> dict[str, object]:
    """Returns a reviewed game, as the viewer steps through it."""
    match = review.match
    is_rough = any(step.verdict.misfits or step.verdict.unexplained for step in review.judged)
    return {
        "names": list(match.names),  # empty for a player who has none
        "seat": None if review.viewer is None else review.viewer + 1,  # with none, each scene is its mover's view
        "scenes": scenes_of(match, review.viewer, with_real_hands=True),
        "marks": [mark_of(step) for step in review.judged],
        "results": [result.value if result.is_exact else None for result in review.results],  # the parts of the win
        "assumptions": _assumptions(match, is_rough),
    }


def _assumptions(match: BaseMatch, is_rough: bool) -> list[Saying]:
    """Returns what the app's figures assume. The terminal's words for that speak of flags, and are in English alone."""
    sayings = [
        Saying("The figures rest only on what you could see. The hidden cards are guessed."),
        Saying("Computer players are taken to play as they do. People, and the coach, are judged by their moves."),
    ]
    if match.game.deal_counter:
        sayings.append(Saying("You are taken to play the rest of the round very well. After it, all are equally good."))
    else:
        sayings.append(Saying("You are taken to play the rest of the game very well."))
    if match.game.expert_caveats(match.rules, [match.game.strongest_policy]):
        sayings.append(Saying("The computer learnt this game by the usual rules, so it may misjudge your house rules."))
    if match.has_missed_play or not match.has_history:
        sayings.append(Saying("Where earlier turns are not known, a hint guesses them, and a review judges no move."))
    if is_rough:
        sayings.append(Saying("An opponent's moves are hard to explain, so the chances are rough."))
    return [*sayings, Saying("Each ± or range is a 95% interval.")]
