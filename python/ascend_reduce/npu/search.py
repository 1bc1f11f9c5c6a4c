"""Finds the installed package where CANN looks for it.

CANN loads the package's kernels itself. A package that CANN does not find would load here and then fail in every call.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from .errors import DeviceError

_VENDOR = "ascend_reduce"
_LIBRARY = "op_api/lib/libcust_opapi.so"
_OUR_SYMBOL = b"aclnnArgTopK"  # No operator of CANN has this name.


def _vendor_folders(opp: str, home: str) -> Iterator[Path]:
    """CANN uses only ASCEND_OPP_PATH. The simulated runtime needs no variable but ASCEND_HOME_PATH."""
    if opp:
        yield Path(opp, "vendors")
    if home and os.access(Path(home, "include/ascend_sim"), os.F_OK):  # Unlike exists(), this never raises.
        yield Path(home, "opp/vendors")


def _listed(config: Path) -> list[str]:
    """Gives the names in the first line like ``load_priority=a,b``. Like CANN, this keeps any spaces around them."""
    for line in config.read_text("utf-8", "surrogateescape").splitlines():
        if "priority" in line and not line.startswith("#"):
            return [name for name in line.partition("=")[2].split(",") if name]
    return []


def _no_permission(error: PermissionError) -> str:
    return (
        f"this user may not read {error.filename}; by default the installer gives access only to its own user and "
        "group, so install again with --install-for-all"
    )


def find_library(custom: str, opp: str, home: str) -> Path:
    """Finds the package's aclnn library, from ASCEND_CUSTOM_OPP_PATH, ASCEND_OPP_PATH and ASCEND_HOME_PATH."""
    packages = [Path(entry) for entry in custom.split(":") if entry]
    places = list(packages)
    causes = []  # CANN skips a package that it cannot use, so these matter only if no other is found.
    for vendors in _vendor_folders(opp, home):
        places.append(vendors / _VENDOR)
        try:
            config = vendors / "config.ini"
            names = _listed(config) if config.is_file() else []
            packages += [vendors / name for name in names]
            if _VENDOR not in names and (vendors / _VENDOR).is_dir():
                causes.append(f"CANN ignores {vendors / _VENDOR}, because load_priority in {config} does not list it")
        except PermissionError as error:
            causes.append(_no_permission(error))
    for package in packages:
        try:
            content = (package / _LIBRARY).read_bytes()  # Loading another vendor's library would run its code.
        except PermissionError as error:
            causes.append(_no_permission(error))
        except OSError:
            continue
        else:
            if package.name == _VENDOR or _OUR_SYMBOL in content:
                return (package / _LIBRARY).resolve()
    if not causes and places:
        causes.append(f"the package is not installed in {' or '.join(map(str, places))}")
    if not causes:
        causes.append(f"ASCEND_{'OPP' if home else 'HOME'}_PATH is not set; install CANN and source its set_env.sh")
    raise DeviceError(f"no NPU can be used: {'; '.join(causes)}")
