"""Measurements of speed. ``python -m benchmarks`` times the simulator against NumPy, PyTorch and ONNX Runtime."""
