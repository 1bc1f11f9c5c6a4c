"""Runs a command with the simulated CANN in place of the real one."""

from .command import run_command

__all__ = ["run_command"]
