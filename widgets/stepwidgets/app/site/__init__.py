"""The static site: the same package, run in the browser by JupyterLite."""
