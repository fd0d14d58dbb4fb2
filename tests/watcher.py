"""Sits at a game that the referee plays, and taps in what one seat sees. Seats count from 0."""

import re
from dataclasses import asdict
from typing import NamedTuple

from referee import referee_before
from referee.cards import rank_of
from referee.hopp_i_havet import Book

from cardsim.api.followed_games import FollowedGame, new_record
from cardsim.api.saved_games import Following
from cardsim.core.game import find_game

NAMES = ["Anna", "Bo", "Kim", "Dag", "Eli", "Finn", "Gro", "Hugo", "Ida"]
_BUTTONS = {
    "pass": "Pass",
    "knock": "Knock",
    "keep": "Keep my cards",
    "blind": "Take the middle",
    "swap-all": "Swap all",
}


class IfAsked(str):
    """A tap that the app leaves out where there is no other."""


class Tapped(NamedTuple):
    what: str
    taps: int
    first_sights: int  # the taps among them for cards that came into view


class Phone:
    """Has `question` and `scene` as the browser gets them, and `tap`, which tells whether an entry is whole."""

    def __init__(self, record, seat):
        game = find_game(record["game"])
        following = Following(seat + 1, "series", [None] * record["players"], [])
        blank = new_record(game, game.read_rules(record.get("rules")), NAMES[: record["players"]], following)
        self.game = FollowedGame(blank, following)
        self.taps = []
        self.question = asdict(self.game.question(0))

    @property
    def scene(self):
        return asdict(self.game.scenes(self.game.fitting)[-1])

    def tap(self, tap):
        self.taps.append(tap)
        outcome = self.game.entered(self.game.fitting, self.taps, replaces=False)
        if isinstance(outcome, FollowedGame):
            self.game, self.taps = outcome, []
            outcome = outcome.question(outcome.fitting)
        self.question = asdict(outcome)
        return not self.taps


class Watcher:
    """`misses` and `hides_hands` are asked before each turn and each showdown. `check` is called after each."""

    def __init__(
        self, phone, record, seat, misses=lambda: False, hides_hands=lambda: False, check=lambda referee: None
    ):
        self.phone, self.record, self.seat = phone, record, seat
        self.misses, self.hides_hands, self.check = misses, hides_hands, check
        self.referee = referee_before(record)
        self.tapped = []

    def enter(self, what, *taps, first_sights=0):
        count = 0
        is_whole = False
        for tap in taps:
            if isinstance(tap, IfAsked) and (is_whole or tap not in self.phone.question["possible"]):
                continue
            assert not is_whole and tap in self.phone.question["possible"], (taps, tap, self.phone.question)
            is_whole = self.phone.tap(str(tap))
            count += 1
        assert is_whole, (taps, self.phone.question)
        self.tapped.append(Tapped(what, count, first_sights))

    def watch(self):
        if "rounds" not in self.record:
            self._watch_asks()
        for played in self.record.get("rounds", []):
            self._watch_round(played["cards"].split(), played["moves"])
        return self

    # Trettien and Scat

    @property
    def _open_cards(self):
        return self.referee.middle if self.record["game"] == "trettien" else self.referee.pile[-1:]

    def _cards(self, cards):
        self.enter("cards", *cards, first_sights=len(cards))

    def _watch_round(self, cards, moves):
        referee = self.referee
        referee.start_round(cards)
        self.seen = set(referee.hands.get(self.seat, ()))
        if referee.mover is None:
            return self._missed_end()
        if self.seat in referee.hands:
            self._cards(referee.hands[self.seat])
        if not getattr(referee, "is_dealers_choice", False):
            self._cards(self._open_cards)
            self.seen |= set(self._open_cards)

        moves = iter(moves)
        is_away = False
        for move in moves:
            turn = [move, next(moves)] if move == "draw" else [move]
            if self.misses():
                is_away = True
                for each in turn:
                    referee.play(each)
                continue
            if is_away or self._is_table_stale():
                self._missed_turns()
            is_away = False
            self.check(referee)
            self._turn(turn)
        if is_away or self._is_table_stale():
            self._missed_end()
        else:
            self._showdown()
        self.check(referee)

    def _is_table_stale(self):
        """After missed passes or draws, the app cannot know when the middle is renewed or the stock runs out."""
        scene = self.phone.scene
        if self.referee.mover is None:
            has_31 = self.referee.round_results[-1]["ended_by"] == "31"
            return bool(scene["to_move"]) and not has_31
        return scene["round"] > len(self.referee.round_results) and {*scene["piles"][-1]["cards"]} - {
            "?",
            *self._open_cards,
        }

    def _turn(self, turn):
        referee = self.referee
        is_own = referee.mover == self.seat
        who = "own turn" if is_own else "opponent's turn"
        verb, *named = turn[0].split()
        knock = ["Swap and knock"] if named[-1:] == ["knock"] else []
        hand, top = list(referee.hands[referee.mover]), self._open_cards[0]
        referee.play(turn[0])
        if verb == "draw" and is_own:
            self.enter(who, "Stock")
            self.seen.add(referee.drawn)
            self._cards([referee.drawn])
        if verb == "draw":
            referee.play(turn[1])
            taps = [turn[1].split()[1]] if is_own else ["Stock", turn[1].split()[1]]
        elif verb in _BUTTONS:
            laid = [card for card in hand if card not in self.seen] if verb in ("swap-all", "blind") else []
            taps = [*knock, _BUTTONS[verb], *laid]
        else:
            taps = [*knock, top, *named] if verb == "take" else [*knock, named[1], named[0]]
        new = {tap for tap in taps if tap in referee.deck} - self.seen
        self.seen |= new
        self.enter(who, *taps, first_sights=len(new))

        if verb == "blind" and is_own:
            self.seen |= set(referee.hands[self.seat])
            if self.phone.scene["to_move"]:
                self._cards(referee.hands[self.seat])
        if referee.mover is not None and "?" in self.phone.scene["piles"][-1]["cards"]:
            self._cards(self._open_cards)
            self.seen |= set(self._open_cards)

    def _showdown(self):
        referee = self.referee
        result = referee.round_results[-1]
        if any(hand["has_lost"] for hand in self.phone.scene["hands"]) or not self._is_round_undecided():
            return
        taps = []
        if result["ended_by"] == "31":
            holder = result["values"].index(max(filter(None, result["values"])))
            taps = [IfAsked("31!"), *[f"seat {holder + 1}"] * bool(self.phone.scene["to_move"])]
            if referee.rules["thirty_one_costs"] == "all_others":
                return self.enter("showdown", *taps)
        hidden = [card for hand in referee.hands.values() for card in hand if card not in self.seen]
        if self.hides_hands():
            self.enter("showdown", *taps, "Not shown", *self._losers(), self._was_it_31())
        else:
            self.enter("showdown", *taps, *hidden, first_sights=len(hidden))

    def _is_round_undecided(self):
        return self.phone.scene["to_move"] or "Not shown" in self.phone.question["possible"]

    def _losers(self):
        return [*(f"seat {seat}" for seat in self.referee.round_results[-1]["losers"]), "Done"]

    def _knocker(self):
        knocker = self.referee.knocker
        return [IfAsked("Nobody")] if knocker is None else [IfAsked(f"seat {knocker + 1}"), IfAsked("Nobody")]

    def _was_it_31(self):
        return IfAsked("Yes" if self.referee.round_results[-1]["ended_by"] == "31" else "No")

    def _missed_end(self):
        self.enter("missed", "Round over", *self._losers(), *self._knocker(), self._was_it_31())

    def _missed_turns(self):
        referee = self.referee
        had_knock = any(hand["has_knocked"] for hand in self.phone.scene["hands"]) and self.phone.scene["to_move"]
        hand = referee.hands.get(self.seat, [])
        is_same = bool(hand) and sorted(hand) == sorted(self.phone.scene["hands"][self.seat]["cards"])
        knocker = [] if had_knock else self._knocker()
        taps = ["Missed", *knocker, f"seat {referee.mover + 1}"]
        for tap in taps:
            if tap in self.phone.question["possible"]:
                is_whole = self.phone.tap(str(tap))
        while not is_whole:
            is_about_hand = "cards" in self.phone.question["prompt"]["facts"]
            is_so = is_same if is_about_hand else referee.turns_played >= len(referee.hands)
            is_whole = self.phone.tap("Yes" if is_so else "No")
        if hand and not is_same:
            self._cards(hand)
        self._cards(self._open_cards)
        self.seen = {*hand, *self._open_cards}

    # Hopp i havet

    def _sees(self, seat):
        return seat == self.seat or self.referee.rules["open_hands"]

    def _watch_asks(self):
        referee = self.referee
        ranks = [rank_of(card) for card in self.record["cards"].split()]
        size = referee.hand_size()
        new_cards = [ranks[seat * size : (seat + 1) * size] for seat in range(referee.players)]
        new_cards[0] += ranks[size * referee.players : 52 - len(referee.sea)]
        # Notes each card that comes from the sea.
        draw = referee.draw
        referee.draw = lambda seat: new_cards[seat].append(rank := draw(seat)) or rank

        is_away = False
        for move in self.record["moves"]:
            if self.misses():
                is_away = True
                referee.play(move)
                continue
            if is_away:
                self._missed_asks()
                new_cards[:] = map(list, referee.hands)
            is_away = False
            self._books_and_new_cards(new_cards)
            self.check(referee)

            asker, events = referee.mover, len(referee.public_events)
            had_sea = bool(referee.sea)
            referee.play(move)
            ask = referee.public_events[events]
            drawn = new_cards[asker].pop(0) if had_sea and not ask.cards_got else None
            outcome = f"Got {ask.cards_got}" if ask.cards_got else "Lucky" if ask.was_lucky else "Go fish"
            booked = [IfAsked(book.rank) for book in referee.public_events[events + 1 :][:1]]
            taps = [
                ask.rank,
                IfAsked(f"seat {ask.asked + 1}"),
                IfAsked(drawn if drawn and self._sees(asker) else outcome),
            ]
            self.enter("own turn" if asker == self.seat else "opponent's turn", *taps, *booked)
        if is_away:
            self.enter("missed", "Game over", *self._missed_books())
        else:
            self._books_and_new_cards(new_cards)
        self.check(referee)

    def _books_not_entered(self):
        books = [event for event in self.referee.public_events if isinstance(event, Book)]
        for seat, hand in enumerate(self.phone.scene["hands"]):
            for rank in hand["books"]:
                books.remove(Book(seat, rank))
        return books

    def _books_and_new_cards(self, new_cards):
        while True:
            unseen = [book for book in self._books_not_entered() if not self._sees(book.seat)]
            asked_for = self.phone.question["prompt"]["facts"]
            if unseen and "Book" in self.phone.question["possible"]:
                self.enter("book", "Book", f"seat {unseen[0].seat + 1}", unseen[0].rank)
            elif "count" in asked_for:
                own = new_cards[asked_for["who"] - 1]
                self._cards([own.pop(0) for _ in range(asked_for["count"])])
            else:
                break
        for cards in new_cards:
            cards.clear()

    def _missed_books(self):
        books = [tap for book in self._books_not_entered() for tap in (f"seat {book.seat + 1}", book.rank)]
        return [*books, IfAsked("Done")]

    def _missed_asks(self):
        hands = self.referee.hands
        is_same = sorted(hands[self.seat]) == sorted(self.phone.scene["hands"][self.seat]["cards"]) != []
        counts = [str(len(hand)) for seat, hand in enumerate(hands) if not (is_same and seat == self.seat)]
        mover = f"seat {self.referee.mover + 1}"
        self.enter("missed", "Missed", *self._missed_books(), mover, IfAsked("Yes" if is_same else "No"), *counts)


class Screen:
    """A phone in a real browser. It starts on a page that is about to show a followed game."""

    def __init__(self, page, open_game):
        self.page = page
        with page.expect_response(
            lambda response: response.url.endswith("/entries") and response.status == 200
        ) as shown:
            open_game()
        self._take(shown.value.json())

    def _take(self, answer):
        self.question = answer["question"]
        if "scenes" in answer:
            self.scene = answer["scenes"][-1]
        return "scenes" in answer

    def tap(self, tap):
        return self.press(self.page.locator(f'[data-tap="{tap}"]').last)

    def press(self, key):
        with self.page.expect_response(re.compile("/(taps|keep|entries)$")) as answer:
            key.click()
        return self._take(answer.value.json())


class Caller(Screen):
    """A phone that asks the server as the browser does."""

    def __init__(self, app, name):
        self.app, self.path, self.taps = app, f"games/{name}", []
        self.state = app.call("POST", f"{self.path}/entries", {})
        self._take(self.state)

    def tap(self, tap):
        self.taps.append(tap)
        request = {"version": self.state["version"], "at": self.state["at"], "taps": self.taps}
        answer = self.app.call("POST", f"{self.path}/taps", request)
        if self._take(answer):
            self.state, self.taps = answer, []
        return not self.taps
