"""Tells when to knock in Trettien, and draws what that wins at each table size. `make run` runs it.

It plays only the two plainest ways of swapping, so that there is little to compile. What the better ways win is read
from the published findings.
"""

import csv
import sys
from pathlib import Path

import cardsim
from analysis.shared import recommended
from analysis.shared.figures import Figure, find_row
from analysis.shared.games import KNOCK_25, USUAL_PLAYERS
from analysis.shared.recommended import Recommendation
from cardsim.api.result import run_of
from cardsim.cli.console import INTERRUPTED, exiting_on_errors, ready_streams
from cardsim.cli.output import print_findings, showing_progress
from cardsim.core.findings import Findings, Section
from cardsim.report.page import page_files
from cardsim.runs.folder import ReportFolder
from cardsim.runs.study import MAIN_PAGE
from cardsim.text.wording import fair_share

OUT = Path("out/knock")
REPORTS = Path(__file__).parent.parent / "reports"


def main() -> None:
    with showing_progress() as progress:
        recommendation = Recommendation(progress)
    findings = findings_on(recommendation)
    print(f"Trettien: {findings.title}\n")
    print_findings(findings)

    run = run_of(recommendation.result)
    OUT.mkdir(parents=True, exist_ok=True)
    ReportFolder(OUT, overwrite=False).replace(page_files(run, findings), run.experiment, is_redrawn=False)
    print(f"\nEach ± is a 95% interval. To see the charts, open {(OUT / MAIN_PAGE).as_posix()}")


def findings_on(recommendation: Recommendation) -> Findings:
    return Findings(
        title="When should I knock?",
        headline=recommendation.answer(),
        sections=[_curve_section(recommendation), _by_players_section(recommendation), _more_section(recommendation)],
    )


def _curve_section(recommendation: Recommendation) -> Section:
    return Section(
        name=recommended.CURVE_NAME,
        title=f"Why {recommended.KNOCK}? Games won with {USUAL_PLAYERS} players",
        text=(
            "No hand is worth 22 or 23, so 24 or more means three cards of one suit, or three of a kind. "
            "With a lower hand, make the swap that gains most, or else pass.\n"
            "Here you try each hand to knock at, against three hasty players who knock at 25. "
            "You either swap first, which is patient, or knock at once, which is hasty."
        ),
        chart=recommendation.curve(),
    )


def _by_players_section(recommendation: Recommendation) -> Section:
    return Section(
        name=recommended.BY_PLAYERS_NAME,
        title="What the rule wins, by the number of players",
        text="More players split the wins, so a fair share falls. The rule stays above it at every table size.",
        chart=recommendation.by_players(),
        rows=[
            {
                "players": players,
                "knock at": recommended.knock_with(players),
                "you win": recommendation.figure(players).to_one_decimal(),
                "a fair share": fair_share(players),
            }
            for players in recommended.TABLE_SIZES
        ],
        in_terminal=True,
    )


def _more_section(recommendation: Recommendation) -> Section:
    careful = f"threshold:knock={recommended.KNOCK},swaps=careful"
    ways = {
        recommended.BY_THE_RULE: recommendation.figure(USUAL_PLAYERS),
        recommended.BY_THE_PAGE: _published("knock", figure="the page's win share on fresh deals"),
        recommended.BY_THUMB: _published("knock", figure="the pick's win share on fresh deals", policy=careful),
        recommended.AS_EXPERT: _published("expert", figure="win share", game="trettien", policy="expert"),
    }
    return Section(
        name="more",
        title="If you want more",
        text=(
            f"This is against three players who knock at 25. {recommended.WHY_THE_NUMBERS_DIFFER}\n"
            "Other opponents can change the answer. Against people who knock early or never, wait for about 29. "
            "`cardsim chart trettien --page --out out/page` makes the page, and `--field` names your own opponents. "
            "The rules of thumb are in `docs/trettien.md`, and the longer study is in `reports/knock`."
        ),
        rows=[{"how you play": words, "you win": share.to_one_decimal()} for words, share in ways.items()],
        in_terminal=True,
        needs_its_text=True,
        has_text_below=True,
    )


def _published(question: str, **wanted: str) -> Figure:
    """Returns a win share at the usual table, from a question's figures."""
    with (REPORTS / question / "figures.csv").open(encoding="utf-8") as file:
        row = find_row(csv.DictReader(file), players=str(USUAL_PLAYERS), field=KNOCK_25, **wanted)
    return Figure(float(row["value"]), float(row["low"]), float(row["high"]), row["unit"])


if __name__ == "__main__":
    ready_streams()
    with exiting_on_errors():
        try:
            main()
        except cardsim.InputError as error:
            raise cardsim.InputError(f"{error}\nHere, removing that folder does what --overwrite does.") from None
        except KeyboardInterrupt:
            print("\nStopped.", file=sys.stderr)
            sys.exit(INTERRUPTED)
