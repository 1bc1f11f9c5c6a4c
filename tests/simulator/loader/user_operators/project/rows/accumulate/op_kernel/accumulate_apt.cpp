#error This kernel is for other chips.
