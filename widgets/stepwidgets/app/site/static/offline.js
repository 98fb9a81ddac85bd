// This module asks the service worker to store the course, once the page has finished loading.

const AT_REST_MS = 1500; // Starting the service worker would slow the sliders, so it waits this long after an input.

/** Resolve when the student has not moved a control for a while. */
function atRest() {
  return new Promise((resolve) => {
    let timer;
    const finish = () => {
      document.removeEventListener("input", waitAgain, true);
      resolve();
    };
    const waitAgain = () => {
      clearTimeout(timer);
      timer = setTimeout(finish, AT_REST_MS);
    };
    document.addEventListener("input", waitAgain, true);
    waitAgain();
  });
}

export async function keepOffline(python) {
  await atRest();
  try {
    // There is no service worker over plain HTTP, and a browser may refuse one to a frame. The lessons work without it.
    await navigator.serviceWorker.register("service_worker.js");
  } catch {
    return;
  }
  const { active } = await navigator.serviceWorker.ready;
  navigator.serviceWorker.onmessage = ({ data }) => {
    document.documentElement.dataset.kept = data.kept;
    const text = data.lacking?.length
      ? `This course now works offline, except for the sliders that need ${data.lacking.join(", ")}.`
      : "This course now works offline.";
    if (data.kept) document.querySelector("main > footer")?.setAttribute("data-kept", text);
  };
  const inputs = new BroadcastChannel("stepwidgets input"); // The service worker pauses while the student moves a control.
  document.addEventListener("input", () => inputs.postMessage(null), { capture: true });
  const keep = () => (navigator.serviceWorker.controller ?? active).postMessage({ libraries: python.libraries });
  navigator.serviceWorker.addEventListener("controllerchange", keep); // This happens when the site has been rebuilt.
  python.addEventListener("loaded", keep);
  keep();
}
