"""What the program that runs a notebook can do.

This is the only Python module that knows these programs by name. Other code asks `present()` for an ability.
`page/static/host.js` does the same for the abilities that only the page can see.
"""

import sys
from dataclasses import dataclass


@dataclass(frozen=True)
class Host:
    """The abilities of a host. The defaults are those of JupyterLab, Jupyter Notebook and the app."""

    #: It shows the controls and boxes of ipywidgets. Every host shows an anywidget.
    shows_ipywidgets: bool = True
    #: Its page comes with bqplot's JavaScript. Other hosts have none, or must first fetch it from the internet.
    has_bqplot: bool = True
    #: A link in an output can open another notebook of the same folder.
    opens_notebooks: bool = True
    #: It saves each output in the notebook, for people who read the notebook later.
    saves_outputs: bool = True
    #: It runs the cells that use a widget again when the page changes the widget's state.
    reruns_cells: bool = False
    #: It closes the connection of a widget when the cell that made the widget runs again.
    closes_widgets: bool = False


JUPYTER = Host()
VS_CODE = Host(has_bqplot=False)
COLAB = Host(has_bqplot=False, opens_notebooks=False)
MARIMO = Host(
    shows_ipywidgets=False,
    has_bqplot=False,
    opens_notebooks=False,
    saves_outputs=False,
    reruns_cells=True,
    closes_widgets=True,
)


def present() -> Host:
    """Return the host that runs this code."""
    if "marimo" in sys.modules and sys.modules["marimo"].running_in_notebook():
        return MARIMO
    if "google.colab.output" in sys.modules:
        return COLAB
    if hasattr(sys.modules.get("__main__"), "__vsc_ipynb_file__"):  # VS Code sets this in its kernels
        return VS_CODE
    return JUPYTER


def lessons_use_bqplot() -> bool:
    """Return whether a lesson offers bqplot figures to the page. Without them, the page draws on a canvas.

    The player needs bqplot 0.13, which needs ipywidgets 8. An upgrade does not replace a module that the kernel has
    already imported, so the modules are asked for their versions.
    """
    import ipywidgets

    if not present().has_bqplot or ipywidgets.__version__.startswith("7."):
        return False
    import bqplot

    return not bqplot.__version__.startswith("0.12.")


def allow_other_widgets() -> None:
    """Let the page load widgets that are not part of ipywidgets. Colab needs this, and anywidget does it for itself."""
    if present() is COLAB:
        sys.modules["google.colab.output"].enable_custom_widget_manager()
