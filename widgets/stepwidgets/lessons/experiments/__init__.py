"""The scenes of lessons that hold several. Each file's `draw` takes a few settings and gives a picture."""
