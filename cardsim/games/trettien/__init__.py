"""Trettien: its names, house rules and statistics."""

from cardsim.core.game import Caveat, Game, PositionFlag, Rules, UsualSweep
from cardsim.games import thirty_one
from cardsim.games.thirty_one import describe_rounds
from cardsim.text.options import ANY, Option
from cardsim.text.wording import join_sentences

HOUSE_RULES = (
    thirty_one.KNOCK_FROM,
    thirty_one.LIVES,
    thirty_one.SWIMMING,
    Option("deck", 32, "Cards in the deck. 36 adds the sixes.", choices=(32, 36), words={ANY: "{} cards"}),
    thirty_one.THREE_OF_A_KIND,
    thirty_one.THREE_ACES,
    thirty_one.THIRTY_ONE_COSTS,
    Option(
        "knock_after_swap",
        False,
        "A player may swap and knock in one turn.",
        words={True: "a swap and a knock in one turn", False: "a knock takes a whole turn"},
    ),
    thirty_one.KNOCKER_PENALTY,
    Option(
        "passing",
        True,
        "false: until someone knocks, a player must swap or knock.",
        words={True: "passing allowed", False: "no passing"},
    ),
    Option(
        "dealer_choice",
        False,
        "The dealer first keeps their cards, or trades them for the unseen middle.",
        words={True: "the dealer may trade hands", False: "the dealer may not trade hands"},
    ),
    Option(
        "short_stock",
        "reshuffle",
        "What happens when no new middle can be dealt. A showdown counts as a stall.",
        choices=("reshuffle", "showdown"),
        words={"reshuffle": "a reshuffle if cards run out", "showdown": "hands are shown if cards run out"},
    ),
    thirty_one.MAX_CIRCUITS,
    thirty_one.RANKED_TRIPLES,
    thirty_one.KNOCKER_TIE,
)


def _summary(rules: Rules) -> str:
    dealers_choice = "The dealer first keeps their cards, or trades them for the middle without seeing it."
    short_stock = "the hands are shown" if rules["short_stock"] == "showdown" else "the old ones are shuffled in"
    new_middle = f"When everyone has passed, a new middle is dealt. If the cards run out, {short_stock}."
    return join_sentences(
        f"Everyone holds three of {rules['deck']} cards, and three lie open in the middle.",
        dealers_choice if rules["dealer_choice"] else "",
        "A turn is to swap one card, swap all three, pass or knock.",
        "You may swap and knock in one turn." if rules["knock_after_swap"] else "",
        new_middle if rules["passing"] else "Nobody may pass until someone has knocked.",
        describe_rounds(rules),
    )


GAME = Game(
    name="trettien",
    title="Trettien",
    also_known_as=("Schwimmen", "Thirty-one"),
    other_names=(*thirty_one.NAMES, "Schnauz", "Knack", "Hosn obe", "Zwemmen"),
    package=__name__,
    players=thirty_one.PLAYERS,
    known_by="32 cards, three of which lie open in the middle to swap with",
    summary=_summary,
    house_rules=HOUSE_RULES,
    presets={"schwimmen": {"dealer_choice": True, "three_aces": "fire", "thirty_one_costs": "lowest"}},
    counters=thirty_one.COUNTERS,
    deal_counter="rounds",
    players_go_out=True,
    rates=thirty_one.RATES,
    policy_names=(
        "threshold",
        "random",
        "person",
        "early",
        "holdout",
        "collector",
        "child",
        "chart",
        "page",
        "habits",
        "thumb",
        "expert",
        "master",
        "coach",
    ),
    usual_policy="threshold:knock=25",
    trained_policies=("expert", "master"),
    usual_sweep=UsualSweep(policy="threshold", parameter="knock", values="17..30,30.5,31"),
    caveats=(
        Caveat(
            policies=("threshold", "chart"),
            parameter="swaps",
            value="hasty",
            text=(
                "By default a player is hasty: it knocks even when a better card lies open. "
                "A patient player first makes any swap that gains more than a point. "
                "To try that, write `threshold:swaps=patient`."
            ),
            brief="hasty play",
            for_advice=(
                "This is not the recommended way to play. The player here is hasty: it knocks even when a better card "
                "lies open, so it often does best to wait for a high hand. Be patient instead, and first make any swap "
                "that gives 31 or gains more than a point. Against players who knock at 25 under the default rules, "
                "then knock at 24, or at 21 with two players. Against others, the best number may differ. "
                "To see both ways, run `cardsim sweep trettien --vary knock=20..30 --vary swaps=hasty,patient`. "
                "`cardsim chart` takes `--swaps patient`."
            ),
        ),
    ),
    position_flags=(PositionFlag("middle", "CARDS", "The open cards."), *thirty_one.POSITION_FLAGS),
    example_position='--hand "AH KH 7C" --middle "8H 9S QD"',
)
