"""Makes the folder that takes the place of CANN's installation."""

from collections.abc import Sequence
from pathlib import Path

from ..sim import Operator, cache, compiler

USERS_PACKAGE = "opp/vendors/customize"  # The vendor's project template gives a package this name.
OUR_PACKAGE = "opp/vendors/ascend_reduce"

# The libraries of CANN that torch_npu and aclnn programs load. Each is a link to the one simulated runtime.
_LIBRARIES = (
    "acl_op_compiler",
    "acl_rt",
    "acl_tdt_channel",
    "ascendcl",
    "ge_runner",
    "graph",
    "hccl",
    "nnopbase",
    "opapi",
)


def _users_package(operators: Sequence[Operator]) -> dict[str, str | Path]:
    names = [operator.definition["name"] for operator in operators]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"two of the operators have the type {repeated[0]}")
    sources = [operator.parts().registration.core.aclnn() for operator in operators]
    text = compiler.preprocess("".join(source for _, source in sources), compiler.search_flags(None, ()))
    files: dict[str, str | Path] = {"lib/libcust_opapi.so": compiler.build_library([], host_units=[text])}
    for headers, _ in sources:
        files |= {f"include/{name}": header for name, header in headers.items()}
    return {f"{USERS_PACKAGE}/op_api/{name}": content for name, content in files.items()}


def make_home(operators: Sequence[Operator]) -> Path:
    """The folder is kept in the cache, so a program that was built under one command also runs under the next."""
    packages = [USERS_PACKAGE, OUR_PACKAGE] if operators else [OUR_PACKAGE]
    files: dict[str, str | Path] = {
        "include": compiler.INCLUDE_DIR,
        OUR_PACKAGE: compiler.PACKAGE_DIR / OUR_PACKAGE,
        "opp/vendors/config.ini": f"load_priority={','.join(Path(each).name for each in packages)}\n",
        # torch_npu requires that these two folders exist.
        "compiler/include": compiler.INCLUDE_DIR,
        "runtime/include": compiler.INCLUDE_DIR,
    }
    files |= {f"lib64/{library.name}": library for library in compiler.LIBRARY_DIR.glob("*.so*")}
    files |= {f"lib64/lib{name}.so": compiler.LIBRARY_DIR / "libascend_sim_acl.so" for name in _LIBRARIES}
    return cache.cached_folder(files | (_users_package(operators) if operators else {}))
