"""One call of a user's operator, and its form as a line of JSON."""

import dataclasses
import math
from typing import Any

import numpy as np

from .. import _core
from ..dtypes import is_float, limits, to_dtype
from ..sim.operator_call import Array, Declared, Layout, Registration, each_member, members
from ..support import notation
from ..support.case_files import CaseReader

_EXAMPLE = '{"x": [32, 1000], "dtype": "float16", "alpha": 0.5}'
COUNT = "count"  # stands for the values 0, 1, 2 and so on
_SECTIONS = ("inputs", "outputs", "attributes")


@dataclasses.dataclass(frozen=True)
class Tensor:
    """`values` are repeated to fill an input, or are COUNT. Otherwise they are random, within any `range`."""

    shape: tuple[int, ...]
    dtype: str | None = None
    values: tuple[float, ...] | str | None = None
    range: tuple[float, float] | None = None

    def to_json(self) -> Any:
        extras = {name: value for name in ("values", "range") if (value := getattr(self, name)) is not None}
        return {"shape": list(self.shape), "dtype": self.dtype, **extras}

    def __str__(self) -> str:
        shown = ["0, 1, 2, ..."] if self.values == COUNT else list(self.values or ())[:8]
        values = f" of {', '.join(map(str, shown))}" if shown else ""
        return f"{self.dtype}{list(self.shape)}{values}"

    def layout(self) -> Layout:
        return self.shape, to_dtype(str(self.dtype))

    def without_data(self) -> Array:
        return np.broadcast_to(np.zeros((), self.layout()[1]), self.shape)

    def with_data(self, rng: np.random.Generator, index_limit: int) -> Array:
        """Integers of 32 bits or more may be indices, so by default they count up, and start again at the limit."""
        numbers: Array
        _, dtype = self.layout()
        if self.values == COUNT:
            return np.arange(math.prod(self.shape)).reshape(self.shape).astype(dtype)
        if self.values is not None:
            return np.resize(np.array(self.values).astype(dtype), self.shape)
        if is_float(dtype):
            numbers = rng.standard_normal(self.shape) if self.range is None else rng.uniform(*self.range, self.shape)
        elif self.range is None and dtype.itemsize >= 4:
            numbers = np.arange(math.prod(self.shape)).reshape(self.shape) % index_limit
        else:
            low, high = self.range or (0, 1 if dtype.kind == "b" else 100)
            numbers = rng.integers(int(low), int(high), self.shape, endpoint=True)
        return np.asarray(numbers).astype(dtype)


# What one declared input or output is given: a tensor, a list of them if it is dynamic, or None if it is absent.
Given = Tensor | list[Tensor] | None


@dataclasses.dataclass(frozen=True)
class Case:
    """The inference gives the outputs that `outputs` lacks."""

    inputs: dict[str, Given]
    outputs: dict[str, Given]
    attributes: dict[str, Any]
    name: str = ""

    def to_json(self) -> dict[str, Any]:
        """Gives a form that `--cases` reads."""
        sides = {side: _tensors_to_json(getattr(self, side)) for side in ("inputs", "outputs")}
        return {
            key: value for key, value in {"name": self.name, **sides, "attributes": self.attributes}.items() if value
        }

    def __str__(self) -> str:
        given = {name: " + ".join(map(str, members(value))) for name, value in (self.outputs | self.inputs).items()}
        parts = [f"{name}={given[name]}" for name in {**self.inputs, **self.outputs} if given[name]]
        parts += [f"{name}={value!r}" for name, value in self.attributes.items()]
        return (f"{self.name}: " if self.name else "") + ", ".join(parts)

    def typed(self, registration: Registration, position: int) -> "Case | None":
        """Gives the tensors the types of a registered combination, or gives None if one already has another."""
        sides = []
        for side, declared in ((self.inputs, registration.inputs), (self.outputs, registration.outputs)):
            types = {tensor.name: tensor.types[position] for tensor in declared}
            if any(each.dtype not in (None, types[name]) for name, value in side.items() for each in members(value)):
                return None
            sides.append({name: _with_type(value, types[name]) for name, value in side.items()})
        return Case(sides[0], sides[1], self.attributes, self.name)


def _tensors_to_json(side: dict[str, Given]) -> dict[str, Any]:
    return {name: each_member(Tensor.to_json, value) for name, value in side.items()}


def _with_type(value: Given, dtype: str) -> Any:
    return each_member(lambda tensor: dataclasses.replace(tensor, dtype=dtype), value)


def combinations(registration: Registration) -> list[int]:
    """Gives the position of each distinct combination of types that arrays can hold."""
    first: dict[tuple[str, ...], int] = {}
    for position, types in enumerate(zip(*(tensor.types for tensor in registration.tensors), strict=True)):
        first.setdefault(types, position)
    return [position for types, position in first.items() if set(types) <= set(_core.type_names())]


def reader(registration: Registration) -> CaseReader[Case]:
    return CaseReader(lambda value: _from_json(registration, value), _EXAMPLE)


def _from_json(registration: Registration, value: Any) -> Case:
    if not isinstance(value, dict):
        raise ValueError(f"a case must be one JSON object, such as {_EXAMPLE}")
    fields = dict(value)
    if (op := str(fields.pop("op", registration.name)).strip()) != registration.name:
        raise ValueError(f"op is {op!r}, but the operator is {registration.name}")
    name, shape, dtype = fields.pop("name", None), fields.pop("shape", None), fields.pop("dtype", None)
    given = _by_section(registration, fields)
    for tensor in registration.inputs:
        if tensor.name not in given["inputs"] and tensor.presence != "optional":
            if shape is None:
                raise ValueError(f'the input {tensor.name} needs a shape: give "{tensor.name}", or "shape" for all')
            given["inputs"][tensor.name] = [shape] if tensor.presence == "dynamic" else shape
    inputs = {tensor.name: _given(tensor, given["inputs"].get(tensor.name)) for tensor in registration.inputs}
    named = [tensor for tensor in registration.outputs if tensor.name in given["outputs"]]
    outputs = {tensor.name: _given(tensor, given["outputs"][tensor.name]) for tensor in named}
    if dtype is not None and (first := next((name for name in inputs if inputs[name]), None)):
        inputs[first] = _with_type(inputs[first], to_dtype(str(dtype)).name)
    case = Case(inputs, outputs, given["attributes"], "" if name is None else str(name))
    typed = [each for position in combinations(registration) if (each := case.typed(registration, position))]
    if not typed:
        known = sorted({" and ".join(dict.fromkeys(tensor.types)) for tensor in registration.inputs[:1]})
        raise ValueError(f"{registration.name} is not registered for these types; its first input takes {known[0]}")
    for each in typed:
        for key, given_tensors in each.inputs.items():
            for one in members(given_tensors):
                _check_numbers(key, one)
    layouts = [each_member(Tensor.layout, each) for each in typed[0].inputs.values()]
    registration.core.position(layouts, case.attributes, None)  # This raises for a wrong or missing attribute.
    return case


def _check_numbers(name: str, tensor: Tensor) -> None:
    _, dtype = tensor.layout()
    lowest, highest = limits(dtype)
    values = tensor.values if isinstance(tensor.values, tuple) else ()
    for number in [] if is_float(dtype) else [*values, *(tensor.range or ())]:
        if not (lowest <= number <= highest and number == int(number)):
            raise ValueError(f"{name} is {dtype}, which cannot hold {number}")


def _by_section(registration: Registration, fields: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """A name may stand in its section, or by itself. A section of tensors may also be a list, in the declared order."""
    names = {section: [each["name"] for each in registration.definition[section]] for section in _SECTIONS}
    given: dict[str, dict[str, Any]] = {section: {} for section in _SECTIONS}
    for section in _SECTIONS:
        values = fields.pop(section, {})
        if isinstance(values, list) and section != "attributes" and len(values) <= len(names[section]):
            values = dict(zip(names[section], values, strict=False))
        if not isinstance(values, dict) or not set(values) <= set(names[section]):
            raise ValueError(f"{section} is {values!r}, but must be an object with keys from {names[section]}")
        given[section] |= values
    for key, value in fields.items():
        home = next((section for section in _SECTIONS if key in names[section]), None)
        if home is None:
            known = ", ".join(dict.fromkeys(name for section in names.values() for name in section))
            raise ValueError(f"{registration.name} has no tensor or attribute {key!r}; it has {known}")
        if key in given[home]:
            raise ValueError(f"{key!r} is given twice")
        given[home][key] = value
    return given


def _given(declared: Declared, value: Any) -> Given:
    if value is None and declared.presence == "optional":
        return None
    if declared.presence != "dynamic":
        return _tensor(declared.name, value)
    if not isinstance(value, list) or any(isinstance(each, int) for each in value):
        raise ValueError(f"{declared.name} is dynamic, so it takes a list of shapes, such as [[8, 16], [4]]")
    return [_tensor(declared.name, each) for each in value]


def _tensor(name: str, value: Any) -> Tensor:
    fields = dict(value) if isinstance(value, dict) else {"shape": value}
    dtype, values, ends = (fields.pop(key, None) for key in ("dtype", "values", "range"))
    numbers = None if values in (None, COUNT) else np.asarray(values)
    if numbers is not None and (numbers.dtype.kind not in "biuf" or numbers.size == 0):
        raise ValueError(f"the values of {name} are {values!r}, but must be numbers, or {COUNT!r}")
    shape = fields.pop("shape", None if numbers is None else list(numbers.shape))
    if fields:
        raise ValueError(f"{name} has the key {next(iter(fields))!r}, but a tensor has shape, dtype, values and range")
    is_range = isinstance(ends, list) and len(ends) == 2 and all(isinstance(each, int | float) for each in ends)
    if ends is not None and not (is_range and ends[0] <= ends[1]):
        raise ValueError(f"the range of {name} is {ends!r}, but must be the lowest and the highest value")
    sizes = notation.integers(name, shape) if isinstance(shape, str) else shape
    sizes = tuple(sizes) if isinstance(sizes, list | tuple) else (sizes,)
    if not all(type(size) is int and size >= 0 for size in sizes):
        raise ValueError(f"the shape of {name} is {shape!r}, but must be integers that are not negative")
    flat = values if numbers is None else tuple(numbers.ravel().tolist())
    return Tensor(sizes, None if dtype is None else to_dtype(str(dtype)).name, flat, ends and tuple(ends))
