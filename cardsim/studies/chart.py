"""A strategy card to print: the game's policy `chart`, tuned cell by cell."""

from cardsim.core.findings import Card, Findings, Row, Section
from cardsim.runs.job_result import Played
from cardsim.runs.runner import Runner
from cardsim.runs.setup import Setup
from cardsim.runs.store import Statistics
from cardsim.studies.compare import differences
from cardsim.studies.tune import confirmation, last_steps, search


def play(setup: Setup, runner: Runner) -> None:
    layout, start = setup.game.load_chart(), setup.reader.read("chart")
    names = [name for row in layout.cell_parameters(setup.rules, setup.players).values() for name in row if name]
    search(
        setup,
        runner,
        start,
        {name: start.option(name).tries for name in names},
        setup.reader.read(setup.game.usual_policy),
    )


def _close_calls(job: Played) -> tuple[float, float]:
    values = [
        value for cell in job.candidates.could_be_best() for value in job.plan.labels["candidates"][cell]["values"]
    ]
    return min(values), max(values)


def findings(statistics: Statistics) -> Findings:
    game, experiment, confirmed = statistics.game, statistics.experiment, statistics.stage("confirm")
    layout = game.load_chart()
    if not confirmed:
        return Findings(layout.TITLE, "The search has not filled the chart in yet.", [], {"results": []})
    job, steps, rules = confirmed[0], last_steps(statistics), dict(experiment.rules)
    (shares, summary), grid = confirmation(job), layout.cell_parameters(rules, job.players)
    settings, ranges = summary["settings"], {name: _close_calls(step) for name, step in steps.items()}

    def cell(name: str | None) -> tuple[str, str]:
        if name is None:
            return "–", ""
        low, high = ranges[name]
        return layout.spell_cell(settings[name]), f"{layout.spell_cell(low)} to {layout.spell_cell(high)}" * (
            low < high
        )

    rows: list[Row] = [
        {
            "players": players,
            "turn": column,
            "knock": settings[name],
            "low": ranges[name][0],
            "high": ranges[name][1],
        }
        for players, names in grid.items()
        for column, name in zip(layout.COLUMNS, names, strict=True)
        if name
    ]
    field, gain = shares[0]["field"], differences(job)[0, 1]
    footer = (
        f"For {job.players} players, against {field}, under {game.describe_rules(rules)}. "
        f"Played by this card, one seat wins {job.share()}. The small figures span what could be best."
    )
    card = Card(
        layout.HEADING,
        "players\nleft",
        layout.COLUMNS,
        {str(players): [cell(name) for name in names] for players, names in grid.items()},
        footer,
    )
    table = [
        {"players left": players}
        | {
            f"turn {column}": f"{large} ({small})" if small else large
            for column, (large, small) in zip(card.columns, cells, strict=True)
        }
        for players, cells in card.rows.items()
    ]
    return Findings(
        layout.TITLE,
        f"Played by this chart against {field} with {job.players} players, one seat wins {job.share()} on fresh deals: "
        f"{gain} points against {shares[1]['policy']}.",
        [
            Section(
                "card",
                "A card to print",
                f"{layout.HOW_TO_READ} The small figures span the values that could be best: "
                "a wide span means that the cell seldom matters.",
                card,
                table,
                brief=True,
                folded=True,
            ),
            Section("policy", "As a policy", shares[0]["policy"], brief=True),
        ],
        {"results": rows, "fresh": shares},
        summary | {"cells": rows},
    )
