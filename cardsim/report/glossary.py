"""Explains the players of a run, from what their policies and parameters declare."""

import re
from typing import cast

from cardsim.core.builtin import Builtin, find_builtin, way_of_playing
from cardsim.core.policy import Player, Policy
from cardsim.runs.store import StoredRun
from cardsim.text.wording import capitalised, join_sentences, spell_value

_BY_DEFAULT = "Players do so unless the page says otherwise."
_LONGEST_SPELLING_SHOWN = 60  # a tuned chart's would fill several lines


def explained_values(run: StoredRun) -> dict[str, str]:
    """Returns what words such as "patient swaps" mean, for each parameter that somebody has off its default."""
    policies = [policy for player in _players_of(run) if (policy := find_builtin(run.game, player.policy))]
    played = [(option, policy.settings[option.name]) for policy in policies for option in policy.family.options]
    return {
        option.in_words(value): join_sentences(gloss, _BY_DEFAULT if value == option.default else "")
        for option, changed in played
        if changed != option.default
        for value, gloss in option.glosses.items()
        if (option, value) in played
    }


def who_plays_how(run: StoredRun, only_fields: bool) -> dict[str, str]:
    """Describes each player who has a name, and one player of each other built-in policy."""
    terms = {}
    described = set()
    typical = run.experiment.field or [run.game.usual_policy]
    players = [player for player in _players_of(run) if player.in_full in typical or not only_fields]
    for player in sorted(players, key=lambda player: player.in_full not in typical):
        policy = find_builtin(run.game, player.policy)
        kind = (player.name, policy.family.name if policy else player.policy.partition(":")[0])
        if kind in described:
            continue
        described.add(kind)
        way = way_of_playing(run.game, player.policy)
        terms[player.name or way] = _describe(player, policy, way) if policy else f"The bot `{player.policy}`."
    return terms


def _players_of(run: StoredRun) -> list[Player]:
    """The fields and the last jobs come first, since they have the players that the findings name."""
    cells = [cell for job in reversed(run.jobs) if job.plan.kind != "hands" for cell in job.plan.cells]
    return list(dict.fromkeys(player for cell in cells for player in reversed(cell.entrants)))


def _describe(player: Player, policy: Policy, way: str) -> str:
    """The first paragraph of a policy's description is for players. It may name parameters, as in `knock`."""
    summary, _, _ = cast(Builtin, policy.family).description.partition("\n\n")
    values = {name: spell_value(value) for name, value in policy.settings.items()}
    is_short = len(player.policy) <= _LONGEST_SPELLING_SHOWN
    return join_sentences(
        f"{capitalised(way)}." if player.name else "",
        re.sub(r"`(\w+)`", lambda code: values.get(code[1], code[0]), summary),
        f"In a command: `{player.policy}`." if is_short else "",
    )
