"""Says what an answer assumes, where that rests on a default that users are apt to overlook."""

from collections.abc import Sequence
from dataclasses import replace

from cardsim.core.findings import Findings
from cardsim.core.game import Caveat
from cardsim.core.policy import Player
from cardsim.runs.store import StoredRun


def with_caveats(findings: Findings, run: StoredRun, players: Sequence[Player], is_advice: bool = False) -> Findings:
    """Adds the game's caveats on the players whom the answer is about. Advice names them in its headline too."""
    spellings = [player.policy for player in players]
    caveats = [caveat for caveat in run.game.caveats if caveat.applies_to(spellings)]
    remarks = [f"This assumes {caveat.brief or caveat.setting}." for caveat in caveats if is_advice]
    return replace(findings, headline=" ".join([findings.headline, *remarks]), caveats=caveats)


def expert_caveats(run: StoredRun) -> list[Caveat]:
    """Returns the caveat on the shipped expert if it has played by house rules in this run, or else none."""
    cells = [cell for job in run.jobs for cell in job.plan.cells]
    return list({caveat for cell in cells for caveat in run.game.expert_caveats(cell.rules, cell.policies)})
