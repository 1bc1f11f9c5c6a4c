"""One module for each operator, with its functions, their NumPy references and their descriptors.

Each function takes whatever ``np.asarray`` takes, never writes to it, and returns new, C-contiguous arrays. It passes
its arguments to C++ unchanged, in the order of its signature. docs/adding-an-operator.md shows how to add a module.
"""
