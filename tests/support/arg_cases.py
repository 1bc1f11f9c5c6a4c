"""Shapes that reach each of ArgMinMax's strategies, and input that tells a wrong index from a right one."""

import functools
import math

import numpy as np

import ascend_reduce as ar
from helpers import SMALLEST_UB, check, hostile_array, random_array, special_values

COLUMN_STRATEGIES = [
    "wide-columns",
    "stacked-columns",
    "narrow-columns",
    "gathered-columns",
    "stacked-columns+merge",
    "narrow-columns+merge",
]
ROW_STRATEGIES = [
    "block-rows",
    "transposed-rows",
    "rows",
    "long-rows",
    "list-chunks+search-chunks",
    "long-rows+merge",
]

# Small chips give small inputs several tiles, several tasks a core, and uneven shares.
CHIPS = [
    {"cores": 1, "ub_bytes": SMALLEST_UB},
    {"cores": 3, "ub_bytes": SMALLEST_UB},
    {"cores": 7, "ub_bytes": 48 * 1024},
    {},
]


def strategies_of(dtype):
    """Windows need keys of float32, and 64-bit types have no exact reduction along rows."""
    if dtype.itemsize == 8:
        approximate = ("rows", "window-rows", "long-rows", "long-rows+merge")
        return [*COLUMN_STRATEGIES, *(f"approximate-{name}" for name in approximate)]
    if dtype == np.bool_:
        return [
            *COLUMN_STRATEGIES,
            *ROW_STRATEGIES[:3],
            "row-heads",
            *(f"row-heads+{name}" for name in ROW_STRATEGIES[4:]),
        ]
    if dtype in (np.int32, np.uint32):
        return [*COLUMN_STRATEGIES, *ROW_STRATEGIES, "approximate-window-rows"]
    half_keys = dtype.itemsize == 1 or dtype == np.float16
    return [*COLUMN_STRATEGIES, *ROW_STRATEGIES, *([] if half_keys else ["window-rows"])]


def random_shape(rng, most):
    """[outer, length, inner] of up to about `most` elements, often at or beside a multiple of a block or a repeat."""
    if rng.random() < 0.1:  # many tiny rows
        length = int(rng.choice([rng.integers(2, 65), 8, 16, 24, 32, 48]))
        return int(rng.integers(1, most // length + 2)), length, 1
    shares = rng.dirichlet([1, 1.5, 1]) * [rng.random() < 0.7, 1, rng.random() < 0.55]
    sizes = np.exp(shares / shares.sum() * math.log(most) * rng.random() ** 0.25)
    units = rng.choice([1, 1, 8, 32, 64, 128], 3)
    return tuple(
        int(size // unit * unit + rng.integers(-1, 2)) if size > 2 * unit else int(size)
        for size, unit in zip(sizes, units, strict=True)
    )


@functools.cache
def cases_by_strategy(dtype, each=4):
    """For each strategy, the first few (shape, chip) of a seeded search. So the cases follow the planner's choices."""
    rng = np.random.default_rng(0)
    found = {strategy: [] for strategy in strategies_of(dtype)}
    for attempt in range(20_000):
        shape = random_shape(rng, (60_000 + 200 * attempt) // dtype.itemsize)
        chip = CHIPS[attempt % len(CHIPS)]
        with ar.config(**chip):
            cases = found.get(ar.plan("argmax", shape, dtype, axis=1).strategy)
        if cases is not None and len(cases) < each and shape[1] > 1:
            cases.append((shape, chip))
        if all(len(cases) == each for cases in found.values()):
            return found
    raise AssertionError(f"too few shapes for {[name for name, cases in found.items() if len(cases) < each]}")


def planted(shape, dtype, rng):
    """Random input in which each output has a special value, or two, in a few places: often the ends of the axis."""
    outer, length, inner = shape
    x = random_array(shape, dtype, rng)
    special = special_values(dtype)
    for _ in range(2):
        value = special[rng.integers(special.size, size=(outer, 1, inner))]
        places = np.clip(rng.integers(-length // 8, length + length // 8 + 1, (outer, 3, inner)), 0, length - 1)
        np.put_along_axis(x, places, value, axis=1)
    return x


def tricky(shape, dtype, rng):
    return (planted if rng.random() < 0.4 else hostile_array)(shape, dtype, rng)


def check_both_ends(x, get_max, index_dtype=np.int64):
    """The first winner with its value, and the last winner, along axis 1."""
    check("arg_min_max", x, axis=1, get_max=get_max, index_dtype=index_dtype)
    check("argmax" if get_max else "argmin", x, axis=1, select_last_index=True, index_dtype=index_dtype)
