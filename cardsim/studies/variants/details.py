"""The sections that follow the ranking: length, seats, skill, the best simple play, and all figures side by side."""

from cardsim.core.findings import LineChart, Panel, Ranking, Row, Section
from cardsim.core.game import Game
from cardsim.runs.job_result import JobResult
from cardsim.studies.shared.candidates import win_share_curve
from cardsim.studies.shared.headings import GAMES_WON, GAMES_WON_ABOVE_FAIR_SHARE
from cardsim.studies.shared.players import describe_opponents
from cardsim.studies.shared.sections import seats_chart
from cardsim.studies.variants import figure_names as names
from cardsim.studies.variants.figures import RuleSet
from cardsim.studies.variants.overview import scorecard
from cardsim.studies.variants.playing import BestLabels
from cardsim.studies.variants.ranking import RuleRanking
from cardsim.text.wording import fair_share, join_sentences

# With more rule sets than this, a table has a row for each of them and not a column.
MOST_SIDE_BY_SIDE = 4


def length_section(ranking: RuleRanking, game: Game) -> Section:
    unit = game.length_counter
    times = [name for name in (names.MEDIAN_MINUTES, names.LONG_MINUTES, names.WAITING) if ranking.has(name)]
    text = "Half the games are over by the first figure, and nine in ten by the second."
    if names.WAITING in times:
        text += " The third is how long the first player out sits and watches, on average."
    return Section(
        name="length",
        title="How long a game lasts",
        text=text,
        chart=scorecard(ranking, game, times or [f"{unit}_median", f"{unit}_90th_percentile"]),
    )


def seats_section(ranking: RuleRanking) -> Section:
    players = ranking.sizes[-1]
    return Section(
        name="seats",
        title=f"Are the seats fair, with {players} players?",
        text="Each bar shows what a seat wins above a fair share. Seat 1 moves first. In a fair game all bars are 0.",
        chart=seats_chart([(row.rule_set.label, row.rule_set.seat_shares[players]) for row in ranking.shown]),
    )


def skill_section(ranking: RuleRanking, better: str, opponents: str, caveat: str) -> Section:
    edges = [(row.rule_set.label, row.rule_set.mean(names.SKILL, ranking.sizes)) for row in ranking.rows]
    text = join_sentences(
        f"Skill is what {better} wins above a fair share, against {opponents}.",
        "It is an average over the table sizes." if len(ranking.sizes) > 1 else "",
        caveat,
    )
    return Section(
        name="skill",
        title="What skill is worth under each rule set",
        text=text,
        chart=Ranking(GAMES_WON_ABOVE_FAIR_SHARE, sorted(edges, key=lambda edge: -edge[1].value), par=0),
    )


def best_section(best_jobs: list[JobResult], rows: list[Row], labels_shown: list[str], in_terminal: bool) -> Section:
    parameter = best_jobs[0].labels(BestLabels)["parameter"]
    players = best_jobs[-1].players
    opponents = describe_opponents(best_jobs[0])
    jobs = {job.labels(BestLabels)["rules"]: job for job in best_jobs if job.players == players}
    panels = [Panel(label, [win_share_curve(jobs[label])], par=1 / players) for label in labels_shown if label in jobs]
    return Section(
        name="best",
        title=f"The best value of {parameter} under each rule set",
        text=f"One player tries each value against {opponents}. The chart is for {players} players.",
        chart=LineChart(parameter, GAMES_WON, panels, same_y=True, marked_label="could be best") if panels else None,
        rows=rows,
        in_terminal=in_terminal,
        is_folded=True,
    )


def figures_section(
    rule_sets: list[RuleSet], players: int, game: Game, better: str, field_alone: str, in_terminal: bool
) -> Section:
    measured = [rule_set for rule_set in rule_sets if players in rule_set.figures]
    figures = [name for name in measured[0].figures[players] if name != names.SKILL]
    headings = {name: names.words_of(name, game).heading for name in figures}
    if names.SKILL_WINS in headings:
        headings[names.SKILL_WINS] = f"{better} wins ({fair_share(players)} is fair)"
    text = f"The wins are those of {better} in one seat. For the other figures, {field_alone}."
    if len(measured) > MOST_SIDE_BY_SIDE:
        rows: list[Row] = [
            {"rules": each.label, **{heading: each.figures[players].get(name) for name, heading in headings.items()}}
            for each in measured
        ]
    else:
        rows = [_figure_row(measured, players, name, heading) for name, heading in headings.items()]
    return Section(
        name=f"figures_{players}",
        title=f"Side by side, with {players} players",
        text=f"{text} A change in a percentage is in percentage points." if len(measured) == 2 else text,
        rows=rows,
        in_terminal=in_terminal,
        is_folded=True,
    )


def _figure_row(rule_sets: list[RuleSet], players: int, figure: str, heading: str) -> Row:
    row: dict[str, object] = {"figure": heading}
    row |= {each.label: each.figures[players].get(figure) for each in rule_sets}
    if len(rule_sets) == 2:
        row["change"] = rule_sets[1].changes.get(players, {}).get(figure)
    return row
