// Runs before JupyterLite. That unregisters every service worker of the host, and takes the course's worker for its
// own. So it is shown only the workers inside its own folder, and the course goes on working offline.
if (navigator.serviceWorker) {
  const workers = navigator.serviceWorker;
  const folder = new URL("..", location.href).href;
  const isTheEditors = (registration) => registration?.scope.startsWith(folder);
  const [all, one] = [workers.getRegistrations.bind(workers), workers.getRegistration.bind(workers)];
  workers.getRegistrations = async () => (await all()).filter(isTheEditors);
  workers.getRegistration = async (url) => [await one(url)].find(isTheEditors);
}
