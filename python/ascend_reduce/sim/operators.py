"""Builds and runs a user's whole operator, with its registration, inference, tiling and kernel."""

import dataclasses
import math
import numbers
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from .. import _core, settings
from .compiler import StrPath, search_flags
from .headers import Headers
from .host_build import HostBuild
from .macros import define_flags
from .operator_call import Call, Registration, members
from .operator_kernel import KernelBuilder
from .project import Project


@dataclasses.dataclass(frozen=True)
class OperatorPlan:
    """What an operator's tiling has decided. All of it is zero if every output is empty, since nothing is launched."""

    tiling_key: int = 0
    block_dim: int = 0
    workspace_bytes: int = 0  # with the 16 MiB that the system takes
    tiling_data: bytes = dataclasses.field(default=b"", repr=False)


@dataclasses.dataclass(frozen=True)
class _Options:
    auto_sync: bool
    static_shape: bool
    debug: bool
    in_place: list[str]
    optional_outputs: list[str]
    formats: dict[str, str]


class Parts(NamedTuple):
    registration: Registration
    kernels: KernelBuilder


class Operator:
    """What `load_op` returns.

    Attributes:
        definition: Its registration, in the form of ``ar.op_def``.
        sources: The files of host code that were built.
    """

    def __init__(
        self, project: Project, headers: Headers, name: str | None, jobs: int | None, options: _Options
    ) -> None:
        self.project = project
        self.headers = headers
        self.options = options
        build = HostBuild(project, headers, options.debug, jobs)
        self.host_library, self._name = build.run(name)
        self.sources = build.sources
        self._chips: dict[str, Parts] = {}
        registration, _ = self.parts()
        self.definition = registration.definition
        sides = {"in_place": registration.inputs, "optional_outputs": registration.outputs}
        for option, tensors in (sides | {"formats": registration.tensors}).items():
            names = [tensor.name for tensor in tensors]
            if unknown := [each for each in getattr(options, option) if each not in names]:
                raise ValueError(f"{option} has {unknown[0]!r}, but must name one of {', '.join(names)}")

    def __repr__(self) -> str:
        names = (each["name"] for each in self.definition["inputs"] + self.definition["attributes"])
        return f"{self.definition['name']}({', '.join(names)})"

    def __call__(self, /, *inputs: Any, out: Any = None, **attributes: Any) -> Any:
        """Runs the inference, the tiling and the kernel, and returns the output, or a tuple if there are several.

        A tensor is a NumPy array or a PyTorch tensor. An optional one may be None, or left out at the end; a dynamic
        one is a list. The kernel is built when a call first needs it for its types and tiling key. With `out` the
        inference is skipped, as in an aclnn call. A dynamic output needs it.
        """
        registration, kernels = self.parts()
        call = Call(registration, inputs, out, attributes)
        layouts, roles = call.output_layouts(), self.roles(registration)
        if (tiling := _tile(call, layouts)) is None:
            outputs = call.run(layouts, roles, None)
        else:
            library = kernels.library(registration.core.position(call.input_layouts(), attributes, layouts), tiling.key)
            fixed = settings.current().core, self.options.auto_sync, library, tiling

            def launch(inputs: list[Any], outputs: list[Any], shape_words: int) -> list[int]:
                return registration.core.launch(*fixed, inputs, attributes, outputs, roles, shape_words)

            outputs = call.run(layouts, roles, launch)
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    def plan(self, /, *inputs: Any, out: Any = None, **attributes: Any) -> OperatorPlan:
        """Takes the arguments of a call, and runs its inference and its tiling. It builds and runs no kernel."""
        call = Call(self.parts().registration, inputs, out, attributes)
        tiling = _tile(call, call.output_layouts())
        if tiling is None:
            return OperatorPlan()
        return OperatorPlan(tiling.key, tiling.block_dim, tiling.workspace_bytes, tiling.data)

    def parts(self) -> Parts:
        """For this package's own use. An operator may register other types, or another kernel, for each chip."""
        current, options = settings.current(), self.options
        if current.soc not in self._chips:
            registration = Registration(
                _core.UserOperator(self.host_library, self._name, current.core, options.formats)
            )
            kernels = KernelBuilder(self.project, self.headers, registration, options.static_shape, options.debug)
            self._chips[current.soc] = Parts(registration, kernels)
        return self._chips[current.soc]

    def roles(self, registration: Registration) -> list[str]:
        """For this package's own use. Says how the kernel may use each declared tensor."""
        written = {*self.options.in_place, *(tensor.name for tensor in registration.outputs)}
        roles = ["in place" if tensor.name in written else "input" for tensor in registration.inputs]
        for tensor in registration.outputs:
            if tensor.initial_values or registration.input_index(tensor.name) is not None:
                roles.append("in place")
            elif tensor.presence == "optional" or tensor.computed_shape or tensor.name in self.options.optional_outputs:
                roles.append("optional output")
            else:
                roles.append("output")
        return roles


def _tile(call: Call, layouts: list[Any]) -> _core.Tiling | None:
    """CANN neither tiles nor launches a call whose outputs are all empty, unless the operator asks for it."""
    registration = call.registration
    sizes = [math.prod(shape) for layout in layouts for shape, _ in members(layout)]
    if registration.outputs and not any(sizes) and not registration.details["launches_when_empty"]:
        return None
    return registration.core.tile(settings.current().core, call.input_layouts(), call.attributes, layouts)


def _names(option: str, names: Iterable[str]) -> list[str]:
    if isinstance(names, str):
        raise TypeError(f"{option} is a list of names, not one: write [{names!r}]")
    return list(names)


def project_headers(project: Project, defines: Mapping[str, object] | None, include_dirs: Iterable[StrPath]) -> Headers:
    own = [f"-I{project.folder / folder}" for folder in ("op_kernel", "op_host", "")]
    *given, simulators = search_flags(defines, include_dirs)
    return Headers(project, [*define_flags(project.text_macros), *given, *own, simulators])


def load_op(
    path: StrPath,
    name: str | None = None,
    *,
    sources: Iterable[StrPath] = (),
    exclude: Iterable[StrPath] = (),
    include_dirs: Iterable[StrPath] = (),
    defines: Mapping[str, object] | None = None,
    auto_sync: bool = True,
    static_shape: bool = False,
    in_place: Iterable[str] = (),
    optional_outputs: Iterable[str] = (),
    formats: Mapping[str, str] | None = None,
    debug: bool = False,
    jobs: int | None = None,
) -> Operator:
    """Builds the operator in a folder that has ``op_host/`` and ``op_kernel/``.

    Headers and host code that it uses from elsewhere in its project are found, and files for other chips are skipped.

    Args:
        name: The operator's registered type; needed only if the folder has several.
        sources: More files or folders of host code. A relative path may start at the operator's folder.
        exclude: Files, folders or glob patterns that are not to be built.
        in_place: The inputs that the kernel may write, apart from those that are also declared as outputs.
        optional_outputs: The outputs that may stay unwritten, apart from those that are declared OPTIONAL.
        formats: The formats of some tensors, such as ``{"x": "NCHW"}``. The default is ND where that is registered.
        jobs: The most compilers that run at once; by default one for each processor.
        include_dirs, defines, auto_sync, static_shape, debug: As for `build`.

    Raises:
        CompileError: With the compiler's message.
    """
    if jobs is not None and (not isinstance(jobs, numbers.Integral) or isinstance(jobs, bool) or jobs < 1):
        raise ValueError(f"jobs is {jobs!r}, but must be at least 1, or None")
    written, optional = _names("in_place", in_place), _names("optional_outputs", optional_outputs)
    options = _Options(bool(auto_sync), bool(static_shape), bool(debug), written, optional, dict(formats or {}))
    project = Project(path, sources, exclude)
    return Operator(project, project_headers(project, defines, include_dirs), name, jobs, options)
