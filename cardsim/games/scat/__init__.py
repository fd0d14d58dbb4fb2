"""Scat: its names, house rules and statistics."""

from dataclasses import replace

from cardsim.core.game import Caveat, Game, PositionFlag, Rules, UsualSweep
from cardsim.games import thirty_one
from cardsim.games.thirty_one import describe_rounds
from cardsim.text.options import Option

HOUSE_RULES = (
    replace(thirty_one.KNOCK_FROM, default="first_turn"),
    thirty_one.LIVES,
    thirty_one.SWIMMING,
    replace(thirty_one.THREE_OF_A_KIND, default="none"),
    thirty_one.THREE_ACES,
    thirty_one.THIRTY_ONE_COSTS,
    replace(thirty_one.KNOCKER_PENALTY, default=2),
    thirty_one.RANKED_TRIPLES,
    replace(thirty_one.KNOCKER_TIE, default="safe"),
    thirty_one.MAX_CIRCUITS,
    Option(
        "instant_31",
        True,
        "false: a 31, or fire, ends nothing and is a hand like any other. thirty_one_costs then has no effect.",
        words={True: "31 ends the round", False: "31 ends nothing"},
    ),
)


def _summary(rules: Rules) -> str:
    return (
        "Everyone holds three of 52 cards. "
        "A turn is to take the top discard or draw from the stock, and then discard; or else to knock. "
        f"If the stock runs out, the hands are shown. {describe_rounds(rules)}"
    )


GAME = Game(
    name="scat",
    title="Scat",
    also_known_as=("Thirty-one", "Blitz"),
    other_names=(*thirty_one.NAMES, "Ride the Bus", "Cadillac"),
    package=__name__,
    players=thirty_one.PLAYERS,
    known_by="52 cards, a stock to draw from and a discard pile",
    summary=_summary,
    house_rules=HOUSE_RULES,
    counters=thirty_one.COUNTERS,
    deal_counter="rounds",
    players_go_out=True,
    rates=thirty_one.RATES,
    policy_names=("threshold", "random", "person", "chart", "page", "habits", "expert", "coach"),
    usual_policy="threshold:knock=25",
    trained_policies=("expert",),
    usual_sweep=UsualSweep(policy="threshold", parameter="knock", values="15..31"),
    caveats=(
        Caveat(
            policies=("threshold", "chart"),
            parameter="gain",
            value="4",
            text=(
                "By default a player takes the top discard only if it adds 4 points or more to the hand, or makes 31. "
                "The answer may differ for players who take it for more or less. "
                "Try that too, as in `threshold:gain=2`."
            ),
            brief="that a discard must add 4 points to be taken",
        ),
    ),
    position_flags=(
        PositionFlag("top", "CARD", "The top of the discard pile."),
        PositionFlag("drawn", "CARD", "The card that you have just drawn, to ask what to discard."),
        PositionFlag("stock", "N", "The cards left in the stock, if you know."),
        *thirty_one.POSITION_FLAGS,
    ),
    example_position='--hand "AH 9H 7C" --top 5H',
)
