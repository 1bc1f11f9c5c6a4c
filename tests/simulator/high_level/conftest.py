import numpy as np
import pytest


@pytest.fixture(params=[np.float32, pytest.param(np.float16, marks=pytest.mark.slow)])
def dtype(request):
    return request.param
