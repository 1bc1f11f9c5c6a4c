"""``ascend-reduce check``: builds a user's operator, and runs it on many calls with every check on."""
