"""Lists the features of a whole strip of positions in the workspace, with vector loops.

A network calls `start_listing`, and puts the features that all moves share. For each move it then calls `start_move`,
and puts that move's own. Past the end of a short strip the loops work on rubbish, which does no harm.

A feature's place in its list must not depend on the strip's other lanes. Rows are added in fours, and such a sum is
capped. So a score would then depend on how the work was split.
"""

from typing import NamedTuple

from cardsim.compiled.datatypes import Address
from cardsim.compiled.jit import inline
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.rows import BYTE_ROWS_AT_A_TIME
from cardsim.compiled.state import address_of, state_at
from cardsim.compiled.words import index, pick_short, short, wide
from cardsim.learning.network import NO_FEATURE
from cardsim.learning.scoring import STRIP, WORKSPACE, Workspace


class Listing(NamedTuple):
    """Where the next feature goes."""

    workspace_address: Address
    list: int
    entry: int


@inline
def start_listing(workspace: Workspace) -> Listing:
    """Starts the list of the features that all moves share."""
    workspace.lists = 0
    return _start_list(workspace, 0)


@inline
def start_move(listing: Listing, move: int) -> Listing:
    """Starts the list of the next move. `want_move` must then be called in every lane."""
    workspace: Workspace = state_at(listing.workspace_address, WORKSPACE)
    workspace.listed_move[index(workspace.lists)] = move
    return _start_list(workspace, end_listing(listing))


@inline
def _start_list(workspace: Workspace, entry: int) -> Listing:
    own_list = workspace.lists
    workspace.lists += 1
    workspace.first_entry[index(own_list)] = entry
    for lane in each_lane(STRIP):
        workspace.end[index(own_list), lane] = entry
    return Listing(address_of(workspace), own_list, wide(entry))


@inline
def end_listing(listing: Listing) -> int:
    """Call it after the last move. It fills the list up to a whole set of rows to add, and returns the next entry."""
    workspace: Workspace = state_at(listing.workspace_address, WORKSPACE)
    for lane in each_lane(STRIP):
        for place in range(BYTE_ROWS_AT_A_TIME - 1):
            workspace.entries[index(listing.entry + place), lane] = NO_FEATURE
    return listing.entry + -listing.entry % BYTE_ROWS_AT_A_TIME


@inline
def want_move(listing: Listing, lane: int, is_wanted: bool, bonus: float = 0.0) -> None:
    """Says whether the move in hand is to be scored in a lane."""
    workspace: Workspace = state_at(listing.workspace_address, WORKSPACE)
    workspace.is_wanted[index(listing.list), lane] = is_wanted
    workspace.bonus[index(listing.list), lane] = bonus


@inline
def put_features(listing: Listing, lane: int, rows: tuple[int, ...], applies: bool = True, shift: int = 0) -> Listing:
    """Adds features to a lane's list, and returns where the next go. `shift` picks a copy of their groups.

    Features that often do not apply should come last, where they cost no time.
    """
    address, own_list, entry = listing
    workspace: Workspace = state_at(address, WORKSPACE)
    end = max(workspace.end[index(own_list), lane], pick_short(applies, entry + len(rows), 0))
    workspace.end[index(own_list), lane] = end
    for place in range(len(rows)):
        # LLVM would turn a test of `applies` itself into a branch round the loop.
        is_listed = short(entry + place) < end
        workspace.entries[index(entry + place), lane] = pick_short(is_listed, rows[place] + short(shift), NO_FEATURE)
    return Listing(address, own_list, entry + len(rows))
