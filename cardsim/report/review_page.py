"""Makes the page of a review, which shows the cards and steps through the game."""

from collections.abc import Sequence
from typing import NamedTuple

from cardsim.core.coaching import Pile
from cardsim.core.match import Line
from cardsim.play.review import wording
from cardsim.play.review.review import Review, Step
from cardsim.report.page import TEMPLATES
from cardsim.text import cards


class _Picture(NamedTuple):
    """One step, as the page shows it."""

    step: Step
    heading: str
    piles: list[Pile]
    verdict: str | None
    story: list[str]  # the move and what followed, as its player saw it


def review_page(review: Review) -> str:
    """Returns the page as HTML."""
    match = review.match
    stories = _stories_of_moves(match.narrate())
    return TEMPLATES.get_template("review.html").render(
        game=match.game,
        review=review,
        headline=wording.headline(review),
        key=wording.KEY,
        players=wording.player_table(review),
        names=review.names,
        pictures=[_picture(step, story) for step, story in zip(review.steps, stories, strict=True)],
        cards=cards,
    )


def _stories_of_moves(lines: Sequence[Line]) -> list[list[Line]]:
    """Returns for each move its own line, and those that follow up to the next move."""
    stories: list[list[Line]] = []
    for line in lines:
        if line.tells_move:
            stories.append([])
        if stories:
            stories[-1].append(line)
    return stories


def _picture(step: Step, story: Sequence[Line]) -> _Picture:
    texts = (line.seen_by(step.seat) for line in story)
    return _Picture(
        step=step,
        heading=wording.describe_place(step),
        piles=step.before.game.load_coaching().piles(step.before),
        verdict=wording.describe_verdict(step) if step.verdict else None,
        story=[text.strip() for text in texts if text is not None],
    )
