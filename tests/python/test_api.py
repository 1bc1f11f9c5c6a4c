"""The six functions as Python callers see them: arguments, inputs, outputs and errors."""

import itertools

import ml_dtypes
import numpy as np
import pytest
from numpy.exceptions import AxisError

import ascend_reduce as ar
from ascend_reduce.functions import FUNCTIONS
from helpers import check, every_dtype, hostile_array

X = np.array([[3, 9, 9, 1], [7, 2, 7, 8], [0, 5, 4, 5]], np.float32)
CALLS = {
    "reduce_max": {"axes": 1},
    "reduce_min": {"axes": 0},
    "argmax": {"axis": 1},
    "argmin": {"axis": 0},
    "topk": {"k": 2},
    "arg_min_max": {"axis": 1},
}
every_function = pytest.mark.parametrize("op", CALLS)


def parts(result):
    return result if isinstance(result, tuple) else (result,)


def test_known_answers():
    assert ar.reduce_max(X, 1).tolist() == [9, 8, 5]
    assert ar.reduce_min(X, 0, keep_dims=True).tolist() == [[0, 2, 4, 1]]
    assert ar.argmax(X, 1).tolist() == [1, 3, 1]
    assert ar.argmax(X, 1, select_last_index=True).tolist() == [2, 3, 3]
    assert ar.argmin(X) == 8
    best = ar.topk(X, 2)
    assert best.values.tolist() == [[9, 9], [8, 7], [5, 5]]
    assert best.indices.tolist() == [[1, 2], [3, 0], [1, 3]]
    assert [part.tolist() for part in ar.arg_min_max(X, 0, get_max=False)] == [[0, 2, 4, 1], [2, 1, 2, 0]]


@every_function
@every_dtype
def test_every_function_takes_every_type(op, dtype):
    check(op, hostile_array((5, 37), dtype, seed=1), **CALLS[op])


@pytest.mark.parametrize(
    "axes", [-1, np.int8(1), np.array(0), [1, 0], (0, -1), range(2), np.array([1], np.uint16), [np.int64(-2)], None]
)
def test_forms_of_axes(axes):
    check("reduce_max", X, axes=axes)
    check("reduce_min", X, axes=axes, keep_dims=True)


@pytest.mark.parametrize("axes", [[], (), np.array([])])
def test_empty_axes_copy_or_reduce_all(axes):
    copy = ar.reduce_max(X, axes)
    assert np.array_equal(copy, X)
    assert not np.shares_memory(copy, X)
    assert ar.reduce_max(X, axes, noop_with_empty_axes=False).tolist() == 9


@every_function
def test_outputs_are_new_contiguous_native_arrays(op):
    x = np.asfortranarray(X.astype(">f4"))
    x.flags.writeable = False
    for output in parts(check(op, x, **CALLS[op])):
        assert type(output) is np.ndarray
        assert output.flags.c_contiguous
        assert output.flags.owndata
        assert output.flags.writeable
        assert output.dtype.isnative


def test_full_reductions_and_scalars_give_arrays_of_rank_0():
    for result in ar.reduce_max(X), ar.argmax(X), ar.reduce_min(2.5), ar.argmin(np.int8(3)):
        assert type(result) is np.ndarray
        assert result.shape == ()
    assert ar.reduce_min(2.5) == 2.5


def test_axis_none_flattens():
    assert ar.argmax(X, keep_dims=True).tolist() == [[1]]
    assert ar.topk(X, 3, None).indices.tolist() == [1, 2, 7]


def test_anything_that_numpy_takes(tmp_path):
    mapped = np.memmap(tmp_path / "x.bin", np.float32, "w+", shape=X.shape)
    mapped[:] = X
    for x in X.tolist(), tuple(X), mapped, memoryview(X), X.astype(np.longlong):
        assert ar.argmax(x, 1).tolist() == [1, 3, 1]


def test_arg_min_max_is_two_operators():
    x = np.array([[1, np.nan, 0]], np.float32)
    assert ar.arg_min_max(x, 1, get_max=False).indices.tolist() == [1]
    assert ar.arg_min_max(x, 1, get_max=False, keep_dims=True).indices.tolist() == [[1]]
    assert ar.arg_min_max(x, 1, get_max=False, topk=2).indices.tolist() == [[2, 0]]
    assert ar.arg_min_max(x, 1, topk=0).values.shape == (1, 0)
    assert ar.topk(x, 1, largest=False).indices.tolist() == [[2]]


@pytest.mark.parametrize(("index_dtype", "expected"), [(np.int32, "int32"), ("int32", "int32"), (int, "int64")])
def test_index_dtype(index_dtype, expected):
    assert ar.argmax(X, 0, index_dtype=index_dtype).dtype == expected
    assert ar.topk(X, 1, index_dtype=index_dtype).indices.dtype == expected


@every_dtype
def test_empty_inputs(dtype):
    for op, shape, axes in itertools.product(["reduce_max", "reduce_min"], [(0,), (0, 3), (2, 0, 3)], [0, -1, None]):
        check(op, np.zeros(shape, dtype), axes=axes)
    check("argmax", np.zeros((0, 3), dtype), axis=1)
    check("topk", np.zeros((3, 0), dtype), k=0)
    check("topk", np.zeros((0, 3), dtype), k=2)


def test_highest_rank():
    x = hostile_array((2, 1, 1, 1, 3) * 5, "int16")
    check("reduce_max", x, axes=range(0, 25, 2))
    check("argmin", x, axis=9)
    check("topk", x, k=2, axis=14)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: ar.reduce_max(X, 2), AxisError, r"axes: axis 2 .* \[-2, 1\]"),
        (lambda: ar.reduce_max(X, [0, -3]), AxisError, r"axis -3 .* \[-2, 1\]"),
        (lambda: ar.reduce_max(X, 2**70), AxisError, str(2**70)),
        (lambda: ar.reduce_max(X, range(10**15)), AxisError, "axis 2 "),
        (lambda: ar.reduce_max(1.0, 0), AxisError, "no axes"),
        (lambda: ar.argmax(1.0, -1), AxisError, "no axes"),
        (lambda: ar.topk(1.0, 1), AxisError, "no axes"),
        (lambda: ar.argmax(X.T, 2), AxisError, "axis 2 "),
        (lambda: ar.reduce_max(X, [1, -1]), ValueError, "axis -1 is repeated"),
        (lambda: ar.reduce_max(X, True), TypeError, "axes is True"),
        (lambda: ar.reduce_max(X, [np.True_]), TypeError, "axes is .*True"),
        (lambda: ar.reduce_max(X, 1.0), TypeError, "axes is 1.0"),
        (lambda: ar.reduce_max(X, "1"), TypeError, "axes is '1'"),
        (lambda: ar.reduce_max(X, [[0]]), TypeError, r"axes is \[0\]"),
        (lambda: ar.reduce_max(X, np.array([0.0])), TypeError, "axes"),
        (lambda: ar.reduce_max(X, keep_dims="no"), TypeError, "keep_dims is 'no'"),
        (lambda: ar.argmax(X, [0]), TypeError, r"axis is \[0\]"),
        (lambda: ar.argmax(X, False), TypeError, "axis is False"),
        (lambda: ar.argmax(X, index_dtype=np.uint32), TypeError, "index_dtype .* int32 or int64"),
        (lambda: ar.argmax(X, index_dtype="index"), TypeError, "index_dtype is 'index'"),
        (lambda: ar.argmax(X, index_dtype="i4,,"), TypeError, "index_dtype is 'i4,,'"),
        (lambda: ar.argmax(np.zeros((2, 0)), 1), ValueError, "axis 1 .* is empty"),
        (lambda: ar.argmin(np.zeros((2, 0))), ValueError, "^x is empty"),
        (lambda: ar.arg_min_max(X, 1, topk=5), ValueError, "^topk is 5"),
        (lambda: ar.infer_shape("argmax", "8x16"), TypeError, "must be a sequence"),
        (lambda: ar.argmax(np.broadcast_to(np.int8(0), 2**31 + 1), index_dtype="int32"), ValueError, "use int64"),
        (lambda: ar.topk(X, 5), ValueError, r"k is 5, but must be in \[0, 4\]"),
        (lambda: ar.topk(X, -1), ValueError, "k is -1"),
        (lambda: ar.topk(X, 2**64), ValueError, f"k is {2**64}"),
        (lambda: ar.topk(X, True), TypeError, "k is True"),
        (lambda: ar.topk(X, 2.0), TypeError, "k is 2.0"),
        (lambda: ar.arg_min_max(X, 0, topk=True), TypeError, "topk is True"),
        (lambda: ar.reduce_max(np.zeros((1,) * 26)), ValueError, "rank 26, but the limit is 25"),
        (lambda: ar.reduce_max(np.ma.masked_less(X, 3)), TypeError, "mask"),
        (lambda: ar.reduce_max(X.astype(np.complex64)), TypeError, "complex64, and complex numbers have no order"),
    ],
)
def test_errors_name_their_cause(call, error, message, capfd):
    with pytest.raises(error, match=message) as raised:
        call()
    assert raised.type is error
    assert capfd.readouterr().err == ""


@every_function
@pytest.mark.parametrize("dtype", [np.complex128, object, "U1", "M8[s]", "m8[s]", "V2", ml_dtypes.float8_e5m2])
def test_other_types_are_refused(op, dtype):
    with pytest.raises(TypeError, match="must be one of float16, bfloat16"):
        FUNCTIONS[op](np.zeros((2, 2), dtype), **CALLS[op])


def test_an_allocation_that_cannot_be_met_is_a_memory_error():
    with pytest.raises(MemoryError):
        ar.reduce_max(np.zeros((2**58, 0), np.uint8), 1)
