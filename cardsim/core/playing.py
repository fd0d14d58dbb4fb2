"""Lets policies play: whole batches, and a match move by move. Bots are told of endings, and their faults explained."""

from cardsim.compiled.datatypes import Longs
from cardsim.core.batch import NO_FAULT, Batch, driver_of, win_shares
from cardsim.core.bot_memory import BotMemory
from cardsim.core.calls import raise_waiting_error
from cardsim.core.coach import Coach
from cardsim.core.compiled_policies import FAILS_ONLY_COMPILED, CompiledPolicies, ask_for_moves
from cardsim.core.match import BaseMatch, match_class
from cardsim.core.policy import GAME_ENDED, ROUND_ENDED, BotFamily, Ending, EndingError, Policy, plain_arguments
from cardsim.errors import BotError, ProgramError


def play_games(policies: CompiledPolicies, batch: Batch) -> int:
    """Plays a batch, and returns the first game with an illegal move, or else NO_FAULT.

    The engines do not stop at an ending. So if a bot wants to be told of those, the games go one by one. They also
    go one by one if the coach plays.
    """
    game = policies.game
    rules = policies.rules
    memory = policies.new_memory(*batch.seating.shape)
    if not (policies.listeners or policies.has_searcher):
        return driver_of(game)(rules, batch, policies, memory.address)
    for row, seating in enumerate(batch.seating.tolist()):
        match = match_class(game)(rules, len(seating), None, policies, seating)
        match.join_batch(batch, row, memory)
        match.deal_on()
        play_to_end(match)
    return NO_FAULT


def play_to_end(match: BaseMatch) -> None:
    """Lets the policies play until the game is over."""
    while match.to_move is not None:
        match.play(ask_policy(match))
    tell_bots(match)


def ask_policy(match: BaseMatch) -> int:
    """Returns the move of the policy whose turn it is. A bot's illegal move raises BotError."""
    assert match.policies is not None and match.memory is not None
    tell_bots(match)
    return ask(match, match.policies, match.memory)


def tell_bots(match: BaseMatch) -> None:
    """Tells the match's own bots of new endings. `ask_policy` does that too, so call it only at the game's end."""
    assert match.policies is not None and match.memory is not None
    if match.policies.listeners:
        for seat, entrant in enumerate(match.batch.seating[0].tolist()):
            if entrant in match.policies.listeners:
                tell_bot(match, match.policies.policies[entrant], match.memory, seat)


def ask(match: BaseMatch, policies: CompiledPolicies, memory: BotMemory) -> int:
    """Like `ask_policy`, for policies that need not be the match's own. Without a seating, entrant 0 moves."""
    policy = policies.policies[match.seen.entrant[0]]
    bot = policy.family
    match.seen.memory = memory.address
    if isinstance(bot, Coach):
        bot.decide(match, policies.arguments_of(match.seen.entrant[0]))
    if not isinstance(bot, BotFamily):
        move = _call(match, policies.calls)
        # The tests prove that the built-in games' own policies move legally.
        if match.game.file and (objection := match.objection(move)):
            failure = bot.failure(match.view, policy.arguments(match.rules))
            raise _bot_error(match, policy.spelling, failure or f"made an illegal move. {objection}")
        return move

    numbers = memory.numbers_of(_place_of(match, match.view.seat - 1))
    numbers_before = numbers.copy()
    was_compiled = not bot.is_interpreted
    bot.last_fault = None
    move = _call(match, policies.calls)
    objection = match.objection(move)
    if objection and was_compiled:
        # The bot is asked again, in plain Python, with the memory that it had.
        numbers[:] = numbers_before
        move = _call(match, policies.python_calls)
        objection = match.objection(move)
        if objection is None:
            bot.use_python(FAILS_ONLY_COMPILED)
    if objection:
        raise _bot_error(match, policy.spelling, bot.last_fault or f"made an illegal move. {objection}")
    return move


def _call(match: BaseMatch, calls: Longs) -> int:
    match.seen.random_draws[0] = 0
    match.seen.game[0] = match.row  # only for the policy, since the match's own batch has one row
    ask_for_moves(match.seen, calls)
    match.seen.game[0] = 0
    try:
        raise_waiting_error()
    except ProgramError as error:
        raise _bot_error(match, error.bot, error.fault) from None
    return int(match.seen.move[0])


def tell_bot(match: BaseMatch, policy: Policy, memory: BotMemory, seat: int) -> None:
    """Tells a bot in one seat of each ending that it has not had yet."""
    assert isinstance(policy.family, BotFamily)
    place = _place_of(match, seat)
    while ending := _ending(match, memory.endings_told.setdefault(place, match.given_rounds), seat):
        memory.endings_told[place] += 1
        arguments = plain_arguments(policy.arguments(match.rules))
        try:
            policy.family.tell(match.game, match.rules, arguments, ending, memory)
        except EndingError as fault:
            raise _recorded_error(match, f"The bot {policy.spelling}, in seat {seat + 1}, {fault}") from None


def _place_of(match: BaseMatch, seat: int) -> int:
    """Returns a seat's place in the bots' memory."""
    return match.row * match.players + seat


def _ending(match: BaseMatch, number: int, seat: int) -> Ending | None:
    """Returns one of the game's endings, counted from 0, or None if it has not come. The game's own comes last."""
    if number < match.finished_rounds:
        return Ending(ROUND_ENDED, seat, _place_of(match, seat), {"seat": seat + 1, **match.round_facts(number)})
    if number > match.finished_rounds or match.to_move is not None:
        return None
    win_share = float(win_shares(match.batch)[0, seat])
    facts = {"seat": seat + 1, "win_share": win_share, "place": int(match.batch.places[0, seat])}
    return Ending(GAME_ENDED, seat, _place_of(match, seat), facts | match.result())


def error_with_record(match: BaseMatch, error: ProgramError) -> BotError:
    """Plays a new match up to where a program failed in the same game, and returns the error with the record.

    The program is not asked again, since it might answer otherwise, or take long to fail.
    """
    moves_left = {seat: list(moves) for seat, moves in error.moves_by_seat.items()}
    while match.to_move is not None:
        if match.to_move not in moves_left:
            match.play(ask_policy(match))
        elif moves_left[match.to_move] and match.objection(moves_left[match.to_move][0]) is None:
            match.play(moves_left[match.to_move].pop(0))
        else:
            break
    # An opponent that is not repeatable may have led the game elsewhere.
    is_same_position = match.to_move is not None and repr(match.view) == error.position
    return _bot_error(match, error.bot, error.fault) if is_same_position else error


def _bot_error(match: BaseMatch, bot: str, fault: str) -> BotError:
    return _recorded_error(match, f"The bot {bot}, in seat {match.view.seat}, {fault}\n{match.describe_position()}")


def _recorded_error(match: BaseMatch, message: str) -> BotError:
    return BotError(message, match.record() if match.has_history else None)
