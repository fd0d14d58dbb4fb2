"""The starters and the examples play by their rules. Each is set against a version that shares no code with it."""

import json
from collections import Counter
from itertools import combinations, permutations
from random import Random

import pytest
from game_files import CRAZY_EIGHTS, HOUSE_RULES, TRETTIEN, TRICKS
from hypothesis import given, settings
from hypothesis import strategies as st
from referee.trettien import Trettien
from support import cli_in_process

import cardsim
from cardsim.core.cards import NAMES


def test_trettien_is_short_and_plain():
    source = TRETTIEN.read_text("utf-8")
    assert len(source.splitlines()) <= 200
    assert not any(word in source for word in ("numba", "lane", "int8", "<<"))


@pytest.mark.parametrize("game", [TRICKS, TRETTIEN, HOUSE_RULES, CRAZY_EIGHTS], ids=lambda path: path.stem)
def test_it_passes_the_check(game):
    tables = json.loads(cli_in_process("check-game", game, "--games", 400, "--json").stdout)["tables"]
    assert {2, 4} <= {table["players"] for table in tables}
    assert len({table["rules"] for table in tables}) > 2


# Trettien


class NotingDeals(Trettien):
    """A round's record may list cards that were never dealt, and a game from a file takes only those that were."""

    dealt = ()

    def deal(self, count):
        cards = super().deal(count)
        self.dealt += tuple(cards)
        return cards


def from_file(record, game, **rules):
    """Returns a game from a file at its start, on the cards of a record of the built-in game."""
    referee = NotingDeals(record)
    list(referee.follow_record())
    cards = " ".join(referee.dealt)
    start = {"format": record["format"], "game": game.name, "players": record["players"], "cards": cards}
    return cardsim.Match.from_record(start | {"rules": rules}, game=game)


@pytest.mark.parametrize("game", [TRETTIEN, HOUSE_RULES], ids=lambda path: path.stem)
@settings(max_examples=20)
@given(players=st.integers(2, 9), seed=st.integers(1, 10**6), passing=st.sampled_from([0, 0.5, 0.97]))
def test_it_agrees_with_the_built_in_game_move_by_move(game, players, seed, passing):
    """Much passing runs the stock short, and stalls some rounds."""
    random = Random(seed)
    built_in = cardsim.Match("trettien", players, rules={"lives": 1}, seed=seed)
    positions = []
    while built_in.to_move is not None:
        move = "pass" if random.random() < passing else random.choice(built_in.legal_moves())
        view = built_in.view().as_dict()
        seen = (built_in.to_move, view["hand"], view["middle"], view["value"], sorted(built_in.legal_moves()))
        positions.append((seen, built_in.suggest("threshold"), move))
        built_in.play(move)

    own = from_file(built_in.record(), game, start_lives=1)
    for seen, suggestion, move in positions:
        view = own.view().as_dict()
        assert (own.to_move, view["hand"], view["middle"], view["value"], sorted(own.legal_moves())) == seen
        assert own.suggest("threshold") == suggestion
        own.play(move)
    assert own.result()["winners"] == built_in.result()["winners"]


@pytest.mark.parametrize("players", [2, 5])
def test_its_figures_agree_with_the_built_in_games(players):
    table = {"policy": "threshold:knock=28", "field": "threshold", "players": players, "games": 200_000}
    own, built_in = (cardsim.simulate(game, **table).as_json() for game in (TRETTIEN, "trettien"))
    for ours, theirs in zip(own["entrants"] + own["seats"], built_in["entrants"] + built_in["seats"], strict=True):
        assert ours["win_share"] == pytest.approx(theirs["win_share"], abs=2 * (theirs["high"] - theirs["low"]))
    assert own["counts"]["moves"] == pytest.approx(built_in["counts"]["turns"], rel=0.005)
    assert own["counts"]["deals"] == pytest.approx(built_in["counts"]["rounds"], rel=0.005)
    assert own["entrants"][0]["mean_place"] == pytest.approx(built_in["entrants"][0]["mean_place"], abs=0.02)


class WithHouseRules(Trettien):
    def may_knock(self):
        return super().may_knock() and self.value(self.hands[self.mover]) >= 24

    def legal_moves(self):
        def pairs(cards):
            return [" ".join(pair) for pair in combinations(sorted(cards, key=NAMES.index), 2)]

        swaps = {f"swap {gives} {takes}" for gives in pairs(self.hands[self.mover]) for takes in pairs(self.middle)}
        return super().legal_moves() | swaps

    def move_cards(self, seat, move):
        cards = move.split()[1:]
        swaps = zip(cards[:2], cards[2:], strict=True) if len(cards) == 4 else []
        for each in [f"swap {gives} {takes}" for gives, takes in swaps] or [move]:
            super().move_cards(seat, each)


def test_the_two_house_rules_agree_with_the_referee():
    rules = {"swap_two": True, "least_to_knock": 24}
    kinds = Counter()
    for record in cardsim.trace(HOUSE_RULES, "threshold", field="random", players=3, games=30, rules=rules):
        own = cardsim.Match.from_record(record | {"moves": []}, game=HOUSE_RULES)
        referee = WithHouseRules({"players": 3})
        referee.cards_to_come = record["cards"].split()
        for move in [*record["moves"], None]:
            while referee.mover is None and len(referee.seats_still_in()) > 1:
                referee.start_round(referee.cards_to_come)
            if move:
                assert set(own.legal_moves()) == referee.legal_moves()
                kinds[len(move.split())] += 1
                own.play(move)
                referee.play(move)
        assert own.result()["winners"] == referee.result()["winners"]
    assert kinds[5] > 100


# Tricks


def tricks_by_hand(record):
    """Plays a record by the rules in the game's docstring, and returns each seat's tricks."""
    players = record["players"]
    cards = record["cards"].split()
    hands = [cards[5 * seat : 5 * seat + 5] for seat in range(players)]
    tricks = [0] * players
    leader = 0
    for start in range(0, len(record["moves"]), players):
        trick = [move.split()[1] for move in record["moves"][start : start + players]]
        suit = trick[0][-1]
        for place, card in enumerate(trick):
            hand = hands[(leader + place) % players]
            assert card[-1] == suit or not any(held[-1] == suit for held in hand)
            hand.remove(card)
        best = max((card for card in trick if card[-1] == suit), key=NAMES.index)
        leader = (leader + trick.index(best)) % players
        tricks[leader] += 1
    assert not any(hands)
    return tricks


@pytest.mark.parametrize("players", [2, 4])
def test_simulate_trace_and_replay_agree_with_the_rules_of_tricks(players):
    table = {"field": "random", "players": players, "games": 120}
    wins = [0] * players
    for record in cardsim.trace(TRICKS, "thrifty", **table):
        tricks = tricks_by_hand(record)
        winners = [seat + 1 for seat in range(players) if tricks[seat] == max(tricks)]
        assert cardsim.replay(record, game=TRICKS)["winners"] == winners
        for seat in winners:
            wins[seat - 1] += 1 / len(winners) / 120
    assert cardsim.simulate(TRICKS, "thrifty", **table).as_json()["seat_win_share"] == pytest.approx(wins)


def test_the_leader_wins_a_single_trick_as_often_as_counting_says():
    deals = list(permutations(range(52), 2))
    exact = sum(led % 4 != answer % 4 or led > answer for led, answer in deals) / len(deals)
    [first_seat, _] = cardsim.simulate(TRICKS, players=2, rules={"hand_size": 1}, games=200_000).as_json()["seats"]
    assert first_seat["win_share"] == pytest.approx(exact, abs=first_seat["high"] - first_seat["low"])


# Crazy Eights


def crazy_eights_by_hand(record):
    """Plays a record by the rules in the game's docstring. Returns the hands' sizes, and whether it was reshuffled."""
    players = record["players"]
    cards, moves = iter(record["cards"].split()), iter(record["moves"])
    hands = [[next(cards) for _ in range(5)] for _ in range(players)]
    pile = [next(cards)]
    stock = set(NAMES) - {*pile, *(card for hand in hands for card in hand)}
    suit, seat, blocked, is_reshuffled = pile[0][-1], 0, 0, False

    def fitting():
        return [card for card in hands[seat] if card[-1] == suit or card[:-1] in ("8", pile[-1][:-1])]

    while all(hands) and blocked < players:
        for _ in range(3):
            if not (fitting() or stock or is_reshuffled) and len(pile) > 1:
                stock, pile, is_reshuffled = set(pile[:-1]), pile[-1:], True
            if stock and not fitting():
                assert next(moves) == "draw"
                hands[seat].append(next(cards))
                stock.remove(hands[seat][-1])
                blocked = 0
        move = next(moves)
        assert move in ([f"play {card}" for card in fitting()] or ["pass"])
        blocked = blocked + 1 if move == "pass" else 0
        if move != "pass":
            pile.append(move.split()[1])
            hands[seat].remove(pile[-1])
            suit = next(moves)[0].upper() if pile[-1][0] == "8" and hands[seat] else pile[-1][-1]
        seat = (seat + 1) % players
    assert next(moves, None) is None
    return list(map(len, hands)), is_reshuffled


@pytest.mark.parametrize("players", [2, 6])
def test_crazy_eights_agrees_with_its_rules(players):
    reshuffles = 0
    for record in cardsim.trace(CRAZY_EIGHTS, "long_suit", field="random", players=players, games=120):
        sizes, is_reshuffled = crazy_eights_by_hand(record)
        winners = [seat for seat, size in enumerate(sizes, 1) if size == min(sizes)]
        assert cardsim.replay(record, game=CRAZY_EIGHTS)["winners"] == winners
        reshuffles += is_reshuffled
    assert reshuffles > 0


def test_saving_the_eights_pays():
    policies = ["long_suit", "long_suit:save_eights=false"]
    [difference] = cardsim.compare(CRAZY_EIGHTS, policies, players=2, games=20_000).table.itertuples()
    assert difference.low > 0
