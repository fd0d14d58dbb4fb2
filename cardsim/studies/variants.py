"""House rules as the thing varied: what each does to length, seats, skill, ties, stalls and the best play."""

from cardsim.core.findings import Curve, Findings, Lines, Panel, Ranking, Row, Section, tidy
from cardsim.core.game import Rules
from cardsim.errors import InputError
from cardsim.runs.job_result import Played
from cardsim.runs.plan import one_against_field
from cardsim.runs.runner import Runner
from cardsim.runs.setup import Setup, varied
from cardsim.runs.store import Statistics
from cardsim.stats.estimate import Estimate
from cardsim.stats.intervals import independent_difference, proportion, quantile
from cardsim.stats.selection import bonferroni_z
from cardsim.studies.common import contenders
from cardsim.studies.sweep import share_curve
from cardsim.text.options import find_option
from cardsim.text.wording import listed, spell_value

MAX_RULE_SETS = 13


def _rule_sets(setup: Setup) -> dict[str, Rules]:
    experiment, game, base = setup.experiment, setup.game, setup.rules
    if len(experiment.vary) + bool(experiment.against) != 1:
        raise InputError(
            "Give one rule to vary, as in --vary RULE=A,B, or the other rules, "
            "as in --against RULE=B or --against PRESET."
        )
    if experiment.against:
        presets = {game.describe_rules(game.read_rules(preset=name)): name for name in game.presets}
        sets = {
            presets.get(game.describe_rules(rules), game.describe_rules(rules)): rules
            for rules in (base, dict(experiment.against))
        }
    else:
        rule = find_option(game.house_rules, experiment.vary[0][0], f"house rule for {game.title}:")
        sets = {
            f"{rule.name}={spell_value(value)}": {**base, rule.name: value}
            for value in map(rule.read, experiment.vary[0][1])
        }
    if not 2 <= len(sets) <= MAX_RULE_SETS:
        raise InputError(f"Set from 2 to {MAX_RULE_SETS} different rule sets side by side, not {len(sets)}.")
    return sets


def play(setup: Setup, runner: Runner) -> None:
    sets, better, (usual, name, values), jobs = (
        _rule_sets(setup),
        setup.one_policy("expert"),
        setup.usual_sweep(),
        [],
    )
    for players in setup.experiment.players:
        # Separate deals, so that the differences in these figures are between independent samples.
        jobs += [
            setup.field_alone("field", players, rules, stream=f"set {place}", labels={"rules": label})
            for place, (label, rules) in enumerate(sets.items())
        ]
        tables = [(rules, [better, setup.field]) for rules in sets.values()]
        jobs.append(setup.job("skill", tables, one_against_field(players), labels={"rules": list(sets)}))
        for label, rules in sets.items():
            jobs.append(
                setup.contest(
                    "best",
                    varied(usual, name, values, rules),
                    players,
                    {"rules": label, "parameter": name},
                    rules=rules,
                )
            )
    runner.run(jobs)


def _seat_gap(job: Played) -> Estimate:
    """The best seat's share less the worst's, from intervals that hold for all seats together."""
    seats = job.seat_shares(z=bonferroni_z(job.players))
    values, lows, highs = ([getattr(seat, end) for seat in seats] for end in ("value", "low", "high"))
    return Estimate(max(values) - min(values), max(max(lows) - min(highs), 0), max(highs) - min(lows), "points")


def _figures(job: Played) -> dict[str, Estimate]:
    rates, lengths, unit = job.rates(), job.lengths(), job.game.counters[0]
    tails = {
        f"{unit}_{name}": quantile(lengths, level, job.games)
        for name, level in (("median", 0.5), ("90th_percentile", 0.9), ("99th_percentile", 0.99))
    }
    return {f"{unit}_per_game": job.length()} | tails | rates | {"best_seat_over_worst": _seat_gap(job)}


def _tail(job: Played) -> Curve:
    lengths, left, points = job.lengths(), job.games, []
    for length in sorted(lengths):
        if left >= min(20, job.games):
            points.append((length, proportion(left, job.games)))
        left -= lengths[length]
    return Curve(job.plan.labels["rules"], [length for length, _ in points], [share for _, share in points])


def _rows(alone: list[Played], skill: Played | None) -> list[Row]:
    """One table size's figures under each rule set, and their change from the first."""
    rows, figures = [], [_figures(job) for job in alone]
    for place, job in enumerate(alone):
        changes = {name: independent_difference(value, figures[0][name]) for name, value in figures[place].items()}
        if skill:
            figures[place]["better_policy_wins"], changes["better_policy_wins"] = (
                skill.share(place),
                skill.candidates.difference(place, 0),
            )
        where = {"players": job.players, "rules": job.plan.labels["rules"]}
        rows += [
            where | {"figure": name, "value": value, "change": changes[name] if place else None}
            for name, value in figures[place].items()
        ]
    return rows


def _headline(rows: list[Row], unit: str, better: str) -> str:
    first, last = rows[0], rows[-1]
    changes = {row["figure"]: row["change"] for row in rows if row["rules"] == last["rules"] and row["change"]}
    if not changes:
        return f"So far only {first['rules']} has been played."
    parts = []
    for figure, subject, measure in (
        (f"{unit}_per_game", "a game's length", unit),
        ("better_policy_wins", f"the win share of {better}", "points"),
    ):
        if change := changes.get(figure):
            clear = change.low > 0 or change.high < 0
            amount = f"{'+' * (change.unit == 'number' and change.value > 0)}{change} {measure}"
            parts.append(f"{subject} changes by {amount}" if clear else f"{subject} shows no clear change ({amount})")
    return f"From {first['rules']} to {last['rules']}, with {first['players']} players, {listed(parts)}."


def findings(statistics: Statistics) -> Findings:
    alone, skills, sweeps = statistics.stage("field"), statistics.stage("skill"), statistics.stage("best")
    unit, field = statistics.game.counters[0], alone[0].plan.cells[0].policies[0]
    better = skills[0].plan.cells[0].policies[0] if skills else "the better policy"
    groups = {
        players: [job for job in alone if job.players == players]
        for players in dict.fromkeys(job.players for job in alone)
    }
    by_size = {
        players: _rows(group, next((job for job in skills if job.players == players), None))
        for players, group in groups.items()
    }
    sections = []
    for players, rows in by_size.items():
        grid: dict[str, Row] = {}
        for row in rows:
            line = grid.setdefault(row["figure"], {"figure": row["figure"].replace("_", " ")})
            line |= {row["rules"]: row["value"]} | (
                {"change": row["change"]} if len(groups[players]) == 2 and row["change"] else {}
            )
        text = f"Everyone plays {field}, except in the last row, where one seat plays {better}."
        sections.append(
            Section(
                f"figures_{players}",
                f"Side by side, with {players} players",
                text,
                rows=list(grid.values()),
                brief=True,
            )
        )

    tails = [Panel(f"{players} players", [_tail(job) for job in group]) for players, group in groups.items()]
    seats = [
        Panel(
            f"{players} players",
            [Curve(job.plan.labels["rules"], range(1, players + 1), job.seat_shares()) for job in group],
            1 / players,
        )
        for players, group in groups.items()
    ]
    sections += [
        Section(
            "length",
            "How long a game lasts",
            "Each step down the scale is a tenth as many games, which shows the rare long ones.",
            Lines(unit, "games at least this long", tails, log_y=True),
        ),
        Section(
            "seats",
            "Seat fairness",
            "A fair game lies along the par line.",
            Lines("seat", "win share", seats),
        ),
    ]
    results = [
        {
            "players": job.players,
            "policy": cell.policies[0],
            "field": field,
            "games": job.games,
            "win_share": job.share(place),
            "rules": label,
        }
        for job in skills
        for place, (cell, label) in enumerate(zip(job.plan.cells, job.plan.labels["rules"], strict=True))
    ]
    best = [
        {"players": job.players, "rules": job.plan.labels["rules"], "could_be_best": contenders(job)} for job in sweeps
    ]
    if skills:
        edges = [
            (f"{row['rules']}, {row['players']} players", row["win_share"].over(1 / row["players"])) for row in results
        ]
        sections.append(
            Section(
                "skill",
                "What skill is worth",
                f"What {better} wins beyond an equal share, against {field}.",
                Ranking("win share over par (points)", edges, 0),
            )
        )
    if sweeps:
        name = sweeps[0].plan.labels["parameter"]
        panels = [
            Panel(
                f"{players} players",
                [share_curve(job, job.plan.labels["rules"]) for job in sweeps if job.players == players],
                1 / players,
            )
            for players in dict.fromkeys(job.players for job in sweeps)
        ]
        sections.append(
            Section(
                "best",
                f"The best {name}",
                f"For one seat against {field}.",
                Lines(name, "win share", panels, marked_label="could be best"),
                best,
                brief=True,
            )
        )
    figures = [row for rows in by_size.values() for row in rows]
    return Findings(
        "What the house rules do",
        " ".join(_headline(rows, unit, better) for rows in list(by_size.values())[:: max(len(by_size) - 1, 1)]),
        sections,
        {"results": results, "figures": figures, "best": best},
        {"rows": [tidy(row) for row in results], "figures": [tidy(row) for row in figures], "best": best},
    )
