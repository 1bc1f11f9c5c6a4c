"""Max, min, arg and top-k operators for Ascend NPUs, and a simulator that runs their kernels on any CPU."""
