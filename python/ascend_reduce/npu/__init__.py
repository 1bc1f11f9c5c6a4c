"""Runs the operators through the installed package's aclnn functions. docs/deploy.md says how to install it."""

from .arrays import card, measure, run
from .library import SIMULATED_HOME, DeviceError

__all__ = ["SIMULATED_HOME", "DeviceError", "card", "measure", "run"]
