"""Lists the names that compiled Python code mentions, in its inner functions too."""

import dis
from collections.abc import Iterator
from types import CodeType

_LOADS_ATTRIBUTE = {"LOAD_ATTR", "LOAD_METHOD"}
_IMPORTS_BY_TEXT = {"import_module", "__import__"}


def names_in(code: CodeType) -> list[str]:
    """Returns the global names and the attributes."""
    return [name for each in _with_inner_code(code) for name in each.co_names]


def global_names_in(code: CodeType) -> list[str]:
    return _names_after("LOAD_GLOBAL", code)


def dotted_globals_in(code: CodeType) -> list[list[str]]:
    """Returns each use of a global name, with the attributes that are read right after it, as in `np.linalg.norm`."""
    uses: list[list[str]] = []
    is_after_global = False
    for each in _with_inner_code(code):
        for instruction in dis.get_instructions(each):
            if instruction.opname == "LOAD_GLOBAL":
                uses.append([instruction.argval])
                is_after_global = True
            elif is_after_global and instruction.opname in _LOADS_ATTRIBUTE and not instruction.is_jump_target:
                uses[-1].append(instruction.argval)
            elif instruction.opname != "EXTENDED_ARG" or instruction.is_jump_target:
                is_after_global = False
    return uses


def imported_packages_in(code: CodeType) -> set[str]:
    """Returns the top-level names that it imports. Beside `import_module`, any text may be such a name."""
    modules = _names_after("IMPORT_NAME", code)
    if _IMPORTS_BY_TEXT.intersection(names_in(code)):
        modules += [text for each in _with_inner_code(code) for text in each.co_consts if isinstance(text, str)]
    packages = {module.partition(".")[0] for module in modules}
    return {package for package in packages if package.isidentifier()}


def has_imports(code: CodeType) -> bool:
    return bool(_names_after("IMPORT_NAME", code))


def _names_after(operation: str, code: CodeType) -> list[str]:
    instructions = (instruction for each in _with_inner_code(code) for instruction in dis.get_instructions(each))
    return [instruction.argval for instruction in instructions if instruction.opname == operation]


def _with_inner_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner_code(constant)
