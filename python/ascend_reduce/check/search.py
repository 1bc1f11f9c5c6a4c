"""Finds calls that an operator accepts, from nothing but its definition and its refusals.

A guess says how each tensor's shape follows from one main shape, and gives the attributes' values. The first guess
gives every tensor the main shape. If the operator refuses that, the search changes one thing at a time. A refusal that
has not been seen before means that the change got past a check, so the search goes on from there.

An operator may accept any shape for a tensor, and still rely on one. So the accepted guess is also run once, on
aligned sizes. If the kernel does not fit such a tensor, its other shapes are tried.
"""

import collections
import dataclasses
import itertools
import math
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ..sim.operator_call import Declared, members
from .cases import Case, Given, Tensor
from .planner import Planned, Planner

Shape = tuple[int, ...]

# (rows, columns): around the 32-byte block, the 256-byte repeat, the number of cores and the unified buffer. Many
# operators take only aligned rows, so those are here too.
AWKWARD_SIZES = [
    *[(1, 1), (3, 5), (1, 255), (49, 17), (5, 1000), (97, 257), (4099, 3), (3, 20001), (1, 70001)],
    *[(1, 128), (7, 64), (49, 256), (1001, 32), (2, 4096), (100, 2048), (3, 32768)],
]
_FIRST_SIZES = [(16, 128), (64, 64), (8, 1024), (4, 32), (1, 8), (16, 4), (16, 3), (16, 2)]
_RANKS = [2, 3, 4, 5]

# The larger come first, because a kernel that is given too much data does no harm.
_FORMS: dict[str, Callable[[Shape], Shape]] = {
    "all": lambda shape: shape,
    "last": lambda shape: shape[-1:],
    "rows": lambda shape: shape[:-1],
    "column": lambda shape: (*shape[:-1], 1),
    "one row": lambda shape: (1, *shape[-1:]),
    "first": lambda shape: shape[:1],
    "channels": lambda shape: shape[1:2],
    "first two": lambda shape: shape[:2],
    "square": lambda shape: shape[-1:] * 2,
    "half": lambda shape: (*shape[:-1], -(-shape[-1] // 2)),
    "double": lambda shape: (*shape[:-1], 2 * shape[-1]),
    "more axes": lambda shape: (*shape[:-1], 4, shape[-1]),
    "points": lambda shape: (*shape[:-1], 2),
    "triples": lambda shape: (*shape[:-1], 3),
    "flat": lambda shape: (math.prod(shape),),
    "one": lambda shape: (1,),
    "pair": lambda shape: (2,),
    "axes": lambda shape: (len(shape),),
    "axis pairs": lambda shape: (len(shape), 2),
    "bounds": lambda shape: (2 * len(shape),),
    "scalar": lambda shape: (),
}
_USUAL_FORMS = {"gamma|beta|weight|bias|smooth": "last", "rstd|mean": "column"}  # by words in a tensor's name
_HOST_VALUES = [1, 0, 2, -1]
_ATTRIBUTE_VALUES: dict[str, list[Any]] = {
    "bool": [False, True],
    "int": [1, 0, -1, 2, 4, 8],
    "float": [1.0, 0.5],
    "string": ["", "none", "mean", "NCHW", "NCDHW"],
    "list of int": [[1], [0], [-1], *([size] * length for length in range(2, 7) for size in (1, 2, 0))],
    "list of float": [[1.0] * length for length in range(1, 5)],
    "list of bool": [[False]],
    "list of list of int": [[[0, 0]] * length for length in range(1, 5)],
}
_LIST_LENGTH = 2
_MAX_ELEMENTS = 1 << 21
_MAX_WORKSPACE_BYTES = 1 << 29
_MAX_TRIES = 3000
_MAX_CRASHES = 20

# The keys are ("rank",), ("sizes",), ("inputs", name), ("values", name), ("outputs", name) and ("attributes", name).
Guess = dict[tuple[str, ...], Any]


class Search:
    """`misfits` runs a call, and gives the names of the tensors that the kernel overruns or leaves partly unwritten."""

    def __init__(self, planner: Planner, misfits: Callable[[Planned], set[str]]) -> None:
        self._misfits = misfits
        self._planner = planner
        self._registration = planner.registration
        self._known: list[Guess] = []  # what has worked for other types
        self._failures = 0

    def cases(self, position: int) -> list[Planned]:
        """Gives the awkward calls for one combination of types. If none is accepted, it gives the first attempt."""
        start = self._start(position)
        guess = self._find(start, position)
        if guess is None:
            return [self._try(start, position)]
        guesses = [start] if self._try(start, position).crashed else []
        guesses += [guess | {("sizes",): sizes} for sizes in [guess["sizes",], *AWKWARD_SIZES]]
        if (fuller := self._with_optional_inputs(guess, position)) != guess:
            fuller = self._fitted(fuller, position)
            guesses += [fuller | {("sizes",): sizes} for sizes in [guess["sizes",], *AWKWARD_SIZES[1::3]]]
        return list({str(each.case): each for each in (self._try(one, position) for one in guesses)}.values())

    def _start(self, position: int) -> Guess:
        guess = self._first_guess(with_outputs=False)
        needs_outputs = self._try(guess, position).problem.endswith(("needs out", "pass out"))
        return self._first_guess(with_outputs=True) if needs_outputs else guess

    def _find(self, start: Guess, position: int) -> Guess | None:
        for guess in self._known:
            if not self._try(guess, position).problem:
                return guess
        # A search that has failed for some types seldom succeeds for the others.
        tries, crashes = _MAX_TRIES >> min(self._failures, 4), 0
        queue, seen = collections.deque([start]), set()
        while queue and tries > 0 and crashes < _MAX_CRASHES:
            guess = queue.popleft()
            planned = self._try(guess, position)
            if not planned.problem:
                self._known.append(self._fitted(self._with_usual_forms(guess, position), position))
                return self._known[-1]
            tries, crashes = tries - 1, crashes + planned.crashed
            if _signature(planned) not in seen:
                seen.add(_signature(planned))
                queue.extend(self._neighbours(guess))
        self._failures += 1
        return None

    def _first_guess(self, with_outputs: bool) -> Guess:
        registration = self._registration
        guess: Guess = {("rank",): _RANKS[0], ("sizes",): _FIRST_SIZES[0]}
        for tensor in registration.inputs:
            guess["inputs", tensor.name] = None if tensor.presence == "optional" else "one" if tensor.on_host else "all"
            if tensor.on_host:
                guess["values", tensor.name] = _HOST_VALUES[0]
        for tensor in registration.outputs if with_outputs else []:
            if registration.input_index(tensor.name) is None:
                guess["outputs", tensor.name] = "all"
        for attribute in registration.definition["attributes"]:
            if attribute["required"]:
                guess["attributes", attribute["name"]] = _ATTRIBUTE_VALUES[attribute["type"]][0]
        return guess

    def _neighbours(self, guess: Guess) -> Iterator[Guess]:
        yield _usual_forms(guess)
        choices: dict[tuple[str, ...], list[Any]] = {("rank",): _RANKS}
        tensors = _guessed_tensors(guess)
        choices |= {key: list(_FORMS) for key in tensors}
        choices |= {key: _HOST_VALUES for key in guess if key[0] == "values"}
        for attribute in self._registration.definition["attributes"]:
            choices["attributes", attribute["name"]] = _ATTRIBUTE_VALUES[attribute["type"]]
        choices["sizes",] = _FIRST_SIZES
        for key, values in choices.items():
            yield from (guess | {key: value} for value in values if value != guess.get(key))
        # Tensors that belong together, such as gamma and beta, must often change together.
        for form in _FORMS:
            for pair in itertools.pairwise(tensors):
                yield guess | dict.fromkeys(pair, form)
        first = next(key for key in guess if key[0] in ("inputs", "outputs"))
        yield from (guess | {first: form} for form in _FORMS)
        yield guess | {("rank",): 1}  # This comes last, because it leaves only one row to test.

    def _with_usual_forms(self, guess: Guess, position: int) -> Guess:
        """An operator may accept weights of the main shape, but then it sees only one row. Their usual shape is safe to
        use if the tiling reads it."""
        changed = _usual_forms(guess)
        planned = self._try(changed, position)
        return changed if not planned.problem and planned.plan != self._try(guess, position).plan else guess

    def _with_optional_inputs(self, guess: Guess, position: int) -> Guess:
        for key in [key for key, form in guess.items() if form is None]:
            usual = _usual_forms(guess | {key: "all"})[key]
            fuller = (guess | {key: form} for form in [usual, *_FORMS])
            guess = next((each for each in fuller if not self._try(each, position).problem), guess)
        return guess

    def _fitted(self, guess: Guess, position: int) -> Guess:
        misfits = self._misfits(self._try(guess, position))
        for key in _guessed_tensors(guess):
            for changed in (guess | {key: form} for form in _FORMS if key[1] in misfits):
                planned = self._try(changed, position)
                if not planned.problem and key[1] not in (found := self._misfits(planned)):
                    guess, misfits = changed, found
                    break
        return guess

    def _try(self, guess: Guess, position: int) -> Planned:
        registration = self._registration
        shape = _main_shape(guess["rank",], *guess["sizes",])

        def given(side: str, tensor: Declared) -> Given:
            if (form := guess[side, tensor.name]) is None:
                return None
            value = guess.get(("values", tensor.name)) if side == "inputs" else None
            one = Tensor(_FORMS[form](shape), tensor.types[position], None if value is None else (value,))
            return [one] * _LIST_LENGTH if tensor.presence == "dynamic" else one

        inputs = {tensor.name: given("inputs", tensor) for tensor in registration.inputs}
        outputs = {
            each.name: given("outputs", each) for each in registration.outputs if ("outputs", each.name) in guess
        }
        outputs |= {each.name: inputs[each.name] for each in registration.outputs if outputs and each.name in inputs}
        attributes = {key[1]: value for key, value in guess.items() if key[0] == "attributes"}
        case = Case(inputs, outputs, attributes)
        planned = Planned(case) if _is_too_large(inputs.values()) else self._planner.plan(case, position)
        if _is_too_large([*inputs.values(), *planned.outputs]) or planned.plan.workspace_bytes > _MAX_WORKSPACE_BYTES:
            return Planned(case, "the call is too large to be worth simulating")
        if not planned.problem and planned.plan.block_dim == 0:
            return dataclasses.replace(planned, problem="every output is empty")
        return planned


def _guessed_tensors(guess: Guess) -> list[tuple[str, ...]]:
    """The first tensor always has the main shape."""
    return [key for key in guess if key[0] in ("inputs", "outputs")][1:]


def _usual_forms(guess: Guess) -> Guess:
    """Changes the tensors whose names suggest another form than that of the main shape."""
    keys = _guessed_tensors(guess)
    usual = {key: form for key in keys for words, form in _USUAL_FORMS.items() if re.search(words, key[1].lower())}
    return guess | {key: form for key, form in usual.items() if guess[key] == "all"}


def _is_too_large(tensors: Iterable[Given]) -> bool:
    return any(math.prod(tensor.shape) > _MAX_ELEMENTS for given in tensors for tensor in members(given))


def _main_shape(rank: int, rows: int, columns: int) -> Shape:
    return (rows * columns,) if rank == 1 else (*(2, 1, 1)[: rank - 2], rows, columns)


def _signature(planned: Planned) -> str:
    """Gives a refusal without the numbers in it, apart from those of lines."""
    return re.sub(r"(?<![:\w])[-\d][\d, ]*", "", planned.problem)
