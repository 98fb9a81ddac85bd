"""Prepare a course's repository for Binder, Colab or a JupyterHub, and check it before links to it are printed."""
