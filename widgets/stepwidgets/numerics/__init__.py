"""Methods, substep rules and the run loop. NumPy and SciPy only."""
