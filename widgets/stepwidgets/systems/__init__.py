"""The things that are simulated, one to a file."""
