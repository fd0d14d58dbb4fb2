"""Says which module is which part of Scat. mypy checks each against its contract."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cardsim.core.game import Game

if TYPE_CHECKING:
    from cardsim.core.belief import Believing
    from cardsim.core.builtin import Builtin
    from cardsim.core.coaching import Coaching
    from cardsim.core.encoding import Encoding
    from cardsim.core.parts import Driver, Odds, Turns
    from cardsim.core.printed import ChartLayout, PageLayout
    from cardsim.core.training import Training
    from cardsim.core.view_data import ViewData
    from cardsim.core.worlds import Worlds
    from cardsim.games.scat.engine.state import Hidden, Seen
    from cardsim.games.scat.play.match import ScatMatch
    from cardsim.games.scat.view import View


class Scat(Game):
    def load_driver(self) -> Driver:
        from cardsim.games.scat.engine.driver import ENGINE

        return ENGINE

    def load_turns(self) -> Turns[Hidden, Seen]:
        from cardsim.games.scat.engine import turns

        return turns

    def load_view(self) -> type[View]:
        from cardsim.games.scat.view import View

        return View

    def load_policies(self) -> Sequence[Builtin]:
        from cardsim.games.scat.policies import BUILTINS

        return BUILTINS

    def load_match(self) -> type[ScatMatch]:
        from cardsim.games.scat.play.match import ScatMatch

        return ScatMatch

    def load_odds(self) -> Odds:
        from cardsim.games.scat.engine.driver import ENGINE
        from cardsim.games.thirty_one.odds import HandOdds

        return HandOdds(ENGINE)

    def load_view_data(self) -> ViewData[Seen]:
        from cardsim.games.scat.play import view_data

        return view_data

    def load_encoding(self) -> Encoding[View]:
        from cardsim.games.scat.play.encoding import ENCODING

        return ENCODING

    def load_belief(self) -> Believing[ScatMatch, View]:
        from cardsim.games.scat.play import belief

        return belief

    def load_worlds(self) -> Worlds[ScatMatch, Hidden, Seen]:
        from cardsim.games.scat.play import worlds

        return worlds

    def load_coaching(self) -> Coaching[ScatMatch]:
        from cardsim.games.scat.play import coaching

        return coaching

    def load_training(self, policy: str) -> Training:
        from cardsim.games.scat.networks.training import TRAININGS

        return TRAININGS[policy]

    def load_chart(self) -> ChartLayout:
        from cardsim.games.scat.printed import CARD

        return CARD

    def load_page(self) -> PageLayout:
        from cardsim.games.scat.printed import PAGE

        return PAGE
