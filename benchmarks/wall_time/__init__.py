"""The wall time of the simulator, beside that of the libraries that do the same job on a CPU."""
