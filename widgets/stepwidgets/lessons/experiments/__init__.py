"""The scenes of lessons that hold several. Each is a function from a few settings to a picture."""
