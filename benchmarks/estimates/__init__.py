"""Estimated device times, and the calibration of the model behind them. Run ``python -m benchmarks.estimates``."""
