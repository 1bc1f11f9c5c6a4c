"""What PyTorch must know of a function beyond its descriptor: its symbolic shape, its batching and its export."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from .. import _core
from ..operators.descriptor import Descriptor
from ..torch_arrays import to_numpy
from .types import Result, known_sizes, shape_and_dtype


class Rules:
    """The rules for a function that works along one axis, which is its argument ``axis`` or else the last one.

    The output has the shape of x, except that an integer argument such as ``k`` may give the size of that axis.
    For any other function, override ``output_shape`` and ``add_batch_axis``. For ONNX, override ``standard``.

    In this folder, ``arguments`` are the operator's arguments after x, in order, and ``given`` has the same by name.
    """

    def __init__(self, descriptor: Descriptor) -> None:
        self.descriptor = descriptor
        self.core_name = descriptor.core_name
        kinds = list(descriptor.kinds.values())
        self.tensor_positions = [at for at, kind in enumerate(kinds) if kind in ("tensor", "optional_tensor")]
        self.index_dtype_position = kinds.index("index_dtype") if "index_dtype" in kinds else None

    def by_name(self, arguments: Sequence[Any]) -> dict[str, Any]:
        return dict(zip(self.descriptor.kinds, arguments, strict=True))

    def for_binding(
        self, arguments: tuple[Any, ...], convert_tensor: Callable[[Tensor], Any] = shape_and_dtype
    ) -> tuple[Any, ...]:
        """Replaces PyTorch's tensors and types among the arguments."""
        at = self.index_dtype_position
        if at is None and not self.tensor_positions:
            return arguments
        converted = [*arguments]
        if at is not None and type(arguments[at]) is torch.dtype:
            converted[at] = to_numpy(arguments[at])
        for at in self.tensor_positions:
            converted[at] = None if arguments[at] is None else convert_tensor(arguments[at])
        return tuple(converted)

    def infer(self, shape: Sequence[Any], given: dict[str, Any], dtype: torch.dtype | None = None) -> tuple[int, ...]:
        """Runs the registered inference, which raises the error of a bad call. Symbolic sizes count as unknown."""
        arguments = self.for_binding(tuple(given.values()))
        return _core.infer_shape(
            self.core_name, known_sizes(shape), arguments, None if dtype is None else to_numpy(dtype)
        )

    def reduced_axes(self, rank: int, given: dict[str, Any]) -> list[int]:
        """For a function with ``keep_dims``, gives the axes that it removes. The registered inference finds them."""
        kept = self.infer([-1] * rank, {**given, "keep_dims": True})
        return [axis for axis, size in enumerate(kept) if size == 1]

    def reduced_shape(self, shape: Sequence[Any], given: dict[str, Any], dtype: torch.dtype) -> list[Any]:
        """``output_shape`` for a function with ``keep_dims``."""
        self.infer(shape, given, dtype)
        axes = self.reduced_axes(len(shape), given)
        sizes = enumerate(shape)
        return [1 if axis in axes else size for axis, size in sizes if given["keep_dims"] or axis not in axes]

    def output_shape(self, shape: Sequence[Any], given: dict[str, Any], dtype: torch.dtype) -> list[Any]:
        """Checks a call, and gives the shape of its outputs. The sizes and ``k`` may be symbolic."""
        symbolic = {name: value for name, value in given.items() if isinstance(value, torch.SymInt)}
        given = given | dict.fromkeys(symbolic, 0)
        self.infer(shape, given, dtype)
        # If all sizes of x are unknown, the only size that the inference knows is k.
        inferred = self.infer([-1] * len(shape), given)
        return [
            shape[axis] if size == -1 else next(iter(symbolic.values()), size) for axis, size in enumerate(inferred)
        ]

    def add_batch_axis(self, x: Tensor, given: dict[str, Any]) -> Tensor:
        """Changes ``given`` from a call on one sample to a call on ``x``, whose first axis is the batch.

        Returns the input for that call.
        """
        axis = given.get("axis", -1)
        if axis is None:
            given["axis"] = 1
            return x.unsqueeze(1).flatten(1)
        if axis >= 0:
            given["axis"] += 1
        return x

    def standard(self, x: Tensor, given: dict[str, Any]) -> Result:
        """The function in PyTorch's own operators, for ``torch.onnx.export``. ``standard.py`` has the selections."""
        raise NotImplementedError(f"{self.descriptor.name} cannot be exported, because its rules have no standard form")
