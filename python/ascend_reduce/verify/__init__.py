"""Checks the operators against NumPy, on the simulator or on a card. ``ascend-reduce verify`` is its command."""
