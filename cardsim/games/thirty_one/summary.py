"""Says in words how a round is counted and lost, under any house rules."""

from cardsim.core.game import Rules
from cardsim.text.wording import counted, join_sentences

_KNOCKING_OPENS = {
    "first_turn": "Anyone may knock, on the first turn too.",
    "second_turn": "Nobody may knock on the first turn of a round.",
    "second_circuit": "Nobody may knock until everyone has had a turn.",
}


def describe_rounds(rules: Rules) -> str:
    return join_sentences(
        _describe_values(rules),
        _KNOCKING_OPENS[str(rules["knock_from"])],
        "After a knock the others move once more, and the lowest hand loses a life.",
        _describe_ties_and_knocker(rules),
        _describe_31(rules),
        f"If nobody has knocked after {counted(int(rules['max_circuits']), 'turn')} each, the hands are shown anyway.",
        _describe_lives(rules),
        "The last player in wins.",
    )


def _describe_values(rules: Rules) -> str:
    triple = str(rules["three_of_a_kind"]).replace(".5", "½")
    return join_sentences(
        "A hand is worth its best suit.",
        "" if triple == "none" else f"Three of a kind is worth {triple}.",
        "Three aces are worth 32." if rules["three_aces"] == "fire" else "",
    )


def _describe_ties_and_knocker(rules: Rules) -> str:
    has_ranked_triples = rules["ranked_triples"] and rules["three_of_a_kind"] != "none"
    is_tie_safe = rules["knocker_tie"] == "safe"
    lowest = "lowest alone" if is_tie_safe else "lowest"
    return join_sentences(
        "Of several threes of a kind, only the lowest rank loses." if has_ranked_triples else "",
        f"A knocker who is {lowest} loses two." if rules["knocker_penalty"] == 2 else "",
        "A knocker who ties for lowest loses none." if is_tie_safe else "",
    )


def _describe_31(rules: Rules) -> str:
    if not rules.get("instant_31", True):
        return "No hand ends a round at once, not even 31."
    who_pays = "only the lowest hand loses" if rules["thirty_one_costs"] == "lowest" else "all the others lose"
    return join_sentences(
        f"31 ends the round at once, and {who_pays} a life.",
        "Three aces end it at once, and all the others lose a life." if rules["three_aces"] == "fire" else "",
    )


def _describe_lives(rules: Rules) -> str:
    lives = "1 life" if rules["lives"] == 1 else f"{rules['lives']} lives"
    if rules["swimming"]:
        return f"Everyone has {lives}. With none left you swim, and the next loss puts you out."
    return f"Everyone has {lives}. With none left you are out."
