"""Runs the operators through the installed package's aclnn functions. docs/deploy.md says how to install it."""

from .arrays import measure, run
from .device import card
from .errors import DeviceError
from .library import SIMULATED_HOME

__all__ = ["SIMULATED_HOME", "DeviceError", "card", "measure", "run"]
