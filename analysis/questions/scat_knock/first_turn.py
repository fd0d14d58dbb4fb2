"""Measures whether it pays to knock at once in Scat. These are sections of the page on Scat."""

from typing import NamedTuple

import cardsim
from analysis.shared.figures import Figure, checked, find_row, read_gain, read_share, rows_of
from analysis.shared.games import KNOCK_25, SCAT, USUAL_PLAYERS
from analysis.shared.page import Page
from cardsim.text.wording import listed

TABLE_SIZES = (2, 4, 6, 9)
FIRST_TURN_KNOCKS = (15, 17, 18, 19, 20, 21, 22, 25)
NEVER = 32


class Hand(NamedTuple):
    cards: str
    value: int
    suited_cards: int  # how many cards its value comes from


# The opener's hands. The top discard helps none of them.
FIRST_HANDS = (
    Hand("8H 7H 3C", value=15, suited_cards=2),
    Hand("9H 8H 3C", value=17, suited_cards=2),
    Hand("10H 8H 3C", value=18, suited_cards=2),
    Hand("10H 9H 3C", value=19, suited_cards=2),
    Hand("KH QH 3C", value=20, suited_cards=2),
    Hand("AH KH 3C", value=21, suited_cards=2),
    Hand("10H 7H 4H", value=21, suited_cards=3),
    Hand("10H 8H 6H", value=24, suited_cards=3),
    Hand("AH KH 7H", value=28, suited_cards=3),
)
USELESS_DISCARD = "2S"


class FirstKnock(NamedTuple):
    """The hand to knock at on one's own first turn that gained most at one table."""

    knock: int
    gain: Figure  # on fresh deals


# Your own first turn of each round


def add_first_turn(page: Page) -> FirstKnock:
    """Adds what a first-turn knock gains, and returns the best one at the usual table."""
    gains = {players: first_turn_gains(page, players, FIRST_TURN_KNOCKS, seed=1) for players in TABLE_SIZES}
    picks = {players: pick_first_knock(page, players, by_knock) for players, by_knock in gains.items()}

    page.add_section("Knocking on your own first turn", describe_first_knock(picks[USUAL_PLAYERS]))
    page.add_text(
        "Everyone knocks at 25. You alone use another hand on your first turn of each round. "
        "You still take a discard that gains 4 points instead of knocking. "
        "The table has your extra wins per 100 games, over never knocking on that turn."
    )
    for knock in FIRST_TURN_KNOCKS:
        cells = {f"{players} players": by_knock[knock] for players, by_knock in gains.items()}
        page.add_line({"on your first turn, knock at": knock, **cells})
    page.add_text("Picking the best of many flatters it. So each column's best hand was tried again on fresh deals:")
    for players, pick in picks.items():
        page.add_line({"players": players, "best hand": pick.knock, "extra wins per 100 games": pick.gain})
    return picks[USUAL_PLAYERS]


def describe_first_knock(usual: FirstKnock) -> str:
    return checked(
        f"Against three players who knock at 25, knock on your first turn of a round with {usual.knock} or more. "
        f"That gains {usual.gain.in_prose()} wins per 100 games over never knocking so early.",
        usual.gain.is_clear_gain,
    )


def pick_first_knock(page: Page, players: int, gains: dict[int, Figure]) -> FirstKnock:
    knock = max(gains, key=lambda knock: gains[knock].value)
    fresh_gains = first_turn_gains(page, players, (knock,), seed=2)
    return FirstKnock(knock, fresh_gains[knock])


def first_turn_gains(page: Page, players: int, knocks: tuple[int, ...], seed: int) -> dict[int, Figure]:
    policies = [knocking_first_at(knock) for knock in (*knocks, NEVER)]
    folder = f"first_turn_{players}_seed_{seed}"
    result = cardsim.compare(SCAT, policies, players=players, games="1M", seed=seed, **page.kept_in(folder))
    gains = {}
    for knock in knocks:
        gains[knock] = read_gain(result, knocking_first_at(knock), over=knocking_first_at(NEVER))
        name = f"gain of knocking at {knock} on the own first turn, seed {seed}"
        page.record(name, gains[knock], players=players, field=KNOCK_25)
    return gains


def knocking_first_at(knock: int) -> str:
    """Returns the policy that knocks at this on its own first turn of a round, and at 25 later."""
    return "chart:" + ",".join(f"p{players}c1={knock}" for players in range(2, max(TABLE_SIZES) + 1))


# The game's very first move


def add_opening_hands(page: Page) -> None:
    """Adds what the opener gains by knocking at once."""
    gains = {
        hand: {players: knock_over_draw(page, hand.cards, players) for players in TABLE_SIZES} for hand in FIRST_HANDS
    }
    paying = [hand for hand in FIRST_HANDS if gains[hand][USUAL_PLAYERS].is_clear_gain]
    page.add_section("The very first turn of a game", describe_paying_hands(paying))
    page.add_text(
        f"You open the game, and the top discard is {USELESS_DISCARD}. After your move, everyone knocks at 25. "
        "The table has your extra wins per 100 games if you knock instead of drawing. "
        "H is hearts, C is clubs, and S is spades. "
        "`cardsim advise scat --field threshold --policy threshold` gives these figures for any hand."
    )
    for hand, by_size in gains.items():
        cells = {f"{players} players": gain for players, gain in by_size.items()}
        value = f"{hand.value}, in {hand.suited_cards} cards of a suit"
        page.add_line({"your hand": hand.cards, "its value": value, **cells})


def describe_paying_hands(paying: list[Hand]) -> str:
    count = f"With four players, an opening knock paid with {len(paying)} of the {len(FIRST_HANDS)} hands tried."
    if not paying:
        return count
    values = listed(sorted({hand.value for hand in paying}), "or")
    exception = checked(
        "It did not pay with an ace and a king of one suit, which one card can turn into 31.",
        not any(hand.cards.startswith("AH KH") for hand in paying),
    )
    return f"{count} Those were worth {values}. {exception}"


def knock_over_draw(page: Page, cards: str, players: int) -> Figure:
    advice = cardsim.advise(
        SCAT, hand=cards, top=USELESS_DISCARD, players=players, field=KNOCK_25, policy=KNOCK_25, samples="400k"
    )
    rows = rows_of(advice)
    knock, draw = (read_share(find_row(rows, move=move), "value") for move in ("knock", "draw"))
    gain = knock.less(draw)
    page.record(f"knock over draw with {cards}", gain, players=players, field=KNOCK_25)
    return gain
