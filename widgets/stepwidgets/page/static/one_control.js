// This is the anywidget entry point of widget/page_control.py. It shows one control of a lesson, with its errors.

import { Controls } from "./controls.js";
import { element, setText } from "./dom.js";
import { Kernel } from "./kernel.js";
import { Surroundings } from "./surroundings.js";

function render({ model, el }) {
  const show = () => {
    controls.show(model.get("_state"), kernel.unconfirmed);
    setText(error, kernel.error);
  };
  const kernel = new Kernel(model, show);
  const controls = new Controls(model.get("_state").controls, [], { kernel });
  const error = element("p.sw-error", { role: "alert" });
  const node = element("div.sw", {}, controls.main, error);
  const surroundings = new Surroundings(node);
  el.classList.add("sw-root");
  el.append(node);
  model.on("change:_state", show);
  show();
  return () => surroundings.dispose();
}

export default { render };
