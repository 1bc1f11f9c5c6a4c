"""All that the rest of the package needs to know about one function."""

import functools
import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from .. import _core
from .options import Option
from .results import Result

Shape = tuple[int, ...]

# The types that most of CANN's own operators accept on A2 and A3.
CANN_NUMBERS = frozenset({"float16", "bfloat16", "float32", "float64", "int8", "uint8", "int16", "int32", "int64"})

_BOUND_FUNCTIONS = _core.functions()


@functools.cache
def parameters_after_x(function: Callable[..., Any]) -> list[inspect.Parameter]:
    return list(inspect.signature(function).parameters.values())[1:]


class CannCall(NamedTuple):
    """A call of CANN's own ``aclnn<name>`` that does the same work as a call of ours.

    It always keeps the reduced axes, which does not change its kernel.

    Attributes:
        shape: The shape of its input. That is flat if our call has ``axis=None``.
        attributes: Its arguments between the input and the outputs.
        op: With ``keywords``, the call of our function whose reference gives the right values.
        index_dtype: The type of its indices, or None if it has none.
        has_values: Whether it has an output for the values.
    """

    name: str
    shape: Shape
    attributes: list[Any]
    op: str
    keywords: dict[str, Any]
    index_dtype: Any = None
    has_values: bool = True


class Descriptor(NamedTuple):
    """The commands, ``plan``, ``verify``, PyTorch and the tests all work from this description of a function.

    Attributes:
        function: The public function. Its first parameter is the input x.
        operator: The registered operator that it calls.
        outputs: What it returns. Two outputs are a ``ValuesAndIndices``.
        reference: The same function in plain NumPy. It gets x, and every other argument by name.
        options: The command-line option for each parameter after x.
        examples: Shapes and keywords of some valid calls. The tests run them through every interface. ``verify`` runs
            them too, unless ``verify/builtin.py`` searches for this operator's cases.
        to_operands: Turns all arguments after x into the operator's inputs and attributes. This is needed if a
            parameter for a tensor also accepts a number or None.
        compare: This is needed if more than one result is right. ``compare(result, x, **arguments)`` says what is
            wrong, or returns None. Without it, a result must equal the reference's.
        cann_types: The names of CANN's own operators that do the same work, and the types that each accepts.
        cann_call: ``cann_call(shape, **arguments)`` chooses one of those for a call, or returns None.
    """

    function: Callable[..., Any]
    operator: str
    outputs: tuple[Literal["values", "indices"], ...]
    reference: Callable[..., Result]
    options: Mapping[str, Option]
    examples: Sequence[tuple[Shape, dict[str, Any]]]
    to_operands: Callable[..., tuple[Any, ...]] = lambda *arguments: arguments
    compare: Callable[..., str | None] | None = None
    cann_types: Mapping[str, Collection[str]] = {}
    cann_call: Callable[..., CannCall | None] = lambda *_, **__: None

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def core_name(self) -> str:
        """The name under which ``_core`` runs it. A function without code in the binding calls its operator by type."""
        return self.name if self.name in _BOUND_FUNCTIONS else self.operator

    @property
    def dtype_names(self) -> list[str]:
        """The types that x may have."""
        return _BOUND_FUNCTIONS[self.core_name][0]

    @property
    def kinds(self) -> dict[str, str]:
        """The kind of each parameter after x, in order. python/binding/ops/function.h explains the kinds."""
        return _BOUND_FUNCTIONS[self.core_name][1]

    def describe_operands(self, operands: tuple[Any, ...]) -> str:
        """Writes the operands that differ from their defaults, as in "k=50, axis=1", for a profile."""
        texts = []
        plain = _core.normalize_arguments(self.core_name, operands)
        for parameter, value in zip(parameters_after_x(self.function), plain, strict=True):
            if isinstance(value, np.ndarray) and value.ndim > 0:
                texts.append(f"{parameter.name}={value.dtype}{list(value.shape)}")
            elif parameter.default is parameter.empty or value != parameter.default:
                texts.append(f"{parameter.name}={value!s}")
        return ", ".join(texts)
