// A Memory holds a student's work in one course: the name, the answers, and the place in each tour. It holds no marks.
// It sends a "change" event whenever the work may have changed, in this tab or in another.

import { plainName, Records } from "./records.js";

const KEEP_IT = "Download your answers before you leave this page.";
const FAULT_TEXTS = {
  blocked: `This browser does not let the page store anything, so your work will not be remembered. ${KEEP_IT}`,
  newer: "Some of your work was stored by a newer version of these lessons. It is kept, but this page cannot show it or change it.",
  unsaved: `Your latest work could not be stored. The browser's storage may be full. ${KEEP_IT}`,
  damaged: "Some of your stored work is damaged and cannot be shown. Check that all your answers are still there.",
};

/** Return a notebook's name without its number, as app/navigation.py does. */
function withoutNumber(file) {
  return file.replace(/^[0-9]+[a-z]?[0-9.]*[\s_.-]+(?!ipynb)/, "").toLowerCase();
}

export class Memory extends EventTarget {
  /**
   * `id` tells the course from others at the same host. `page` is the notebook that this page shows. `pages` lists the
   * file and the title of each notebook in the course. `storage()` returns the browser's storage.
   */
  constructor({ id, title, page, pages = [] }, storage) {
    super();
    Object.assign(this, { title, page, titles: new Map(pages) });
    this.records = new Records(id, storage, (file) => this.pageNow(file));
    this.onPage = { tours: 0, exercises: 0 }; // The page is done when the student has done this many of each.
    this.expected = new Set(); // Two boxes for one exercise share their answer, so they count as one.
  }

  /** Return a memory that lasts only as long as the page. A notebook uses it, because a notebook is not a course. */
  static temporary() {
    const items = new Map();
    const storage = {
      get length() {
        return items.size;
      },
      key: (index) => [...items.keys()][index],
      getItem: (key) => items.get(key) ?? null,
      setItem: (key, text) => items.set(key, text),
    };
    return new Memory({ id: "", page: "notebook" }, () => storage);
  }

  isGone(file) {
    return this.titles.size > 0 && !this.titles.has(file);
  }

  /** Return the present name of a notebook, which the teacher may have renumbered. */
  pageNow(file) {
    const renumbered = this.isGone(file) ? [...this.titles.keys()].filter((other) => withoutNumber(other) === withoutNumber(file)) : [];
    return renumbered.length === 1 ? renumbered[0] : file;
  }

  /** Return the records of one kind that have the `wanted` values, with the oldest first. */
  all(kind, wanted = {}) {
    const fields = Object.entries({ kind, ...wanted });
    return this.records.read().records.filter((record) => fields.every(([name, value]) => record[name] === value));
  }

  /** Store a record of this page. */
  keep(kind, fields) {
    this.records.write(kind, { ...fields, page: this.page });
    this.records.write("page", { page: this.page, ...this.onPage });
    this.changed();
  }

  /** Count one more of the page's "tours" or "exercises". Nothing is stored for a page on which the student has not worked. */
  expect(part, name) {
    if (this.expected.has(`${part} ${name}`)) return;
    this.expected.add(`${part} ${name}`);
    const count = ++this.onPage[part];
    const [known] = this.all("page", { page: this.page });
    if (known?.[part] < count) this.records.write("page", { ...known, [part]: count });
  }

  changed() {
    this.dispatchEvent(new Event("change"));
  }

  forget() {
    this.records.clear();
    this.changed();
  }

  get name() {
    return this.all("name")[0]?.name ?? "";
  }

  set name(name) {
    this.records.write("name", { name });
    this.changed();
  }

  /** Return what the student must know about the storage, or "". */
  get trouble() {
    const { faults } = this.records.read();
    if (faults.has("blocked")) return FAULT_TEXTS.blocked;
    return Object.entries(FAULT_TEXTS).flatMap(([fault, text]) => (faults.has(fault) ? [text] : [])).join(" ");
  }

  /**
   * Return the latest answer to each exercise, in two lists. The `own` answers were given for the numbers of the present
   * name. The `others` were given under another name, for exercises that have no own answer.
   */
  answers() {
    const [name, records] = [plainName(this.name), this.all("answer")];
    const [own, others] = [new Map(), new Map()];
    for (const record of records) {
      // If a notebook has a new name, only the name of the exercise identifies the answer.
      const moved = this.isGone(record.page) && records.findLast((other) => other.exercise === record.exercise && !this.isGone(other.page));
      const box = JSON.stringify([moved ? moved.page : record.page, record.exercise]);
      if (!record.personal || plainName(record.student) === name) own.set(box, record);
      else if (record.answer.trim()) others.set(box, record);
    }
    const isAnswered = (box) => Boolean(own.get(box)?.answer.trim());
    return {
      own: [...own].flatMap(([box, record]) => (isAnswered(box) ? [record] : [])),
      others: [...others].flatMap(([box, record]) => (isAnswered(box) ? [] : [record])),
    };
  }

  /** Return the `own` answer to an exercise on this page, or else the `other` answer that was given under another name. */
  answerTo(exercise) {
    const { own, others } = this.answers();
    const isHere = (record) => record.exercise === exercise && (record.page === this.page || this.isGone(record.page));
    return { own: own.findLast(isHere), other: others.findLast(isHere) };
  }

  /** Return what the student has done on each page. The page with the latest work comes last. */
  progress() {
    const [answers, tours] = [this.answers().own, this.all("tour")];
    const onEach = this.all("page").map(({ page, ...expected }) => {
      const toured = tours.filter((tour) => tour.page === page);
      const answered = answers.filter((answer) => answer.page === page).length;
      const finished = toured.filter((tour) => tour.finished).length;
      const isDone = answered + finished > 0 && answered >= expected.exercises && finished >= expected.tours;
      return [page, { tour: toured.findLast((tour) => !tour.finished), finished, answered, exercises: expected.exercises, isDone }];
    });
    return new Map(onEach);
  }

  /** Return the content of the file that `stepwidgets marks` reads. */
  handIn() {
    return {
      format: "stepwidgets-answers",
      version: 1,
      course: this.title,
      name: this.name.trim(),
      saved: new Date().toISOString(),
      answers: this.answers().own.map(({ page, exercise, student, answer, task }) => ({ page, exercise, student, answer, task })),
      tours: this.all("tour").map(({ page, lesson, step, steps, finished }) => ({ page, lesson, step, steps, finished })),
    };
  }
}
