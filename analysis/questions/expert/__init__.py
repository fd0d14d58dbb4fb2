"""What does the expert do that a plain player does not?"""

import cardsim
from analysis.questions.expert.challengers import add_challengers
from analysis.questions.expert.rules import Thumb, add_rules_of_thumb, measure_rules_of_thumb
from analysis.shared.figures import Figure, checked, count_clear_gains, first_win_share
from analysis.shared.games import HOPP_I_HAVET, KNOCK_25, TITLES, TRETTIEN, USUAL_PLAYERS, USUAL_POLICIES
from analysis.shared.habits import GETS_31, HABITS, NEXT_PLAYER_GETS_31, PLAIN, Habits, add_habits, measure_beside_plain
from analysis.shared.opponents import PLAYERS_OF
from analysis.shared.page import Opening, Page
from cardsim.text.wording import fair_share

TABLE_SIZES = {TRETTIEN: (2, 4, 9), HOPP_I_HAVET: (2, 4)}
FIELDS = {
    TRETTIEN: (KNOCK_25, "threshold:knock=21", "threshold:knock=29", "thumb"),
    HOPP_I_HAVET: (USUAL_POLICIES[HOPP_I_HAVET], "random", "greedy:recall=1"),
}
SEED = 2

# By the game and the field, and then by the number of players.
WinShares = dict[tuple[str, str], dict[int, Figure]]


def main() -> None:
    page = Page("expert", "What does the expert do that a plain player does not?")
    habits = measure_beside_plain("expert")
    record_habits(page, habits)
    win_shares = {
        (game, field): {players: measure_strength(page, game, field, players) for players in TABLE_SIZES[game]}
        for game, fields in FIELDS.items()
        for field in fields
    }
    usual_wins = win_shares[TRETTIEN, KNOCK_25]
    thumbs = {players: measure_rules_of_thumb(page, players, wins) for players, wins in usual_wins.items()}

    add_habits(page, "Its habits", "expert", habits)
    add_strength(page, win_shares)
    add_rules_of_thumb(page, thumbs)
    add_challengers(page)
    page.write(opening(habits, usual_wins[USUAL_PLAYERS], thumbs[USUAL_PLAYERS]))


def record_habits(page: Page, habits: Habits) -> None:
    for habit in HABITS:
        for (policy, players), shares in habits.items():
            page.record(habit.name, shares[habit], game=TRETTIEN, players=players, policy=policy, field=KNOCK_25)


def measure_strength(page: Page, game: str, field: str, players: int) -> Figure:
    """Returns the win share of one expert against a field."""
    games = "200k" if field == USUAL_POLICIES[game] else "40k"
    folder = f"{game}_{players}_field_{FIELDS[game].index(field)}"
    result = cardsim.simulate(
        game, "expert", field=field, players=players, games=games, seed=SEED, **page.kept_in(folder)
    )
    win_share = first_win_share(result)
    page.record("win share", win_share, game=game, players=players, policy="expert", field=field)
    return win_share


def opening(habits: Habits, win_share: Figure, thumb: Thumb) -> Opening:
    expert = habits["expert", USUAL_PLAYERS]
    plain = habits[PLAIN, USUAL_PLAYERS]
    answer = checked(
        "The expert watches what it leaves in the middle. "
        f"That helps it win {win_share.in_prose()} of four-player games, "
        f"where a fair share is {fair_share(USUAL_PLAYERS)}.",
        plain[NEXT_PLAYER_GETS_31].is_clearly_above(expert[NEXT_PLAYER_GETS_31])
        and thumb.worth["feed"].is_clear_gain
        and win_share.over_fair_share(USUAL_PLAYERS).is_clear_gain,
    )
    rows = [
        ("games that it wins", win_share, fair_share(USUAL_PLAYERS)),
        (GETS_31.name, expert[GETS_31], plain[GETS_31]),
        (NEXT_PLAYER_GETS_31.name, expert[NEXT_PLAYER_GETS_31], plain[NEXT_PLAYER_GETS_31]),
    ]
    return Opening(
        answer=answer,
        table=[{"the share of": name, "the expert": own, "a plain player": other} for name, own, other in rows],
        note="This is Trettien against three plain players, who knock at 25. "
        f"Rules of thumb drawn from the expert win {thumb.win_share.in_prose()} of games there.",
    )


def add_strength(page: Page, win_shares: WinShares) -> None:
    edges = [share.over_fair_share(players) for by_size in win_shares.values() for players, share in by_size.items()]
    page.add_section(
        "How strong it is",
        f"The expert wins clearly more than a fair share at {count_clear_gains(edges)} tables tried.",
    )
    page.add_text(
        "The table has the games that one expert wins. "
        f"A fair share is {fair_share(2)} with two players, {fair_share(4)} with four, and {fair_share(9)} with nine. "
        "Good players follow the rules of thumb in the next section."
    )
    for (game, field), by_size in win_shares.items():
        cells = {f"{players} players": share for players, share in by_size.items()}
        page.add_line({"game": TITLES[game], "against": PLAYERS_OF[field], **cells})
