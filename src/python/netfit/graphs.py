"""Networks that are held in memory."""

from __future__ import annotations

import math
import operator
from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any

from .errors import InputError, show_notes
from .options import Names, native_options

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

WANTED = "give an (E, 2) array of edges, a list of pairs, or an igraph or NetworkX graph"
# Whole numbers up to this many for each end are looked up in a table, without sorting.
MOST_LABELS_AN_END = 4


def measure_graph(graph: Any, *, nodes: int | None = None, observe: Names | None = None,
                  threads: int | None = None, estimate: bool = False, sources: int | None = None,
                  seed: int | None = None) -> dict[str, Any]:
    """Path lengths and other observables, under the names that `netfit measure graph` gives them.

    `graph` is an (E, 2) array or DataFrame, a list of pairs, or an igraph or NetworkX graph. It is
    taken as undirected, without loops and repeated edges. The nodes of an edge list are the labels
    that it names; `nodes=N` says that they are 0 to N - 1, isolated ones included.
    `observe="aspl"` leaves out the other observables, and `observe="degrees"` gives lists.
    """
    from . import _native

    if not estimate and (sources, seed) != (None, None):
        raise InputError("sources and seed belong to an estimate; add estimate=True")
    pairs, own_nodes = pairs_of(graph)
    if nodes is not None and own_nodes is not None:
        raise InputError("this graph knows its nodes; leave out nodes")
    nodes = own_nodes if nodes is None else operator.index(nodes)
    edges, bound = numbered(array_of(pairs)) if nodes is None else (whole(array_of(pairs)), nodes)
    options = native_options(observe=observe, threads=threads, estimate=estimate, sources=sources,
                             seed=seed)
    columns = _native.measure_graph(edges, min(max(bound, 0), 2**62), nodes is not None, options)
    if "degree" in columns:
        return {name: list(cells) for name, cells in columns.items()}
    row: dict[str, Any] = {name: cells[0] for name, cells in columns.items()}
    row["distance_sum"] = math.nan if row["distance_sum"] == "nan" else int(row["distance_sum"])
    if dropped := len(edges) - row["edges"]:
        show_notes([f"edges: {row['edges']} kept; dropped: {dropped} loops, repeated or reversed"])
    return row


def pairs_of(graph: Any) -> tuple[Any, int | None]:
    """With the number of nodes, if the graph knows it. Neither library is imported."""
    if hasattr(graph, "get_edgelist"):
        return graph.get_edgelist(), graph.vcount()
    if hasattr(graph, "number_of_nodes"):
        number = {node: index for index, node in enumerate(graph)}
        return [(number[one], number[other]) for one, other in graph.edges()], len(number)
    return graph, None


def array_of(pairs: Any) -> NDArray[Any]:
    import numpy as np

    if isinstance(pairs, (str, bytes)) or not isinstance(pairs, Iterable):
        raise InputError(f"a {type(pairs).__name__} is no graph; {WANTED}")
    # Left to itself, NumPy would make the labels 1 and "1" alike.
    array = np.asarray(pairs) if hasattr(pairs, "shape") else np.array(list(pairs), dtype=object)
    if array.shape == (0,):
        return np.empty((0, 2), np.int64)
    if array.ndim != 2 or array.shape[1] != 2:
        raise InputError(f"the edges have the shape {array.shape}; {WANTED}")
    return array


def whole(array: NDArray[Any]) -> NDArray[np.int64]:
    import numpy as np

    try:
        with np.errstate(invalid="ignore"):
            edges = np.require(array, np.int64, ["C", "ALIGNED"])
        if edges is array or np.array_equal(edges, array):
            return edges
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError("an end of an edge is missing or is no whole number; check the columns")


def numbered(array: NDArray[Any]) -> tuple[NDArray[np.int64], int]:
    """The edges between small numbers, and a bound on these."""
    import numpy as np

    if array.dtype.kind in "OSU":
        numbers: dict[Hashable, int] = {}
        try:
            ends = [numbers.setdefault(label, len(numbers)) for label in array.ravel().tolist()]
            missing = any(label is None or label != label for label in numbers)
        except TypeError:  # a list has no hash, and pandas.NA no truth
            missing = True
        if missing:
            raise InputError("an end of an edge is missing or is no label; drop such rows")
        return np.array(ends, np.int64).reshape(-1, 2), len(numbers)
    if array.dtype.kind not in "iuf":
        raise InputError(f"the edges are of the type {array.dtype}; {WANTED}")
    edges = whole(array) if array.dtype.kind == "f" else np.require(array, np.int64, ["C", "ALIGNED"])
    # Seen as unsigned, a negative label is a large one.
    bound = int(edges.view(np.uint64).max()) + 1 if edges.size else 0
    if bound <= MOST_LABELS_AN_END * edges.size:
        return edges, bound
    labels, places = np.unique(edges.ravel(), return_inverse=True)
    return places.reshape(-1, 2), len(labels)
