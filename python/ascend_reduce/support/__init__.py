"""Small helpers that several folders share. They know neither an operator nor the simulator."""
