"""Each key encoding of op_kernel/common/keys keeps the order that its header promises."""

import numpy as np
import pytest

from helpers import DTYPES, FLOATS, every_dtype, random_array, special_values

COUNT = 1024


def numbers(dtype):
    """Special values, random ones, and their neighbours in each digit. There is no NaN."""
    unsigned = np.dtype(f"u{dtype.itemsize}")
    seeds = np.concatenate([special_values(dtype), random_array([40], dtype)]).view(unsigned)
    flips = [0, *(1 << bit for bit in (0, 7, 8, 19, 20, 31, 32, 39, 40) if bit < 8 * dtype.itemsize - 1)]
    x = (seeds[:, None] ^ np.array(flips if dtype != np.bool_ else [0], unsigned)).view(dtype).reshape(-1)
    with np.errstate(invalid="ignore"):
        return np.resize(x[x == x], COUNT)


def keys_of(run, name, x, arrays, key_type=np.float32, **arguments):
    return run(name, x, np.zeros((arrays, COUNT), key_type), length=COUNT, pitch=COUNT, **arguments)


def ranks(*digits):
    """Equal entries get equal ranks. The first digit is the most significant."""
    entries = list(zip(*(digit.tolist() for digit in digits), strict=True))
    rank_of = {entry: rank for rank, entry in enumerate(sorted(set(entries)))}
    return np.array([rank_of[entry] for entry in entries])


@pytest.mark.parametrize("dtype", [dtype for dtype in DTYPES if dtype.itemsize < 8], ids=str)
def test_lanes_give_their_elements_back(run, dtype):
    x = numbers(dtype)
    assert run("LanesAndBack", x, np.zeros_like(x), length=COUNT).tobytes() == x.tobytes()


@every_dtype
def test_approximate_keys_never_contradict_the_elements(run, dtype):
    x = numbers(dtype)
    [keys] = keys_of(run, "ApproximateKeys", x, 1)
    with np.errstate(invalid="ignore"):
        known = keys == keys
    assert known.all() or (dtype == np.float64 and (np.abs(x[~known]) >= 2.0**1017).all())
    assert (np.diff(ranks(keys[known])[np.argsort(ranks(x[known]))]) >= 0).all()
    if dtype not in FLOATS:
        exact = np.abs(keys) < 2**24
        np.testing.assert_array_equal(ranks(keys[exact]), ranks(x[exact]))


@every_dtype
def test_radix_keys_have_exactly_the_order_of_the_elements(run, dtype):
    x = numbers(dtype)
    np.testing.assert_array_equal(ranks(*keys_of(run, "RadixKeys", x, 3)), ranks(x))


@pytest.mark.parametrize("largest", [True, False])
def test_the_keys_of_doubles_let_every_nan_tie_and_win(run, largest):
    x = numbers(np.dtype(np.float64))
    x.view(np.uint64)[:4] = [0x7FF0000000000001, 0xFFF0000100000000, 0x7FF8000000000000, 0xFFFFFFFFFFFFFFFF]
    is_nan, values = np.arange(COUNT) < 4, np.where(np.arange(COUNT) < 4, 0, x)
    words = keys_of(run, "DoubleKeys", x, 2, np.int32, largest=largest)
    np.testing.assert_array_equal(ranks(*words), ranks(is_nan if largest else ~is_nan, values))
    np.testing.assert_array_equal(ranks(*keys_of(run, "RadixKeys", x, 3)), ranks(is_nan, values))
