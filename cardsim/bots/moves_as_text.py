"""Refuses compiled code that takes a move for a text. There a move is only a number, and never equals its text."""

import operator
from collections.abc import Iterable
from typing import Any

from numba import types
from numba.core import ir
from numba.core.compiler import Compiler

_TEXT = (types.UnicodeType, types.StringLiteral)


class MoveAsTextError(Exception):
    """The message names the line."""


class HelperPipeline(Compiler):  # type: ignore[misc]
    """For a function that the user compiles. It refuses to compare a number with a text, which is never meant."""

    def _compile_bytecode(self) -> Any:
        compiled = super()._compile_bytecode()
        # Code that numba runs through Python's objects has no types.
        for step, signature in (self.state.calltypes or {}).items():
            takes_number = isinstance(step, ir.Expr) and signature and _has(types.Integer, signature.args)
            if takes_number and self._uses_as_text(step, signature):
                raise MoveAsTextError(f"line {step.loc.line} uses a move as text, and compiled code has only numbers")
        return compiled

    def _uses_as_text(self, step: Any, signature: Any) -> bool:
        is_comparison = step.op == "binop" and step.fn in (operator.eq, operator.ne, operator.contains)
        return is_comparison and _has(_TEXT, signature.args)


class BotPipeline(HelperPipeline):
    """For a function that can run as plain Python instead. It also refuses to turn a number into a text."""

    def _uses_as_text(self, step: Any, signature: Any) -> bool:
        makes_text = step.op == "call" and isinstance(signature.return_type, _TEXT) and not _has(_TEXT, signature.args)
        return makes_text or super()._uses_as_text(step, signature)


def _has(wanted: Any, kinds: Iterable[Any]) -> bool:
    """Tells whether any of these numba types is a wanted one, or holds one."""
    for kind in kinds:
        members = getattr(kind, "types", None) or ([kind.dtype] if hasattr(kind, "dtype") else [])
        if isinstance(kind, wanted) or _has(wanted, members):
            return True
    return False
