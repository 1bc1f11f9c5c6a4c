"""The environment variables of the command. They replace those that CANN's set_env.sh sets."""

import os
from pathlib import Path

from .. import settings
from .home import OUR_PACKAGE, USERS_PACKAGE

_STARTUP = Path(__file__).with_name("startup")


def _entries(name: str) -> list[Path]:
    return [Path(entry) for entry in os.environ.get(name, "").split(os.pathsep) if entry]


def _without_cann(name: str) -> list[Path]:
    """Gives the folders of a search path, except those of a real CANN, which must not be mixed with the simulator."""
    cann = [folder.resolve() for folder in (*_entries("ASCEND_HOME_PATH"), *_entries("ASCEND_CUSTOM_OPP_PATH"))]
    return [entry for entry in _entries(name) if not any(map(entry.resolve().is_relative_to, cann))]


def _joined(*folders: Path) -> str:
    if wrong := [folder for folder in folders if os.pathsep in str(folder)]:
        raise ValueError(f"{wrong[0]} cannot be on a search path, because it has '{os.pathsep}' in its name")
    return os.pathsep.join(map(str, folders))


def environment(home: Path, faults: Path, socket: Path, verbose: bool) -> dict[str, str]:
    """The runtime reads the variables ASCEND_SIM_*; see simulator/cann/acl/simulate.cpp."""
    current = settings.current()
    packages = [home / name for name in (USERS_PACKAGE, OUR_PACKAGE) if (home / name).is_dir()]
    libraries = [home / "lib64", *(package / "op_api/lib" for package in packages)]
    return os.environ | {
        "ASCEND_HOME_PATH": str(home),
        "ASCEND_TOOLKIT_HOME": str(home),
        "ASCEND_OPP_PATH": str(home / "opp"),
        "ASCEND_CUSTOM_OPP_PATH": _joined(*packages),
        "LD_LIBRARY_PATH": _joined(*libraries, *_without_cann("LD_LIBRARY_PATH")),
        "PYTHONPATH": _joined(_STARTUP, *_without_cann("PYTHONPATH")),
        "ASCEND_SIM_FAULTS": str(faults),
        "ASCEND_SIM_SOCKET": str(socket),
        "ASCEND_SIM_SOC": current.soc,
        "ASCEND_SIM_CHECK": str(int(current.check)),
        "ASCEND_SIM_IGNORE": "\n".join(current.ignore),
        "ASCEND_SIM_VERBOSE": str(int(verbose)),
    }
