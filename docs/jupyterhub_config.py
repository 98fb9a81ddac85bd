# Add these lines to jupyterhub_config.py, with stepwidgets installed where the users' servers run.
# ruff: noqa: F821

# Give each user the notebooks at every start, keeping any that they have changed.
c.Spawner.cmd = ["sh", "-c", 'stepwidgets copy lessons --no-binder && exec jupyterhub-singleuser "$@"', "sh"]
c.Spawner.args = [
    "--VoilaConfiguration.template=stepwidgets",
    "--MappingKernelManager.kernel_manager_class=stepwidgets.patches.kernel_client.Manager",
]

# Start in the app. For JupyterLab, use "/lab/tree/lessons/dashboard.ipynb".
c.Spawner.default_url = "/voila/render/lessons/dashboard.ipynb"
