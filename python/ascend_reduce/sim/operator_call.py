"""One call of a user's operator: its tensors, and how the kernel may use each of them."""

import dataclasses
import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core, settings
from ..dtypes import to_dtype
from . import tensors

Array = NDArray[Any]
Layout = tuple[tuple[int, ...], np.dtype[Any]]

# For each output whose shape it computes, a kernel writes the rank and then up to 8 sizes.
_SHAPE_WORDS = 9


@dataclasses.dataclass(frozen=True)
class Declared:
    """A declared input or output. The lists have an entry for each registered combination."""

    name: str
    presence: str  # "required", "optional" or "dynamic"
    types: list[str]
    formats: list[str]
    initial_values: list[float]  # what CANN fills an output with; it may be empty
    on_host: bool  # The inference or the tiling reads its values.
    shape_of: str  # the input whose shape an output has, if it is declared to follow one
    computed_shape: bool


class Registration:
    """What an operator has registered for one chip."""

    def __init__(self, core: _core.UserOperator) -> None:
        self.core = core
        self.definition = core.definition()
        self.details = core.details()
        self.name: str = self.definition["name"]
        listed = zip(self.definition["inputs"] + self.definition["outputs"], self.details["tensors"], strict=True)
        self.tensors = [Declared(each["name"], each["presence"], each["types"], **more) for each, more in listed]
        self.inputs = self.tensors[: len(self.definition["inputs"])]
        self.outputs = self.tensors[len(self.inputs) :]

    def input_index(self, name: str) -> int | None:
        return next((index for index, tensor in enumerate(self.inputs) if tensor.name == name), None)


class Call:
    """`inputs` and `outputs` have an entry for each declaration: an array, a list of arrays, or None."""

    def __init__(self, registration: Registration, inputs: Sequence[Any], out: Any, attributes: dict[str, Any]) -> None:
        self.registration = registration
        self.attributes = attributes
        self._given_inputs = self._complete("inputs", inputs)
        self.inputs = [
            _convert(tensor, value) for tensor, value in zip(registration.inputs, self._given_inputs, strict=True)
        ]
        self._given_outputs: list[Any] | None = None
        if out is not None:
            only_a_list = [tensor.presence for tensor in registration.outputs] == ["dynamic"]
            is_one = only_a_list or not isinstance(out, list | tuple)
            self._given_outputs = self._complete("outputs", [out] if is_one else out)

    def input_layouts(self) -> list[Any]:
        """Leaves out the values that the host may not read, so that a plan copies nothing."""
        pairs = zip(self.registration.inputs, self.inputs, strict=True)
        return [value if tensor.on_host else each_member(_layout, value) for tensor, value in pairs]

    def output_layouts(self) -> list[Any]:
        """Gives a shape and a type for each output: those of `out`, or else what the inference says."""
        registration = self.registration
        if self._given_outputs is not None:
            return [each_member(_layout, value) for value in self._out()]
        layouts = [self._layout_of_input(tensor.name) for tensor in registration.outputs]
        unknown = [tensor for tensor in registration.outputs if registration.input_index(tensor.name) is None]
        if any(tensor.presence == "dynamic" for tensor in unknown):
            raise TypeError(f"{registration.name} has a dynamic output, so it needs out")
        inferred = self._infer(unknown) if unknown else []
        for index, tensor in enumerate(registration.outputs):
            if tensor in unknown:
                shape, type_name = inferred[index]
                if min(shape, default=0) < 0:
                    raise ValueError(f"the inference of {registration.name} leaves {tensor.name} as {shape}; pass out")
                if type_name not in _core.type_names():
                    raise TypeError(f"{tensor.name} of {registration.name} is {type_name}, which no array can hold")
                layouts[index] = shape, to_dtype(type_name)
        return layouts

    def run(self, layouts: list[Any], roles: list[str], launch: Callable[..., list[int]] | None) -> list[Any]:
        """Makes the outputs, calls `launch(inputs, outputs, shape_words)` if there is one, and gives the results."""
        registration = self.registration
        inputs = list(self.inputs)
        for index, tensor in enumerate(registration.inputs):
            if roles[index] == "in place" and not (self._given_outputs and self._is_also_output(tensor)):
                inputs[index] = each_member(
                    lambda array, name=tensor.name: _dense_for_writing(name, array), inputs[index]
                )
        outputs = self._make_outputs(inputs, layouts)
        computed = [index for index, tensor in enumerate(registration.outputs) if tensor.computed_shape]
        words = launch(inputs, outputs, len(computed) * _SHAPE_WORDS) if launch else []
        for tensor, given, used in zip(registration.inputs, self.inputs, inputs, strict=True):
            if not (self._given_outputs and self._is_also_output(tensor)):
                _copy(used, given)
        results = self._results(outputs)
        for number, index in enumerate(computed if words else []):
            rank, *sizes = words[number * _SHAPE_WORDS : (number + 1) * _SHAPE_WORDS]
            results[index] = _cut(registration.outputs[index].name, results[index], sizes[: rank & 0xFF])
        return results

    def _is_also_output(self, tensor: Declared) -> bool:
        return any(output.name == tensor.name for output in self.registration.outputs)

    def _complete(self, side: str, values: Sequence[Any]) -> list[Any]:
        declared = getattr(self.registration, side)
        if len(values) > len(declared) or any(tensor.presence != "optional" for tensor in declared[len(values) :]):
            names = ", ".join(tensor.name for tensor in declared)
            raise TypeError(f"{self.registration.name} takes the {side} {names}; got {len(values)}")
        return [value for _, value in itertools.zip_longest(declared, values)]

    def _out(self) -> list[Any]:
        pairs = zip(self.registration.outputs, self._given_outputs or [], strict=True)
        return [_convert(tensor, value, _only_an_array) for tensor, value in pairs]

    def _layout_of_input(self, name: str) -> Any:
        index = self.registration.input_index(name)
        return None if index is None else each_member(_layout, self.inputs[index])

    def _infer(self, needed: list[Declared]) -> list[tuple[tuple[int, ...], str]]:
        registration, inputs = self.registration, self.input_layouts()
        if registration.details["infers"]:
            return registration.core.infer(settings.current().core, inputs, self.attributes)
        position = registration.core.position(inputs, self.attributes, None)
        if not all(isinstance(self._layout_of_input(tensor.shape_of), tuple) for tensor in needed):
            raise ValueError(f"{registration.name} registers no shape inference, so it needs out")
        leaders = [self._layout_of_input(tensor.shape_of) or [()] for tensor in registration.outputs]
        return [
            (leader[0], tensor.types[position]) for leader, tensor in zip(leaders, registration.outputs, strict=True)
        ]

    def _make_outputs(self, inputs: list[Any], layouts: list[Any]) -> list[Any]:
        """An input that is also an output is one array. If `out` gives another, that starts as a copy of the input."""
        registration = self.registration
        outputs = (
            [each_member(_writable, value) for value in self._out()] if self._given_outputs else [None] * len(layouts)
        )
        position = registration.core.position(self.input_layouts(), self.attributes, layouts)
        for index, tensor in enumerate(registration.outputs):
            source = registration.input_index(tensor.name)
            if source is not None and self._given_outputs:
                if layouts[index] != each_member(_layout, inputs[source]):
                    raise ValueError(f"{tensor.name} is also an input, so out must give it the same shape and type")
                _copy(inputs[source], outputs[index])
                inputs[source] = outputs[index]
            elif source is not None:
                outputs[index] = inputs[source]
            elif not self._given_outputs:
                outputs[index] = np.zeros(*layouts[index])
            if tensor.initial_values:
                each_member(lambda array, value=tensor.initial_values[position]: array.fill(value), outputs[index])
        return outputs

    def _results(self, outputs: list[Any]) -> list[Any]:
        """The caller gets its own objects back. New outputs are tensors if any input is one."""
        if self._given_outputs is not None:
            return list(self._given_outputs)
        if any(tensors.is_tensor(each) for value in self._given_inputs for each in members(value)):
            from ..torch_arrays import to_tensor

            outputs = [each_member(to_tensor, value) for value in outputs]
        for index, tensor in enumerate(self.registration.outputs):
            source = self.registration.input_index(tensor.name)
            given = None if source is None else self._given_inputs[source]
            if all(isinstance(each, np.ndarray) or tensors.is_tensor(each) for each in members(given) or [None]):
                outputs[index] = given
        return outputs


def members(value: Any) -> list[Any]:
    """Gives what one declaration stands for: nothing, one tensor, or the tensors of a list."""
    return value if isinstance(value, list) else [] if value is None else [value]


def each_member(function: Callable[..., Any], value: Any) -> Any:
    """Applies a function to each of those members, and keeps the form."""
    return list(map(function, value)) if isinstance(value, list) else None if value is None else function(value)


def _convert(tensor: Declared, value: Any, to_array: Callable[[Any], Array] = np.asanyarray) -> Any:
    if tensor.presence == "dynamic":
        if not isinstance(value, list | tuple):
            raise TypeError(f"{tensor.name} is dynamic, so it takes a list of arrays; got {type(value).__name__}")
        return [to_array(tensors.unwrap(tensor.name, member)) for member in value]
    if value is None and tensor.presence != "optional":
        raise TypeError(f"{tensor.name} is None, but is not optional")
    return None if value is None else to_array(tensors.unwrap(tensor.name, value))


def _layout(array: Array) -> Layout:
    return array.shape, array.dtype


def _only_an_array(value: Any) -> Array:
    if not isinstance(value, np.ndarray):
        raise ValueError(f"out must be arrays or tensors; got {type(value).__name__}")
    return value


def _writable(array: Array) -> Array:
    if not (array.flags.carray and array.dtype.isnative):
        raise ValueError("out must be writable, C-contiguous arrays in the host's byte order")
    return array


def _dense_for_writing(name: str, array: Array) -> Array:
    if not array.flags.writeable:
        raise ValueError(f"{name} is changed in place, so it must be writable")
    return np.require(array, array.dtype.newbyteorder("="), ["C", "A"])


def _copy(source: Any, target: Any) -> None:
    for one, other in zip(members(source), members(target), strict=True):
        if one is not other:
            other[...] = one


def _cut(name: str, result: Any, shape: list[int]) -> Any:
    if result is None:
        return None
    if math.prod(shape) > math.prod(result.shape):
        raise RuntimeError(f"the kernel gave {name} the shape {shape}, but it has room for only {list(result.shape)}")
    return result.reshape(-1)[: math.prod(shape)].reshape(shape)
