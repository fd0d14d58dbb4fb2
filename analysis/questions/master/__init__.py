"""What does the master do that a person can copy?"""

from analysis.questions.master.exploits import Gains, add_exploits, add_mixed_moves, describe_weakness
from analysis.questions.master.knocks import add_knocks
from analysis.questions.master.rules import Copying, add_copying
from analysis.questions.master.strength import AMONG_THRESHOLDS, add_house_rules, add_strength
from analysis.shared.figures import Figure, checked
from analysis.shared.games import KNOCK_25, TRETTIEN, USUAL_PLAYERS
from analysis.shared.habits import add_habits, measure_beside_plain
from analysis.shared.opponents import MAIN_OPPONENTS, add_who_they_are
from analysis.shared.page import Opening, Page
from cardsim.text.wording import fair_share


def main() -> None:
    page = Page("master", "What does the master do that a person can copy? How strong is it?")
    copying = add_copying(page)
    add_knocks(page)
    add_other_habits(page)
    win_shares = add_strength(page)
    add_house_rules(page)
    gains = add_exploits(page)
    add_mixed_moves(page, win_shares, gains)
    add_who_they_are(page, MAIN_OPPONENTS)
    page.write(opening(copying, win_shares["master", AMONG_THRESHOLDS, USUAL_PLAYERS], gains))


def add_other_habits(page: Page) -> None:
    habits = measure_beside_plain("master")
    for (policy, players), shares in habits.items():
        for habit, share in shares.items():
            page.record(habit.name, share, game=TRETTIEN, players=players, policy=policy, field=KNOCK_25)
    add_habits(page, "Its other habits", "master", habits)
    page.add_text("For rules on swapping, see [the rules of thumb](../expert/README.md#what-a-person-can-keep-of-it).")


def opening(copying: Copying, master_wins: Figure, gains: Gains) -> Opening:
    answer = checked(
        "In Trettien, knock on any three cards of one suit. "
        "But wait if you hold an ace and a ten of that suit, or if the middle has the next player's suit.",
        all(gain.is_clear_gain for gain in [copying.gain, *copying.worth.values()]),
    )
    ways = {
        f"Always knock at {copying.best_threshold}, the best single hand": copying.threshold_share,
        "Knock by four rules drawn from the master": copying.win_share,
        "Play every move as the master does": master_wins,
    }
    return Opening(
        answer=answer,
        table=[{"how you play": words, "games won": share} for words, share in ways.items()],
        note=f"This is against three players who knock at 25, where a fair share is {fair_share(USUAL_PLAYERS)}. "
        f"{describe_weakness(gains)}",
    )
