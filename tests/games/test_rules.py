"""The engines against the referee, move by move, and against figures from outside."""

import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from referee import REFEREES
from support import DATA, GAMES, seeds, tables

import cardsim
from cardsim.games.trettien.view import UNKNOWN
from cardsim.play.records import open_record
from cardsim.text import cards

CASES = [json.loads(line) for line in (DATA / "replays.jsonl").read_text().splitlines()]
MIXED = {
    "trettien": ["random", "threshold:knock=31", "threshold:knock=21"],
    "hopp-i-havet": ["random", "memory", "greedy"],
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_known_mistakes(case):
    if case["expect"] == "refused":
        with pytest.raises(cardsim.InputError):
            cardsim.replay(case["record"])
    else:
        assert cardsim.replay(case["record"]) == case["expect"]


def in_step(record):
    """Yields the engine and the referee before each move."""
    (match, _), referee = open_record(record), REFEREES[record["game"]](record)
    deals = iter(record.get("rounds", [record]))
    if "cards" in record:
        match.start(cards.read_cards(next(deals)["cards"]))
    for move in referee.moves():
        while not getattr(match, "is_round_open", True):
            match.open_round(cards.read_cards(next(deals)["cards"]))
        yield match, referee, move
        match.play(match.read_move(move))


@pytest.mark.parametrize("game", GAMES)
@given(st.data(), seeds)
@settings(max_examples=120)
def test_the_referee_agrees_move_by_move(game, data, seed):
    players, rules = data.draw(tables(game))
    seats = data.draw(st.lists(st.sampled_from(MIXED[game]), min_size=players, max_size=players))
    (record,) = cardsim.trace(game, seats, rules=rules, seed=seed, number=1)
    for step, (match, referee, _) in enumerate(in_step(record)):
        assert match.to_move == referee.mover
        if step < 60:
            assert set(map(match.spell_move, match.legal_moves())) == referee.legal()
    referee = REFEREES[game](record)
    list(referee.moves())
    assert cardsim.replay(record) == referee.result()
    assert referee.result()["finished"]


@pytest.mark.parametrize("game", GAMES)
@given(st.data(), seeds)
@settings(max_examples=12)
def test_the_lanes_add_up_to_the_referees_tally_of_the_traces(game, data, seed):
    players, rules = data.draw(tables(game))
    if game == "trettien":
        rules |= {"lives": min(rules["lives"], 2), "max_circuits": min(rules["max_circuits"], 8)}
    seats = data.draw(st.lists(st.sampled_from(MIXED[game]), min_size=players, max_size=players))
    # More games than lanes, so that lanes are used again.
    table = {"policy": seats, "rules": rules, "seed": seed, "games": 140}
    counts, by_seat, by_policy, places, games = Counter(), Counter(), Counter(), Counter(), 0
    for games, record in enumerate(cardsim.trace(game, **table), 1):  # noqa: B007
        referee = REFEREES[game](record)
        list(referee.moves())
        counts.update(referee.counts)
        winners = referee.result()["winners"]
        for seat, policy in enumerate(record["seats"], 1):
            by_seat[seat] += (seat in winners) / len(winners)
            by_policy[policy] += (seat in winners) / len(winners) / seats.count(policy)
            places[policy] += referee.places[seat - 1] / seats.count(policy)
    run = cardsim.simulate(game, **table).as_json()
    assert run["games"] == games
    assert run["counts"] == {name: counts[name] for name in run["counts"]}
    assert run["seat_win_share"] == pytest.approx([by_seat[seat + 1] / games for seat in range(players)])
    for entrant in run["entrants"]:
        assert (entrant["win_share"], entrant["mean_place"]) == pytest.approx(
            (by_policy[entrant["policy"]] / games, places[entrant["policy"]] / games)
        )


@given(
    tables("trettien", knock_after_swap=False, passing=True, dealer_choice=False),
    st.sampled_from([17, 21, 22, 25, 30.5]),
    seeds,
)
@settings(max_examples=40)
def test_threshold_is_the_reference_policy(table, knock, seed):
    (record,) = cardsim.trace("trettien", f"threshold:knock={knock}", players=table[0], rules=table[1], seed=seed)
    referee = REFEREES["trettien"](record)
    assert all(move == referee.threshold(knock) for move in referee.moves())


@given(tables("hopp-i-havet"), st.sampled_from(["memory", "random"]), seeds)
def test_memory_and_random_are_the_reference_policies(table, policy, seed):
    (record,) = cardsim.trace("hopp-i-havet", policy, players=table[0], rules=table[1], seed=seed)
    referee = REFEREES["hopp-i-havet"](record)
    assert all(move in getattr(referee, policy)() for move in referee.moves())


@given(tables("trettien", lives=1), st.sampled_from(MIXED["trettien"][:2]), seeds)
@settings(max_examples=40)
def test_the_trettien_view_shows_what_the_table_has_shown(table, policy, seed):
    (record,) = cardsim.trace("trettien", policy, players=table[0], rules=table[1], seed=seed)
    for match, referee, _ in in_step(record):
        view, hand, start = match.view, referee.hands[referee.mover], referee.order.index(referee.mover)
        assert set(cards.spell(view.hand).split()) == set(hand) and view.value == referee.value(hand)
        assert (view.can_knock, view.can_pass) == ("knock" in referee.legal(), "pass" in referee.legal())
        assert view.turn == (0 if referee.choosing else referee.turns + 1)
        for opponent, seat in enumerate(referee.order[start:] + referee.order[:start]):
            assert (
                set(cards.spell(card for card in view.known(opponent) if card != UNKNOWN).split())
                == referee.known[seat]
            )
            assert (view.lives_of(opponent), view.knocker == opponent > 0) == (
                referee.lives[seat],
                referee.knocker == seat,
            )
        assert set(cards.spell(filter(view.is_set_aside, range(52))).split()) == referee.aside
        unseen = referee.deck - referee.shown - set(hand)
        assert set(cards.spell(filter(view.is_unseen, range(52))).split()) == unseen
        outs = [
            card
            for card in unseen
            if any(referee.value([*hand[:slot], card, *hand[slot + 1 :]]) >= 28 for slot in range(3))
        ]
        assert view.outs(28) == len(outs)


@given(tables("hopp-i-havet"), seeds)
@settings(max_examples=40)
def test_the_hopp_i_havet_view_shows_what_the_table_has_shown(table, seed):
    (record,) = cardsim.trace("hopp-i-havet", "random", players=table[0], rules=table[1], seed=seed)
    for match, referee, _ in in_step(record):
        view = match.view
        assert view.sea == len(referee.sea)
        for opponent in range(view.players):
            seat = (referee.mover + opponent) % view.players
            assert (view.cards(opponent), view.books(opponent)) == (len(referee.hands[seat]), referee.books[seat])
            for rank, name in enumerate(cards.RANKS, 2):
                held, since = referee.hands[seat].count(name), view.draws_since_none(opponent, rank)
                assert bool(view.known(opponent, rank)) == (
                    held > 0 if view.open_hands else name in referee.known[seat]
                )
                assert view.known(opponent, rank) <= held and (opponent or view.count(rank) == held)
                assert since < 0 or held <= since + view.known(opponent, rank)
        if asks := [told for told in referee.told if told[1] != "book"]:
            last, (asker, move, got, goes_on) = view.past_ask(1), asks[-1]
            asked = (referee.mover + last.asked) % view.players + 1
            assert ((referee.mover + last.asker) % view.players, f"ask {asked} {cards.RANKS[last.rank - 2]}") == (
                asker,
                move,
            )
            assert (last.got, last.lucky) == (got, goes_on and not got)


@pytest.mark.parametrize(
    ("game", "policy", "rules", "decisions", "seats", "their_error"),
    [
        ("trettien", "threshold", {}, 26.10, [0.5166, 0.4835], 0.0004),
        ("trettien", "threshold", {}, 55.02, [0.2548, 0.2608, 0.2527, 0.2317], 0.0004),
        (
            "trettien",
            "threshold",
            {},
            79.95,
            [0.1040, 0.1138, 0.1195, 0.1214, 0.1231, 0.1195, 0.1107, 0.0998, 0.0883],
            0.0004,
        ),
        ("hopp-i-havet", "memory", {}, 53.92, [0.4991, 0.5009], 0.0004),
        ("hopp-i-havet", "memory", {}, 49.61, [0.2490, 0.2488, 0.2493, 0.2530], 0.0004),
        ("hopp-i-havet", "memory", {}, 43.92, [0.1947, 0.1943, 0.1992, 0.2041, 0.2078], 0.0004),
        # OpenSpiel 2.0.2's go_fish.
        ("hopp-i-havet", "random", {"ending": "all_books"}, 70.80, [0.2588, 0.2529, 0.2467, 0.2415], 0.002),
        ("hopp-i-havet", "random", {"ending": "all_books"}, 55.46, [None, None], 0.002),
    ],
)
def test_figures_from_other_implementations(game, policy, rules, decisions, seats, their_error):
    run = cardsim.simulate(game, policy, players=len(seats), rules=rules, games=1e6).as_json()
    assert run["decisions_per_game"] == pytest.approx(decisions, abs=0.06 + 30 * their_error)
    if seats[0]:
        assert run["seat_win_share"] == pytest.approx(seats, abs=0.0013 + their_error)


def one_round(deal, moves, players=2, **rules):
    record = {"format": "cardsim-record/1", "game": "trettien", "players": players, "rules": rules}
    return cardsim.replay(record | {"rounds": [{"cards": deal, "moves": moves}]})


def test_fire_beats_a_31_dealt_beside_it():
    assert one_round("AC AD AH AS KS QS 7C 8D 9H", [], 3, three_aces="fire", thirty_one_costs="lowest")["lives"] == [
        3,
        2,
        2,
    ]


@pytest.mark.parametrize(("costs", "lives"), [("all_others", [3, 2]), ("lowest", [3, 1])])
def test_the_knockers_penalty_is_for_losing_by_the_lowest_hand(costs, lives):
    moves = ["pass", "knock", "swap 7C QS"]
    assert one_round("AS KS 7C 7D 8H 9C QS 8D 9H", moves, knocker_penalty=2, thirty_one_costs=costs)["lives"] == lives


def test_a_knock_on_the_last_turn_gets_its_circuit():
    deal = "7C 8C 9C 7D 8D KD KH QS JH"
    assert one_round(deal, ["pass", "pass"], max_circuits=1)["rounds"][0]["ended_by"] == "stall"
    assert one_round(deal, ["pass", "knock"], max_circuits=1)["rounds"] == []
    assert one_round(deal, ["pass", "knock", "pass"], max_circuits=1)["rounds"][0]["ended_by"] == "knock"


def test_a_stubborn_table_stalls_after_a_thousand_idle_asks():
    from cardsim.games.hopp_i_havet.view import RANKS, ask

    def stubborn(view):
        for rank in RANKS:
            if view.count(rank):
                return ask(1, rank)
        return 0

    table = {"policy": stubborn, "rules": {"ending": "all_books"}, "games": 20}
    stalls = 0
    for record in cardsim.trace("hopp-i-havet", **table):
        referee = REFEREES["hopp-i-havet"](record)
        list(referee.moves())
        assert cardsim.replay(record) == referee.result()
        stalls += referee.counts["stalls"]
    assert cardsim.simulate("hopp-i-havet", **table).as_json()["counts"]["stalls"] == stalls > 0
