"""Runs a game's file, readies its functions for the compiler, and tells of their errors by the user's own lines."""

import ast
import inspect
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from types import ModuleType

import numpy as np

from cardsim.bots.own_code import USERS_CODE
from cardsim.compiled.bot_code import MoveAsTextError, cause_of
from cardsim.compiled.game_code import NotCompiledError, checked_inline
from cardsim.errors import InputError

_MOST_LAPS = 100_000
_LAP_COUNTER = """
{laps} += 1
if {laps} > {most}:
    raise RuntimeError("this loop does not seem to end")
"""
_TAKES_A_LIST = ("all", "any", "max", "min", "sorted", "sum")


def run_file(file_name: str, source: str) -> ModuleType:
    module = ModuleType(__name__)  # numba looks a function's module up by its name
    vars(module).update(all=_all, any=_any)
    try:
        tree = ast.parse(source, file_name)
        tree.body = [_Rewriter().visit(each) if isinstance(each, ast.FunctionDef) else each for each in tree.body]
        exec(compile(ast.fix_missing_locations(tree), file_name, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"{file_name} cannot be loaded: {USERS_CODE.describe_error(error)}. Mend the file.") from None
    return module


def ready_for_compiler(module: ModuleType) -> None:
    for name, value in list(vars(module).items()):
        if isinstance(value, list):
            setattr(module, name, _as_constant(value))
        elif inspect.isfunction(value) and value.__globals__ is vars(module):
            checked_inline(value)


def _as_constant(items: list[object]) -> object:
    """Compiled code can read a constant array of numbers, but no list."""
    try:
        array = np.array(items)
    except ValueError:  # its rows differ in length
        return items
    return array if array.dtype.kind in "bif" else items


class _Rewriter(ast.NodeTransformer):
    def visit_While(self, loop: ast.While) -> list[ast.stmt]:
        """Nothing can interrupt compiled code, so every loop gets a limit."""
        self.generic_visit(loop)
        laps = f"_laps_{loop.lineno}"
        loop.body[:0] = _statements(_LAP_COUNTER.format(laps=laps, most=_MOST_LAPS), loop)
        return [*_statements(f"{laps} = 0", loop), loop]

    def visit_Call(self, call: ast.Call) -> ast.Call:
        self.generic_visit(call)
        match call:
            case ast.Call(ast.Name("print")):
                raise SyntaxError(f"line {call.lineno} prints, which compiled code cannot. Use `cardsim trace`")
            case ast.Call(ast.Name(name), [ast.GeneratorExp(item, loops)]) if name in _TAKES_A_LIST:
                # numba can sum a list, but not `sum(x for x in y)`.
                call.args = [ast.copy_location(ast.ListComp(item, loops), call)]
        return call

    def visit_Attribute(self, attribute: ast.Attribute) -> ast.AST:
        if attribute.attr == "memory":
            raise SyntaxError(f"line {attribute.lineno} uses .memory, which only bots have. Keep notes in an Own field")
        return self.generic_visit(attribute)


def _statements(code: str, place: ast.AST) -> list[ast.stmt]:
    tree = ast.parse(code)
    for node in ast.walk(tree):
        ast.copy_location(node, place)
    return tree.body


# numba lacks Python's own `any` and `all`.


@checked_inline
def _any(items: Sequence[object]) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


@checked_inline
def _all(items: Sequence[object]) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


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
