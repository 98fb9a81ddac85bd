// This is the anywidget entry point of an answer box.

import { AnswerForm } from "../page/static/answer_form.js";
import { courseMemory } from "../page/static/course.js";
import { Kernel } from "../page/static/kernel.js";
import { shareKeys } from "../page/static/keys.js";
import { Memory } from "../page/static/memory.js";
import { Surroundings } from "../page/static/surroundings.js";

/** Return the course's memory. In a notebook, return a memory that starts from what the kernel was last sent. */
function memoryFor(model) {
  if (courseMemory()) return courseMemory();
  const memory = Memory.temporary();
  const { exercise, personal } = model.get("_about");
  const { student, typed } = model.get("_latest");
  if (student === undefined) return memory;
  memory.name = student;
  memory.keep("answer", { exercise, personal, student, answer: typed ?? "", task: "" });
  return memory;
}

export default () => {
  let model, memory, kernel;
  return {
    initialize: (context) => void (model = context.model),
    render({ el }) {
      memory ??= memoryFor(model);
      kernel ??= new Kernel(model, () => {});
      const form = new AnswerForm(model.get("_about"), { ask: (request) => kernel.ask(request), isLoading: () => false }, memory);
      const stopSharingKeys = shareKeys(form.node);
      const surroundings = new Surroundings(form.node);
      el.append(form.node);
      return () => {
        stopSharingKeys();
        form.dispose();
        surroundings.dispose();
      };
    },
  };
};
