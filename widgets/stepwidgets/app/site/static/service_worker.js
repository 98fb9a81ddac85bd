// This service worker stores the course for use offline. store.py puts the definition of `self.site` before this
// code. A page comes from the network if possible, so that a new build appears at once. All other files never change.

const { site, registration } = self;
const PATIENCE_MS = 3000; // After this time without an answer from the network, the stored page is used.
const RUNTIME = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"];
const AT_ONCE = 4;
const QUIET_MS = 1500; // Storing the course would slow the sliders, so it waits for this long after a control has moved.

const at = (address) => new URL(address, registration.scope).href;
const pageAddress = (name) => at(encodeURIComponent(name));
const PYODIDE = at(site.pyodide);
// One host may serve several courses, which then share the host's cache storage.
const PREFIX = `stepwidgets ${registration.scope} `;
const [COURSE, PYTHON] = [`${PREFIX}course`, `${PREFIX}${site.version}`];

/** Return the page that an address asks for, if there is one. An address may omit "index.html" or ".html". */
function pageAt(url) {
  const name = decodeURIComponent(url.slice(registration.scope.length).replace(/[?#].*/, "")) || "index";
  return [name, `${name}.html`].find((page) => site.pages.includes(page));
}

async function fromNetworkFirst(request, page) {
  const kept = await caches.match(pageAddress(page), { cacheName: COURSE });
  if (!kept) return fetch(request);
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, kept));
  const fresh = fetch(request).then((response) => (response.status >= 500 ? kept : response), () => kept);
  return Promise.race([fresh, late]);
}

async function fromCacheFirst(request, cacheName) {
  return (await caches.match(request.url, { cacheName, ignoreVary: true })) ?? fetch(request);
}

let quietAt = 0;
new BroadcastChannel("stepwidgets input").onmessage = () => (quietAt = Date.now() + QUIET_MS);

async function quiet() {
  while (Date.now() < quietAt) await new Promise((resolve) => setTimeout(resolve, quietAt - Date.now()));
}

async function addAll(cache, urls, options) {
  const queue = [...urls];
  const work = async () => {
    for (let url; (url = queue.shift()); ) {
      await quiet();
      if (!options && (await cache.match(url, { ignoreVary: true }))) continue;
      const response = await fetch(url, options);
      if (!response.ok) throw new Error(`${url} is missing`);
      // A browser refuses a stored page that is marked as redirected.
      await cache.put(url, response.redirected ? new Response(response.body, response) : response);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
}

/** Store the new assets, then the pages, and then delete the old assets. The stored course is thus always complete. */
async function keepCourse() {
  const cache = await caches.open(COURSE);
  const stamp = at(`build-${site.build}`);
  if (await cache.match(stamp)) return;
  const [assets, pages] = [site.assets.map(at), site.pages.map(pageAddress)];
  await addAll(cache, assets);
  await addAll(cache, pages, { cache: "no-cache" });
  const wanted = new Set([...assets, ...pages]);
  for (const request of await cache.keys()) if (!wanted.has(request.url)) await cache.delete(request);
  await cache.put(stamp, new Response());
}

/**
 * Store Python and its libraries, and resolve with the large libraries that the course needs and that are not yet
 * stored.
 */
async function keepPython(libraries) {
  const cache = await caches.open(PYTHON);
  await addAll(cache, RUNTIME.map((name) => PYODIDE + name));
  const { packages } = await (await cache.match(`${PYODIDE}pyodide-lock.json`, { ignoreVary: true })).json();
  const named = (name) => packages[name.toLowerCase().replace(/[_.]/g, "-")];
  const wanted = new Set([...site.libraries, ...libraries].map(named).filter(Boolean));
  for (const library of wanted) for (const name of library.depends) wanted.add(named(name));
  await addAll(cache, [...wanted].map((library) => new URL(library.file_name, PYODIDE).href));
  for (const name of await caches.keys()) if (name.startsWith(PREFIX) && ![COURSE, PYTHON].includes(name)) await caches.delete(name);
  const kept = await Promise.all(site.large.map((name) => named(name) && cache.match(new URL(named(name).file_name, PYODIDE), { ignoreVary: true })));
  return site.large.filter((name, index) => named(name) && !kept[index]);
}

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  const page = request.mode === "navigate" && pageAt(request.url);
  if (page) event.respondWith(fromNetworkFirst(request, page));
  else if (request.url.startsWith(PYODIDE)) event.respondWith(fromCacheFirst(request, PYTHON));
  else if (request.url.startsWith(at("assets/"))) event.respondWith(fromCacheFirst(request, COURSE));
});

let keeping = Promise.resolve();
self.addEventListener("message", (event) => {
  keeping = keeping.then(async () => {
    const results = await Promise.allSettled([keepCourse(), keepPython(event.data.libraries)]);
    event.source.postMessage({ kept: results.every(({ status }) => status === "fulfilled"), lacking: results[1].value });
  });
  event.waitUntil(keeping);
});
