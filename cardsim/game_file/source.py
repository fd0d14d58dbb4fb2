"""Runs a game's file, readies its functions for the compiler, and tells of their errors by the user's own lines."""

import ast
import inspect
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from types import FunctionType, ModuleType
from typing import Any

from cardsim.bots.own_code import USERS_CODE
from cardsim.compiled.bot_code import MoveAsTextError, cause_of
from cardsim.compiled.game_code import NotCompiledError, checked_inline
from cardsim.errors import InputError

ON_CHANCE = "All chance must come from the stock, or in a policy from view.random()."

_MOST_LAPS = 100_000
_LAP_COUNTER = """
{laps} += 1
if {laps} > {most}:
    raise RuntimeError("this loop does not seem to end")
"""
_TAKES_A_LIST = ("all", "any", "max", "min", "sorted", "sum")


def run_file(file_name: str, source: str) -> ModuleType:
    module = ModuleType(__name__)  # numba looks a function's module up by its name
    try:
        tree = ast.parse(source, file_name)
        tree.body = [_Rewriter().visit(each) if isinstance(each, ast.FunctionDef) else each for each in tree.body]
        exec(compile(ast.fix_missing_locations(tree), file_name, "exec", dont_inherit=True), vars(module))
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"It cannot be loaded: {USERS_CODE.describe_error(error)}.") from None
    return module


class _Rewriter(ast.NodeTransformer):
    def visit_While(self, loop: ast.While) -> list[ast.stmt]:
        """Nothing can interrupt compiled code, so every loop gets a limit."""
        self.generic_visit(loop)
        laps = f"_laps_{loop.lineno}"
        loop.body[:0] = _statements(_LAP_COUNTER.format(laps=laps, most=_MOST_LAPS), loop)
        return [*_statements(f"{laps} = 0", loop), loop]

    def visit_Call(self, call: ast.Call) -> ast.Call:
        """numba can sum a list, but not `sum(x for x in y)`."""
        self.generic_visit(call)
        match call:
            case ast.Call(ast.Name(name), [ast.GeneratorExp(item, loops)]) if name in _TAKES_A_LIST:
                call.args = [ast.copy_location(ast.ListComp(item, loops), call)]
        return call

    def visit_Attribute(self, attribute: ast.Attribute) -> ast.AST:
        if attribute.attr == "memory":
            raise InputError(f"On line {attribute.lineno}, only a bot can use .memory. Keep notes in an Own field.")
        if re.match(r"(random|np\.random|numpy\.random)\.", ast.unparse(attribute)):
            raise InputError(f"On line {attribute.lineno}, no seed could repeat that. {ON_CHANCE}")
        return self.generic_visit(attribute)


def _statements(code: str, place: ast.AST) -> list[ast.stmt]:
    tree = ast.parse(code)
    for node in ast.walk(tree):
        ast.copy_location(node, place)
    return tree.body


def ready_for_compiler(module: ModuleType) -> dict[Callable[..., Any], Callable[..., Any]]:
    """Returns the copy of each function that is compiled in its place.

    Those see the file's lists as tuples, which can be constants. They cannot print, since such code cannot be kept.
    """
    scope = {"all": _all, "any": _any, "print": object()}
    scope |= {name: _as_constant(value) for name, value in vars(module).items()}
    copies: dict[Callable[..., Any], Callable[..., Any]] = {}
    for each in filter(inspect.isfunction, vars(module).values()):
        if each.__globals__ is vars(module):
            copies[each] = FunctionType(each.__code__, scope, each.__name__, each.__defaults__, each.__closure__)
            checked_inline(each, compiled_as=copies[each])
    return copies


def _as_constant(value: object) -> object:
    if type(value) not in (list, tuple):
        return value
    assert isinstance(value, Sequence)
    # Compiled code can index a tuple only if all its items have one type.
    are_floats = {type(item) for item in value} == {int, float}
    return tuple(map(float, value)) if are_floats else tuple(map(_as_constant, value))


# numba lacks Python's own `any` and `all`.


@checked_inline
def _any(items: Sequence[object]) -> bool:
    return len([True for item in items if item]) > 0


@checked_inline
def _all(items: Sequence[object]) -> bool:
    return len([True for item in items if not item]) == 0


@contextmanager
def compiling(file_name: str) -> Iterator[None]:
    """Turns what the compiler raises into a short error. Its own runs to hundreds of lines."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:
        cause = error if isinstance(error, NotCompiledError | MoveAsTextError) else cause_of(error)
        raise InputError(
            f"{file_name} cannot be compiled: {cause}. docs/your-own-game.md tells what Python a game may use."
        ) from None


def failure_of(function: Callable[..., object], *arguments: object) -> str:
    """Calls a function as plain Python. Returns what it raises, with the line, since compiled code cannot tell that."""
    try:
        function(*arguments)
    except Exception as error:
        return USERS_CODE.describe_error(error)
    return ""
