"""One module for each operator, with its functions for tensors, their rules and their derivatives."""
