"""The flags that commands share. All are taken as text: the library reads them, as it does from files."""

from pathlib import Path
from typing import Annotated, Any

import typer


def text(help: str, metavar: str, *names: str) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, show_default=False)


Game = Annotated[str, typer.Argument(metavar="GAME", help="The game: see `cardsim games`.", show_default=False)]
Policies = Annotated[list[str], typer.Argument(metavar="POLICY...", help="Two or more policies.", show_default=False)]
Table = Annotated[
    list[str] | None,
    text(
        "NAME, NAME:key=value or FILE.py:FUNCTION. Once for all seats, or once per seat.",
        "POLICY",
        "--policy",
    ),
]
Policy = Annotated[
    list[str] | None,
    text("NAME, NAME:key=value or FILE.py:FUNCTION. Default: the game's usual one.", "POLICY", "--policy"),
]
Field = Annotated[str | None, text("What the other seats play. Default: the game's usual policy.", "POLICY")]
OtherSeats = Annotated[str | None, text("What the seats play that --policy does not name.", "POLICY", "--field")]
Players = Annotated[str | None, text("The number of players. Default: 4.", "N")]
Sizes = Annotated[str | None, text("Table sizes, as in 4, 2..9 or 2,4. Default: all.", "RANGE", "--players")]
Vary = Annotated[
    list[str] | None,
    text("A parameter and its values, as in knock=20..30 or recall=0..1:0.25.", "NAME=RANGE"),
]
Rule = Annotated[list[str] | None, text("A house rule; repeatable. See `cardsim rules GAME`.", "KEY=VALUE", "--rule")]
Preset = Annotated[str | None, text("A named set of house rules, under any --rule.", "NAME")]
Seed = Annotated[str, typer.Option(help="The same seed gives the same result.", metavar="N")]
Threads = Annotated[str | None, text("Default: one per core. It never changes the result.", "N")]
Out = Annotated[Path | None, text("Save the statistics and a report here. The same command resumes.", "DIR")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace stored results that this run cannot go on from.")]
AllowLarge = Annotated[bool, typer.Option("--allow-large", help="Allow more than 20 billion games.")]
Scheduler = Annotated[str | None, text("Play on this Dask cluster, which you must trust.", "ADDRESS")]
Json = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
KeepOrder = Annotated[
    bool,
    typer.Option("--keep-order", help="Keep the neighbours as given; three or more policies are otherwise mixed."),
]
Export = Annotated[Path | None, text("Also write a CSV file with a row per game.", "FILE")]


def games(study: str, per: str = "") -> Any:
    from cardsim.runs.experiment import STUDIES

    return text(f"Games{per}, as in 500k or 1e6. Default: {STUDIES[study][1]:,}.", "COUNT")
