"""Makes the page of a review. It carries the app's viewer, so that it needs no other file."""

from base64 import b64encode
from pathlib import Path

from jinja2.utils import htmlsafe_json_dumps

from cardsim.coaching import wording
from cardsim.coaching.lessons import walkthrough_of
from cardsim.coaching.review import Review
from cardsim.report.page import TEMPLATES, VIEWER, style_sheet


def review_page(review: Review) -> str:
    """Returns the page as HTML. It shows what the reviewed player saw, or with several of them what each mover saw."""
    return TEMPLATES.get_template("review.html").render(
        game=review.match.game,
        review=review,
        wording=wording,
        tables=[wording.error_table(review), wording.account_table(review)] if review.seats else [],
        walkthrough=htmlsafe_json_dumps(walkthrough_of(review), default=vars) if review.steps else None,
        modules={path.name: _as_address(path) for path in sorted(VIEWER.glob("*.js"))},
        viewer_style=style_sheet("table.css"),
    )


def _as_address(module: Path) -> str:
    """A module at such an address is in no folder. So it imports the others by their names in the page's map."""
    code = module.read_bytes().replace(b'from "./', b'from "')
    return f"data:text/javascript;charset=utf-8;base64,{b64encode(code).decode()}"
