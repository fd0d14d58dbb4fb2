"""What does the expert do that a threshold does not?"""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pandas as pd

import cardsim
from analysis.writing import TITLES, USUAL, Page, Row, figure, rows

SIZES = {"trettien": (2, 4, 9), "hopp-i-havet": (2, 4)}
OTHER_FIELDS = {
    "trettien": ("threshold:knock=21", "threshold:knock=29", "thumb"),
    "hopp-i-havet": ("random", "greedy:recall=1"),
}
CHALLENGES = {"trettien": "10M", "hopp-i-havet": "4M"}
RULES = (
    "feed",
    "reserve",
    "bait",
    "made",
    "outs",
    "ace",
    "twins",
    "late",
    "last_life",
    "polish",
    "calm",
    "squeeze",
)
HABITS = {
    "its turns that are passes": ("passes", "turns"),
    "rounds in which it knocks": ("knocks", "rounds"),
    "its knocks on less than 24": ("low knocks", "knocks"),
    "its knocks that cost it a life": ("lost knocks", "knocks"),
    "rounds in which it gets 31": ("own 31", "rounds"),
    "rounds in which the next player gets 31": ("next 31", "rounds"),
}


def deeds(record: dict[str, Any], policy: str) -> Counter[str]:
    """What the seat with the policy did in one game."""
    seat, opener, counts = record["seats"].index(policy), 0, Counter[str]()
    for played, result in zip(record["rounds"], cardsim.replay(record)["rounds"], strict=True):
        values = result["values"]
        order = [each % len(values) for each in range(opener, opener + len(values)) if values[each % len(values)]]
        if seat in order:
            moves, following = (
                played["moves"][order.index(seat) :: len(order)],
                order[(order.index(seat) + 1) % len(order)],
            )
            knocked = "knock" in moves
            counts.update({"rounds": 1, "turns": len(moves), "passes": moves.count("pass"), "knocks": knocked})
            counts.update(
                {"low knocks": knocked and values[seat] < 24, "lost knocks": knocked and seat + 1 in result["losers"]}
            )
            counts.update({"own 31": values[seat] == 31, "next 31": values[following] == 31})
        opener = order[0] + 1
    return counts


def habits(policy: str, players: int) -> list[Row]:
    """PairedShares with intervals by the delta method, over blocks of games on the same deals."""
    records = cardsim.trace("trettien", policy, field=USUAL["trettien"], players=players, games=1600)
    games = pd.DataFrame([deeds(record, policy) for record in records]).astype(int)
    blocks, found = games.groupby(games.index // players).sum(), []
    for habit, (top, bottom) in HABITS.items():
        share = blocks[top].sum() / blocks[bottom].sum()
        reach = 1.96 * (blocks[top] - share * blocks[bottom]).sem() / blocks[bottom].mean()
        found.append(
            {
                "habit": habit,
                "policy": policy,
                "players": players,
                "share": share,
                "low": share - reach,
                "high": share + reach,
            }
        )
    return list(found)


def strength(page: Page) -> dict[tuple[str, int], Row]:
    lines = []
    usual: dict[tuple[str, int], Row] = {}
    for game, sizes in SIZES.items():
        for number, field in enumerate((USUAL[game], *OTHER_FIELDS[game])):
            line = {"game": TITLES[game], "field": f"`{field}`"} | {
                f"{players} players": "" for players in SIZES["trettien"]
            }
            for players in sizes:
                out = page.folder / f"{game}_{players}_field_{number}"
                (row, _) = rows(
                    cardsim.simulate(
                        game, "expert", field=field, players=players, games="40k" if number else "200k", seed=2, out=out
                    )
                )
                line[f"{players} players"] = figure(row, "win_share")
                usual.setdefault((game, players), row)
            lines.append(line)
    page.text("## How strong it is\n\nThe win share of one `expert`. Par is 50%, 25% and 11.1%.")
    page.table(lines)
    return usual


def challengers(page: Page) -> None:
    def train(game: str) -> Path:
        weights = page.folder / f"challenger_{game}.npz"
        cardsim.train(game, weights, episodes=CHALLENGES[game], against=["expert"], start="shipped", seed=2)
        return weights

    with ThreadPoolExecutor() as pool:
        trained = dict(zip(SIZES, pool.map(train, SIZES), strict=True))
    lines = []
    for game, weights in trained.items():
        for players in (2, 4):
            out = page.folder / f"challenger_{game}_{players}"
            run = cardsim.simulate(
                game, f"expert:weights={weights.as_posix()}", field="expert", players=players, games="80k", out=out
            )
            lines.append(
                {
                    "game": TITLES[game],
                    "players": players,
                    "the challenger over par (points)": figure(rows(run)[0], "win_share", "points", 1 / players),
                }
            )
    page.text(
        "## How far it can be exploited\n\nA challenger starts from the expert's weights and trains against the expert "
        f"alone, for {CHALLENGES['trettien']} rounds of Trettien or "
        f"{CHALLENGES['hopp-i-havet']} games of Hopp i havet. "
        "Its gain is a floor: a learner of another kind might find more."
    )
    page.table(lines)


def rules_of_thumb(page: Page, expert: dict[tuple[str, int], Row]) -> dict[int, Row]:
    earned: dict[str, dict[str, str]] = {}
    whole = {}
    for players in SIZES["trettien"]:
        policies = ["thumb", *(f"thumb:{rule}=0" for rule in RULES)]
        result = cardsim.compare(
            "trettien", policies, players=players, games="200k", out=page.folder / f"thumb_{players}"
        )
        whole[players], par = rows(result, "entrants")[0], 1 / players
        part = (whole[players]["win_share"] - par) / (expert["trettien", players]["win_share"] - par)
        column = {
            "all rules: win share": figure(whole[players], "win_share"),
            "as a part of the expert's edge": f"about {part:.0%}",
        }
        column |= {
            f"`{rule}`": figure(pair, "difference", "points") for rule, pair in zip(RULES, rows(result), strict=False)
        }
        for name, cell in column.items():
            earned.setdefault(name, {"": name})[f"{players} players"] = cell
    page.text(
        "## What a person can keep of it\n\nThe policy [`thumb`](../../docs/trettien.md#rules-of-thumb) turns the "
        "expert's habits into rules. Each rule's row is the points lost when it alone is turned off, against "
        "`threshold:knock=25`. The rules overlap, so the rows do not add up."
    )
    page.table(earned.values())
    return whole


def main() -> None:
    page = Page("expert", "What does the expert do that a threshold does not?")
    seen = pd.DataFrame(
        [row for players in (2, 4) for policy in ("expert", "threshold") for row in habits(policy, players)]
    )
    seen.to_csv(page.folder / "habits.csv", index=False, float_format="%.5f")
    cells = {(row["habit"], row["policy"], row["players"]): figure(row, "share") for row in seen.to_dict("records")}
    page.text(
        "## Its habits\n\nOne seat of Trettien against `threshold:knock=25`, "
        "in 1,600 traced games a column ([habits.csv](habits.csv))."
    )
    page.table(
        {"": habit}
        | {
            f"`{policy}`, {players} players": cells[habit, policy, players]
            for players in (2, 4)
            for policy in ("expert", "threshold")
        }
        for habit in HABITS
    )
    shares = strength(page)
    thumb = rules_of_thumb(page, shares)
    challengers(page)
    own, fed = ([cells[habit, policy, 4] for policy in ("expert", "threshold")] for habit in list(HABITS)[-2:])
    page.finish(
        f"Among three players who knock at 25, it gets 31 in {own[0]} "
        f"of rounds against a threshold's {own[1]}, and lets "
        f"the next player get it in {fed[0]} against {fed[1]}; it wins {figure(shares['trettien', 4], 'win_share')} of "
        f"games, and rules of thumb drawn from it win {figure(thumb[4], 'win_share')}."
    )
