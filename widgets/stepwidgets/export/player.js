// Plays the frames of an exported page.
const [image, button, scrub, store] = ["img", "button", "input", "#frames"].map((s) => document.querySelector(s));
const frames = store.textContent.split(" ");
let timer = null;

function show(index) {
  scrub.value = index % frames.length;
  image.src = `data:image/png;base64,${frames[scrub.value]}`;
}

function play(playing) {
  clearInterval(timer);
  timer = playing ? setInterval(() => show(Number(scrub.value) + 1), store.dataset.pause) : null;
  button.textContent = playing ? "Pause" : "Play";
}

scrub.max = frames.length - 1;
button.onclick = () => play(!timer);
scrub.oninput = () => {
  play(false);
  show(scrub.value);
};
show(0);
play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
