// Shows an answer box's mark only while the box still holds the text that was marked.
// Python hears of the text only when the student commits it, so the page has to watch the keys.

function render({ el }) {
  const update = () => {
    const box = el.closest(".sw-answer");
    const mark = box?.querySelector("[data-marked]");
    if (mark) mark.hidden = mark.dataset.marked !== box.querySelector(".sw-typed input").value;
  };
  document.addEventListener("input", update);
  return () => document.removeEventListener("input", update);
}

export default { render };
