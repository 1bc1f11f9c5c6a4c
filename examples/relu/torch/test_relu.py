"""Builds and tests the extension. With no card: ascend-reduce simulate --op examples/relu -- pytest examples/relu"""

from pathlib import Path

import pytest
import torch
import torch_npu
from torch.utils import cpp_extension


@pytest.fixture(scope="module")
def relu():
    npu = Path(torch_npu.__file__).parent
    folders = ["", "third_party/acl/inc", "third_party/op-plugin", "third_party/op-plugin/op_plugin/include"]
    major, minor = torch.__version__.split(".")[:2]
    cpp_extension.load(
        "relu_example",
        [str(Path(__file__).with_name("extension.cpp"))],
        extra_cflags=[f"-DCURRENT_VERSION=V{major}R{minor}"],
        extra_include_paths=[str(npu / "include" / folder) for folder in folders],
        extra_ldflags=[f"-L{npu / 'lib'}", "-ltorch_npu"],
        is_python_module=False,
    )
    return torch.ops.example.relu


@pytest.mark.parametrize("dtype", [torch.float16, torch.float32], ids=str)
@pytest.mark.parametrize("shape", [(0, 3), (5, 1), (100, 1000)], ids=str)
def test_it_equals_pytorchs(relu, shape, dtype):
    x = torch.randn(shape, dtype=dtype)
    torch.testing.assert_close(relu(x.npu()).cpu(), x.relu())
    torch.testing.assert_close(relu(x.npu().T).cpu(), x.T.relu())


def test_another_type_is_refused(relu):
    with pytest.raises(RuntimeError, match="ReluCustom"):
        relu(torch.ones(3, dtype=torch.int32).npu()).cpu()
