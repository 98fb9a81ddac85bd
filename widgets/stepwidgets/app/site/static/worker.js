// This worker loads Pyodide, and passes messages between the page and session.py.

import { framedLink } from "./framed.js";

const COURSE = "/home/pyodide"; // This is the working folder, from which modules are imported too.
const LIBRARIES = "/libraries";

const ordinaryLink = { page: self, importModule: (url) => import(url), fetchFile: fetch };
const { page, importModule, fetchFile } = location.protocol === "data:" ? await framedLink() : ordinaryLink;

function post(details, bytes) {
  const packed = bytes.toJs();
  bytes.destroy();
  page.postMessage({ ...details, packed }, [packed.buffer]);
}

async function download(url) {
  const response = await fetchFile(url);
  if (!response.ok) throw new Error(`${url} is missing`);
  return response.arrayBuffer();
}

async function startPyodide(indexURL) {
  const [{ loadPyodide }, runtime] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map((name) => importModule(indexURL + name)));
  const [otherFetch, instantiate] = [fetch, WebAssembly.instantiateStreaming];
  self.fetch = (url, options) => (String(url).startsWith(indexURL) ? fetchFile : otherFetch)(url, options);
  return new Promise((resolve, reject) => {
    // If the interpreter does not arrive whole, Pyodide logs the error and then waits for ever.
    WebAssembly.instantiateStreaming = (...given) => {
      const interpreter = instantiate(...given);
      interpreter.then(() => page.postMessage({ arrived: true }), reject);
      return interpreter;
    };
    loadPyodide({ indexURL, createPyodideModule: runtime.default, packages: ["numpy"] }).then(resolve, reject);
  });
}

async function startSession({ pyodide: place, libraries, files, cells, needs }, base) {
  const at = (address) => new URL(address, base).href;
  const [pyodide, ours, theirs] = await Promise.all([startPyodide(at(place)), download(at(libraries)), download(at(files))]);
  pyodide.unpackArchive(ours, "zip", { extractDir: LIBRARIES });
  pyodide.unpackArchive(theirs, "zip", { extractDir: COURSE });
  pyodide.runPython(`import sys; sys.path.insert(0, "${LIBRARIES}"); sys.dont_write_bytecode = True`);

  // Python checks whether a library has loaded, and tells the student if it has not.
  const load = async (module) => {
    await pyodide.loadPackagesFromImports(`import ${module}`, { messageCallback() {}, errorCallback: console.warn }).catch(console.warn);
    page.postMessage({ libraries: Object.keys(pyodide.loadedPackages) });
  };
  const loading = Promise.all(needs.map(load));
  const session = pyodide.pyimport("stepwidgets.app.site.session").Session(load, (key, bytes) => post({ key }, bytes));
  await loading;
  await session.run(pyodide.toPy(cells));
  return session;
}

let session;
page.onmessage = async ({ data: { setup, base, id, key, request } }) => {
  try {
    if (setup) {
      session = await startSession(setup, base);
      page.postMessage({ ready: true });
    } else post({ id }, await session.serve(key, request));
  } catch (error) {
    console.warn(error);
    page.postMessage({ failed: true });
  }
};
