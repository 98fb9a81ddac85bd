"""A small Pyodide runtime, assembled from npm and PyPI, for testing the site where its CDN is out of reach.

It has no SciPy. A placeholder stands in for pandas, which bqplot imports but our figures never use.
"""

import hashlib
import json
import subprocess
import sys
import tarfile
import zipfile

from jupyterlite_pyodide_kernel.constants import PYODIDE_VERSION
from stepwidgets.app.site.wheels import pack

PLATFORM = ["--only-binary=:all:", "--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"]
PURE = "micropip ipython traitlets jedi parso decorator pygments prompt_toolkit wcwidth stack_data asttokens executing pure_eval matplotlib-inline ipython-pygments-lexers six"
PANDAS = b"class DataFrame: pass\nclass Series: pass\nclass Timestamp: pass\n"
# Pyodide runs this script. It adds the bytecode of each module that a start imports to that module's archive.
COMPILE = """
import asyncio, dataclasses, glob, importlib.util, marshal, statistics, sys, unittest, zipfile
from os.path import dirname
import numpy
imported = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
archives = {"/runtime/python_stdlib.zip": dirname(asyncio.__path__[0])}
archives[glob.glob("/runtime/numpy-*")[0]] = dirname(numpy.__path__[0])
for path, home in archives.items():
    with zipfile.ZipFile(path, "a") as archive:
        for name in archive.namelist():
            if (file := f"{home}/{name}") in imported and name.endswith(".py"):
                code = marshal.dumps(compile(archive.read(name), file, "exec"))
                cached = name + "c" if home.endswith(".zip") else importlib.util.cache_from_source(name)
                # The flag 1 tells Python not to compare the bytecode with the source.
                archive.writestr(cached, importlib.util.MAGIC_NUMBER + (1).to_bytes(12, "little") + code)
"""
IN_NODE = """
const pyodide = await (await import("./pyodide.mjs")).loadPyodide();
await pyodide.loadPackage(process.argv[1], { messageCallback() {} });
pyodide.mountNodeFS("/runtime", ".");
pyodide.runPython(process.argv[2]);
"""


def assemble(folder, compiled=False):
    """Return the runtime's folder. If it is `compiled`, Python starts sooner than it does for a student."""
    subprocess.run(
        ["npm", "pack", "--silent", f"pyodide@{PYODIDE_VERSION}"],
        cwd=folder,
        check=True,
        stdout=subprocess.DEVNULL,
    )
    with tarfile.open(next(folder.glob("*.tgz"))) as archive:
        for member in archive:
            (folder / member.name).parent.mkdir(exist_ok=True)
            (folder / member.name).write_bytes(archive.extractfile(member).read())
    runtime = folder / "package"
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", *PLATFORM, "--dest", runtime]
    subprocess.run([*download, *PURE.split()], check=True)
    subprocess.run([*download, "--pre", "numpy"], check=True)
    subprocess.run([*download, "--pre", "contourpy"], check=False)
    pack(runtime, "pandas", "2.0", {"pandas/__init__.py": PANDAS}, [])
    if compiled:
        numpy = next(runtime.glob("numpy-*"))
        subprocess.run(
            ["node", "--input-type=module", "-e", IN_NODE, numpy, COMPILE], cwd=runtime, check=True
        )

    lock = json.loads((runtime / "pyodide-lock.json").read_text())
    wheels = {wheel.name.split("-")[0].lower().replace("_", "-"): wheel for wheel in runtime.glob("*.whl")}
    helpers = [name.replace("_", "-") for name in PURE.split()[2:]]
    lock["packages"] = {
        name: {
            "name": name,
            "version": wheel.name.split("-")[1],
            "file_name": wheel.name,
            "install_dir": "site",
            "package_type": "package",
            "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest(),
            "imports": sorted(
                {
                    path.split("/")[0].removesuffix(".py")
                    for path in zipfile.ZipFile(wheel).namelist()
                    if "-" not in path
                }
            ),
            "depends": {"ipython": helpers, "contourpy": ["numpy"]}.get(name, []),
        }
        for name, wheel in wheels.items()
    }
    (runtime / "pyodide-lock.json").write_text(json.dumps(lock))
    return runtime
