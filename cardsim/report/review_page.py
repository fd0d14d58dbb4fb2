"""Makes the page of a review, which shows the cards and steps through the game."""

from collections.abc import Sequence
from typing import NamedTuple

from cardsim.coaching import wording
from cardsim.coaching.review import Review, Step
from cardsim.core import cards
from cardsim.core.coaching import Pile, coaching_of
from cardsim.core.match import Line
from cardsim.report.page import TEMPLATES


class _Picture(NamedTuple):
    """One step, as the page shows it."""

    step: Step
    heading: str
    piles: list[Pile]
    verdict: str | None
    story: list[tuple[str | None, str]]  # the move and what followed: as the viewer saw it, and in full


def review_page(review: Review) -> str:
    """Returns the page as HTML. It shows what the reviewed player saw, or with several of them what each mover saw."""
    match = review.match
    viewer = review.viewer
    viewers = [step.seat if viewer is None else viewer for step in review.steps]
    stories = _stories_of_moves(match.narrate())
    return TEMPLATES.get_template("review.html").render(
        game=match.game,
        review=review,
        headline=wording.headline(review),
        key=wording.KEY,
        tables=[wording.error_table(review), wording.account_table(review)] if review.seats else [],
        viewer="the player to move" if viewer is None else match.mention(viewer),
        pictures=list(map(_picture, review.steps, stories, viewers)),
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


def _picture(step: Step, story: Sequence[Line], viewer: int) -> _Picture:
    return _Picture(
        step=step,
        heading=wording.describe_place(step),
        piles=coaching_of(step.before.game).piles(step.before, viewer),
        verdict=wording.describe_verdict(step) if step.verdict else None,
        story=[(line.seen_by(viewer), line.text) for line in story],
    )
