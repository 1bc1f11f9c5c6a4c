"""These tests use the real torch_npu on the simulated runtime. They are collected only under `simulate`:

ascend-reduce simulate --verbose -- pytest tests/with_torch_npu
"""

import os
import re

import pytest

if "ASCEND_SIM_FAULTS" not in os.environ:
    collect_ignore_glob = ["test_*.py"]


@pytest.fixture
def tasks(capfd):
    """A function that waits for the card, and gives the lines that --verbose has printed since its last call."""
    import torch

    def tasks():
        torch.npu.synchronize()
        return re.findall(r"^simulate: (.*)", capfd.readouterr().err, re.MULTILINE)

    assert os.environ["ASCEND_SIM_VERBOSE"] == "1", "give simulate the option --verbose"
    tasks()
    return tasks
