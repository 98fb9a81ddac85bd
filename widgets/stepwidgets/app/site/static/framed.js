// This module runs in a worker that a WorkerFrame has started. Such a worker talks to the page through a port, and it
// gets the site's files from the page.

const ownFetch = fetch;

/** Wait for the port. Resolve with it, and with the functions that import a module and fetch a file through the page. */
export async function framedLink() {
  const [page] = await new Promise((resolve) => (self.onmessage = ({ ports }) => resolve(ports)));

  /** Call `use` with the address of a local copy of the file at `url`. */
  async function withCopy(url, use) {
    const { port1, port2 } = new MessageChannel();
    page.postMessage(String(url), [port2]);
    const { data: blob } = await new Promise((resolve) => (port1.onmessage = resolve));
    if (!blob) throw new Error(`${url} is missing`);
    const copy = URL.createObjectURL(blob);
    return use(copy).finally(() => URL.revokeObjectURL(copy));
  }

  return {
    page,
    importModule: (url) => withCopy(url, (copy) => import(copy)),
    fetchFile: (url, options) => withCopy(url, (copy) => ownFetch(copy, options)), // The options check a library's hash.
  };
}
