"""Makes up values of any JSON type, to put where a file should hold something else."""

from hypothesis import strategies as st

_scalars = st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=6)


def _containers_of(items):
    return st.lists(items, max_size=3) | st.dictionaries(st.text(max_size=5), items, max_size=2)


junk_values = st.recursive(_scalars, _containers_of, max_leaves=5)
