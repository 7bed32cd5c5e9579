"""Types, errors and formulas. Nothing here does I/O."""
