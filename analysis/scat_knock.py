"""When should I knock in Scat, and does it pay on the first turn?"""

from typing import NamedTuple

import cardsim
from analysis.figures import Figure, Row, find_row, read_points, read_rows, read_share, rows_of
from analysis.games import SCAT, USUAL_POLICIES
from analysis.page import Page

USUAL = USUAL_POLICIES[SCAT]
EARLY = "threshold:knock=21"
FIELDS = {"knock at 21": EARLY, "knock at 25": USUAL, "knock at 28": "threshold:knock=28"}
SIZES = (2, 4, 6, 9)
USUAL_PLAYERS = 4
GAINS = (2, 4, 6)
USUAL_GAIN = 4

# The opener's hands, by their worth. The top discard helps none of them.
FIRST_HANDS = {
    "15 in two suited cards": "8H 7H 3C",
    "17 in two suited cards": "9H 8H 3C",
    "18 in two suited cards": "10H 8H 3C",
    "19 in two suited cards": "10H 9H 3C",
    "20 in two suited cards": "KH QH 3C",
    "21 in two suited cards": "AH KH 3C",
    "21 in three suited cards": "10H 7H 4H",
    "24 in three suited cards": "10H 8H 6H",
    "28 in three suited cards": "AH KH 7H",
}
USELESS_DISCARD = "2S"
FIRST_TURN_KNOCKS = (15, 17, 18, 19, 20, 21, 22, 25)
NEVER = 32

# By the field and the number of players.
BestRows = dict[tuple[str, int], Row]


class FirstKnock(NamedTuple):
    """The hand to knock at on one's own first turn that gained most at one table."""

    knock: int
    gain: Figure  # on fresh deals


def main() -> None:
    page = Page("scat_knock", "When should I knock in Scat? Does it pay on the first turn?")
    best = add_best_thresholds(page)
    first_knocks = add_first_turn(page)
    opening_hands = add_opening_hands(page)
    add_better_play(page)
    page.write(answer(best, first_knocks, opening_hands))


def add_best_thresholds(page: Page) -> BestRows:
    """Adds the best hand to knock at, and returns its rows for the usual gain."""
    lines = []
    best = {}
    for words, field in FIELDS.items():
        out = page.raw_folder / words.replace(" ", "_")
        vary = {"knock": "18..31", "gain": GAINS}
        sweep = cardsim.sweep(SCAT, vary=vary, field=field, players=SIZES, games="100k", out=out, overwrite=True)
        page.record_win_shares("win share in the sweep", sweep)
        for players in SIZES:
            rows = {gain: find_row(read_rows(sweep, "best"), players=players, gain=gain) for gain in GAINS}
            cells = {f"gain {gain}": best_cell(page, row, field, gain) for gain, row in rows.items()}
            lines.append({"the others": words, "players": players, "par": f"{1 / players:.1%}", **cells})
            best[field, players] = rows[USUAL_GAIN]

    page.add_heading("One hand to knock at")
    page.add_text(
        "One seat tried knocking at 18 to 31, where 31 means never. "
        "It took the top discard if that gained 2, 4 or 6 points. The others took it for 4. "
        "Each cell has the hands that could be best to knock at, and what the pick wins on fresh deals."
    )
    page.add_table(lines)
    page.add_chart("knock_at_25", "win_share")
    return best


def best_cell(page: Page, row: Row, field: str, gain: int) -> str:
    share = read_share(row, "fresh_win_share")
    policy = f"threshold:knock={row['pick']},gain={gain}"
    page.record("the pick's win share on fresh deals", share, players=row["players"], policy=policy, field=field)
    return f"**{row['could_be_best']}**: {share}"


def knocking_first_at(knock: int) -> str:
    """Returns the policy that knocks at this on its own first turn of a round, and at 25 later."""
    return "chart:" + ",".join(f"p{players}c1={knock}" for players in range(2, max(SIZES) + 1))


def add_first_turn(page: Page) -> dict[int, FirstKnock]:
    """Adds what a first-turn knock gains, and returns the best one at each table."""
    gains = {players: first_turn_gains(page, players, FIRST_TURN_KNOCKS, seed=1) for players in SIZES}
    page.add_heading("Knocking on your own first turn")
    page.add_text(
        "Everyone knocks at 25, but one seat has another limit on its own first turn of each round. "
        "It still takes a discard that gains 4 points instead. "
        "The table has the points of win share that it gains over never knocking on that turn."
    )
    page.add_table(
        [
            {"first-turn knock at": knock, **{f"{players} players": gains[players][knock] for players in SIZES}}
            for knock in FIRST_TURN_KNOCKS
        ]
    )
    picks = {players: max(by_knock, key=lambda knock: by_knock[knock].value) for players, by_knock in gains.items()}
    return {
        players: FirstKnock(knock, first_turn_gains(page, players, (knock,), seed=2)[knock])
        for players, knock in picks.items()
    }


def first_turn_gains(page: Page, players: int, knocks: tuple[int, ...], seed: int) -> dict[int, Figure]:
    policies = [knocking_first_at(knock) for knock in (*knocks, NEVER)]
    out = page.raw_folder / f"first_turn_{players}_seed_{seed}"
    result = cardsim.compare(SCAT, policies, players=players, games="1M", seed=seed, out=out, overwrite=True)
    gains = {}
    for knock in knocks:
        row = find_row(read_rows(result), a=knocking_first_at(knock), b=knocking_first_at(NEVER))
        gains[knock] = read_points(row, "difference")
        name = f"gain of knocking at {knock} on the own first turn, seed {seed}"
        page.record(name, gains[knock], players=players, field=USUAL)
    return gains


def add_opening_hands(page: Page) -> list[str]:
    """Adds what the opener gains by knocking at once. Returns the hands with which it pays at the usual table."""
    gains = {words: {size: knock_over_draw(page, hand, size) for size in SIZES} for words, hand in FIRST_HANDS.items()}
    page.add_heading("The very first turn of a game")
    page.add_text(
        f"You open the game, and the top discard is {USELESS_DISCARD}. The table has the points of win share that "
        "a knock gains over a draw. Everyone plays on as players who knock at 25. "
        "`cardsim advise scat` gives these figures for any hand."
    )
    lines = []
    for words, hand in FIRST_HANDS.items():
        cells = {f"{size} players": gain for size, gain in gains[words].items()}
        lines.append({"your hand": f"{words}: {hand}", **cells})
    page.add_table(lines)
    return [words for words in FIRST_HANDS if gains[words][USUAL_PLAYERS].low > 0]


def knock_over_draw(page: Page, hand: str, players: int) -> Figure:
    advice = cardsim.advise(SCAT, hand=hand, top=USELESS_DISCARD, players=players, samples="100k")
    rows = rows_of(advice)
    knock, draw = (read_share(find_row(rows, move=move), "value") for move in ("knock", "draw"))
    page.record(f"knock over draw with {hand}", knock.less(draw), players=players, field=USUAL)
    return knock.less(draw)


def add_better_play(page: Page) -> None:
    page.add_heading("Playing better than a threshold")
    page.add_text(
        "`cardsim chart scat --page` picks the habits that earn most at a table, and when to take the discard. "
        "The others knock at 25."
    )
    page.add_table([better_play_line(page, players) for players in (2, USUAL_PLAYERS)])


def better_play_line(page: Page, players: int) -> dict[str, object]:
    result = cardsim.chart(SCAT, players=players, page=True, out=page.raw_folder / f"page_{players}", overwrite=True)
    summary = result.as_json()
    page_wins = read_share(summary, "win_share")
    page.record(
        "the page's win share on fresh deals", page_wins, players=players, policy=summary["policy"], field=USUAL
    )
    habits = [f"{habit['title']} ({read_points(habit, 'worth')})" for habit in read_rows(result, "habits")]

    out = page.raw_folder / f"expert_{players}"
    expert = cardsim.simulate(SCAT, "expert", field=USUAL, players=players, games="200k", out=out, overwrite=True)
    expert_wins = read_share(read_rows(expert)[0], "win_share")
    page.record("the expert's win share", expert_wins, players=players, policy="expert", field=USUAL)
    return {
        "players": players,
        "the page wins": page_wins,
        "it takes a discard that gains": summary["settings"]["gain"],
        "its habits, and their worth in points": "; ".join(habits),
        "the expert wins": expert_wins,
    }


def as_advice(best: Row) -> str:
    return "never knock" if best["could_be_best"] == "31" else f"knock at {best['could_be_best']}"


def answer(best: BestRows, first_knocks: dict[int, FirstKnock], opening_hands: list[str]) -> str:
    usual = best[USUAL, USUAL_PLAYERS]
    first = first_knocks[USUAL_PLAYERS]
    verb = first.gain.direction(up="gains", down="loses", unclear="makes no clear difference of")
    paying_hands = f"only with {' or '.join(opening_hands)}" if opening_hands else "with none"
    return (
        f"Against three players who knock at 25, {as_advice(usual)}. "
        f"That wins {read_share(usual, 'fresh_win_share')} of games, where a fair share is 25%. "
        f"Against three who knock at 21, {as_advice(best[EARLY, USUAL_PLAYERS])}. "
        f"Among those who knock at 25, knocking on your own first turn with {first.knock} or more {verb} "
        f"{first.gain.without_sign()} points over never knocking that early. "
        f"Of the {len(FIRST_HANDS)} hands tried as the game's very first move, a knock paid there {paying_hands}."
    )
