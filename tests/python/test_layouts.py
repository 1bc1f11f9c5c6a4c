"""Input that is not C-contiguous."""

import contextlib
import itertools
import signal
import tracemalloc

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided, sliding_window_view

import ascend_reduce as ar
from ascend_reduce import npu
from ascend_reduce.functions import FUNCTIONS
from helpers import DTYPES, check, hostile_array, random_array

MIB = 2**20


def check_all_functions(x, rng):
    axis = int(rng.integers(x.ndim))
    flag = bool(rng.integers(2))
    check("reduce_max", x, axes=np.flatnonzero(rng.integers(2, size=x.ndim)), keep_dims=flag)
    check("argmin", x, axis=axis, select_last_index=flag)
    check("argmax", x, select_last_index=flag, keep_dims=not flag, index_dtype="int32")
    check("arg_min_max", x, axis=axis, keep_dims=flag)
    check("arg_min_max", x, axis=None, get_max=flag)
    check("topk", x, k=int(rng.integers(x.shape[axis] + 1)), axis=axis, largest=flag)
    check("topk", x, k=2, axis=None)


@pytest.mark.parametrize("order", list(itertools.permutations(range(4))), ids=str)
def test_every_order_of_axes(order):
    rng = np.random.default_rng(order)
    check_all_functions(hostile_array((3, 1, 5, 18), rng.choice(DTYPES), rng).transpose(order), rng)


@pytest.mark.parametrize("dtype", ["uint8", "float16", "int32", "float64"])
@pytest.mark.parametrize("shape", [(16, 16), (15, 40), (131, 270), (67, 3, 2, 33), (2, 19, 3, 18)])
def test_a_result_is_turned_into_row_major_order(shape, dtype):
    x = random_array(shape, dtype)
    for order in itertools.permutations(range(x.ndim)):
        assert ar.reduce_max(x.transpose(order), []).tobytes() == x.transpose(order).tobytes()
    check("topk", x[::-1].T, k=5, axis=None)


def misaligned(x):
    moved = np.zeros(x.nbytes + 1, np.uint8)[1:].view(x.dtype).reshape(x.shape)
    moved[...] = x
    return moved


@pytest.mark.parametrize(
    "change",
    [
        lambda x: x[::2, :, 1::3],
        lambda x: x[::-1, :, ::-1],
        lambda x: x.T[1:, ::2],
        lambda x: x[:, 2, 3],
        lambda x: np.broadcast_to(x[:, :1], x.shape),
        lambda x: sliding_window_view(x, 3, axis=2),
        lambda x: x.astype(x.dtype.newbyteorder()),
        lambda x: x.astype(x.dtype.newbyteorder()).T,
        misaligned,
    ],
)
@pytest.mark.parametrize("dtype", ["float16", "int64"])
def test_other_layouts(change, dtype):
    rng = np.random.default_rng(0)
    x = change(hostile_array((4, 5, 18), dtype, rng))
    before = x.tobytes()
    check_all_functions(x, rng)
    assert x.tobytes() == before


def random_view(x, rng):
    steps = rng.choice([1, 1, 1, 2, 2, 3, -1, -1, -2], x.ndim)
    x = x[tuple(slice(None, None, step) for step in steps)][..., rng.integers(2) :]
    x = np.broadcast_to(x[..., :1], x.shape) if rng.random() < 0.1 else x
    return x.transpose(rng.permutation(x.ndim))


@pytest.mark.parametrize("dtype", ["uint8", "int16", "int32", "int64"])
def test_any_view_is_copied_exactly_on_any_threads(dtype):
    rng = np.random.default_rng(0)
    pool = random_array([2**20], dtype)
    for _ in range(100):
        shape = (2 ** (rng.dirichlet(np.ones(rng.integers(1, 5))) * rng.choice([8, 13, 20]))).astype(int)
        x = random_view(pool[: shape.prod()].reshape(shape), rng)
        with ar.config(threads=int(rng.integers(1, 4)), check=False):
            np.testing.assert_array_equal(ar.reduce_max(x, []), x, err_msg=f"strides {x.strides}")


def test_large_strided_input_is_copied_in_pieces_but_estimated_whole():
    x = random_array((2, 1100, 4100), "int32")[..., 1:]
    assert extra_mib(lambda: ar.argmax(x, 2)) < 17
    check("argmax", x, axis=2)
    with ar.profile() as profile:
        ar.reduce_max(x, 2)
    assert len(profile.launches) == 1


@pytest.mark.parametrize("seed", range(12))
def test_flat_index_into_a_transposed_array_follows_row_major_order(seed):
    x = hostile_array((7, 90, 80), ["float32", "int16", "bool"][seed % 3], seed).transpose(1, 2, 0)
    for op, last in itertools.product(["argmax", "argmin"], [False, True]):
        check(op, x, select_last_index=last)


def extra_mib(call):
    """NumPy's peak allocation during a call, beyond the result."""
    tracemalloc.start()
    try:
        result = call()
        arrays = result if isinstance(result, tuple) else [result]
        return (tracemalloc.get_traced_memory()[1] - sum(array.nbytes for array in arrays)) / MIB
    finally:
        tracemalloc.stop()


def test_a_transposed_array_is_not_copied():
    x = random_array((1024, 1024), "float32").T
    assert extra_mib(lambda: ar.reduce_max(x, 0)) < 0.1
    assert extra_mib(lambda: ar.argmax(x, 1)) < 0.1
    assert extra_mib(lambda: ar.argmax(x)) < 0.1


@pytest.mark.slow
@pytest.mark.parametrize(("stored", "axis"), [((2, 3001, 2000), 2), ((3001, 2, 2000), 1)])
def test_a_large_output_in_another_order_is_made_in_pieces(stored, axis):
    x = random_array(stored, "int32").T
    with ar.config(check=False):
        check("reduce_min", x, axes=axis)
        check("arg_min_max", x, axis=axis)
        check("topk", x[:500], k=2, axis=axis)
        assert extra_mib(lambda: ar.reduce_min(x, axis)) < 17
        assert extra_mib(lambda: ar.argmax(x, axis)) < 25


@pytest.mark.slow
@pytest.mark.parametrize("stored", [(2, 5_000_001), (5_000_001, 2)])
def test_a_flat_index_into_a_thin_transposed_array_is_found_in_pieces(stored):
    x = (random_array(stored, "int32") % 1000).T
    with ar.config(check=False):
        check("argmax", x)
        check("argmin", x, select_last_index=True)
        assert extra_mib(lambda: ar.argmax(x)) < 17


@pytest.mark.parametrize("broadcast", list(itertools.product([False, True], repeat=3))[1:], ids=str)
def test_broadcast_axes_follow_the_rules_for_ties(broadcast):
    rng = np.random.default_rng(broadcast)
    shape = (4, 5, 6)
    for dtype, order in zip(["float32", "bool", ">i8"], [(0, 1, 2), (2, 0, 1), (1, 0, 2)], strict=True):
        stored = hostile_array(np.where(broadcast, 1, shape), np.dtype(dtype).name, rng).astype(dtype)
        x = np.broadcast_to(stored, shape).transpose(order)
        for axes in ([], [0], [1], [2], [0, 2], None):
            check("reduce_min", x, axes=axes)
        for axis, flag in itertools.product([0, 1, 2, None], [False, True]):
            index_dtype = "int32" if flag else "int64"
            check("argmax", x, axis=axis, select_last_index=flag, index_dtype=index_dtype)
            check("argmin", x, axis=axis, select_last_index=not flag, index_dtype=index_dtype)
            check("arg_min_max", x, axis=axis, get_max=flag, keep_dims=flag)
            for k in (1, 3, 4) if axis is not None else (1, 3, 17, 120):
                check("topk", x, k=k, axis=axis, largest=flag, index_dtype=index_dtype)


@pytest.fixture(params=["sim", "profile", "npu"])
def anywhere(request):
    """Runs the test on each of the paths that decide for themselves how to copy the input."""
    if request.param == "npu":
        request.getfixturevalue("library")
    config = ar.config(device="npu" if request.param == "npu" else "sim", check=False)
    with config, ar.profile() if request.param == "profile" else contextlib.nullcontext():
        yield


@pytest.mark.usefixtures("anywhere")
def test_a_broadcast_axis_that_no_memory_could_hold_is_reduced_and_searched():
    rows = 2**50
    x = np.broadcast_to(np.array([4, 9, 1, 9], np.float32), (rows, 4))
    assert ar.reduce_max(x) == 9
    assert ar.reduce_min(x, 0).tolist() == [4, 9, 1, 9]
    assert ar.argmax(x, 0).tolist() == [0] * 4
    assert ar.argmin(x, 0, select_last_index=True).tolist() == [rows - 1] * 4
    assert ar.argmax(x, select_last_index=True) == 4 * rows - 1
    assert ar.argmax(x.T) == rows
    assert ar.arg_min_max(x.T, None, get_max=False) == (1, 2 * rows)
    assert ar.topk(x, 2, axis=0).indices.tolist() == [[0] * 4, [1] * 4]
    assert ar.topk(x, 3, axis=None).indices.tolist() == [1, 3, 5]
    assert ar.topk(x.T, 3, axis=None).indices.tolist() == [rows, rows + 1, rows + 2]


def test_a_kept_broadcast_axis_is_computed_once():
    row = random_array([4096], "float32")
    x = np.broadcast_to(row, (2**16, 4096))
    for op, arguments in [("reduce_max", {"axes": 1}), ("argmin", {"axis": 1}), ("topk", {"k": 2})]:
        with ar.profile() as profile:
            assert extra_mib(lambda: FUNCTIONS[op](x, **arguments)) < 0.1  # noqa: B023
            once = np.array(FUNCTIONS[op](row[None], **arguments))
        assert [launch.time_us for launch in profile.launches] == [profile.launches[1].time_us] * 2
        assert (np.array(FUNCTIONS[op](x, **arguments)) == once).all()


def windows(dtype):
    """For a type of 8 bytes, this is 38 MiB of elements in 35 KiB of memory."""
    return sliding_window_view(hostile_array([4499], dtype), 2000)


OVERLAPPING_CALLS = [
    ("reduce_max", {}),
    ("reduce_min", {"axes": 0}),
    ("argmax", {"axis": 1}),
    ("argmin", {"select_last_index": True, "index_dtype": "int32"}),
    ("arg_min_max", {"axis": None, "keep_dims": True}),
    ("topk", {"k": 3, "axis": 0}),
    ("topk", {"k": 5000, "axis": None, "largest": False}),
]


@pytest.mark.slow
@pytest.mark.usefixtures("anywhere")
@pytest.mark.parametrize(("op", "arguments"), OVERLAPPING_CALLS, ids=str)
def test_overlapping_windows_are_copied_in_pieces(op, arguments):
    x = windows("float64")
    assert extra_mib(lambda: FUNCTIONS[op](x, **arguments)) < 17
    check(op, x, **arguments)


@pytest.mark.parametrize("step", [1, -1])
def test_winners_are_carried_from_piece_to_piece(step):
    stored = np.zeros(2500 + 2000 - 1, np.int64)
    stored[[0, 2, 3000, -1]] = 7, 8, 5, 8  # the ends appear only in the first and the last windows
    x = sliding_window_view(stored[::step], 2000)
    sevens, eights, fives = (np.flatnonzero(x == value) for value in (7, 8, 5))
    with ar.config(check=False):
        assert extra_mib(lambda: ar.reduce_max(x)) < 17
        assert ar.reduce_max(x) == 8
        assert ar.reduce_min(sliding_window_view(-np.arange(4499)[::step], 2000)) == -4498
        assert ar.argmax(x) == eights[0]
        assert ar.argmax(x, select_last_index=True, index_dtype="int32") == eights[-1]
        values, indices = ar.topk(x, 1000, axis=None)
    assert indices.tolist() == [*eights, *sevens, *fives][:1000]
    assert values.tolist() == [8] * 4 + [7] + [5] * 995


@pytest.mark.slow
def test_a_k_that_is_larger_than_a_piece():
    with ar.config(check=False):
        check("topk", windows("int64"), k=3_000_000, axis=None)


@pytest.mark.slow
def test_elements_that_share_some_of_their_bytes():
    x = as_strided(random_array([400_000], "int64"), (1, 3_000_000), (8, 1))
    with ar.config(check=False):
        check("arg_min_max", x, axis=1)
        check("topk", x, k=9, index_dtype="int32")


def test_a_profile_and_a_card_see_every_piece(library, monkeypatch):
    x, sent = windows("int64"), []
    with ar.config(check=False), ar.profile() as profile:
        ar.reduce_max(x, 1)
    run = npu.run
    monkeypatch.setattr(npu, "run", lambda *call: sent.append(call[1][0].nbytes) or run(*call))
    with ar.config(device="npu"):
        ar.reduce_max(x, 1)
    assert len(profile.launches) == len(sent) > 1
    assert sum(sent) == x.nbytes


def test_a_signal_stops_a_series_of_pieces():
    x = as_strided(np.zeros(2**16, np.uint8), (2**14,) * 3, (1, 1, 1))
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
        with pytest.raises(KeyboardInterrupt):
            ar.reduce_max(x)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
