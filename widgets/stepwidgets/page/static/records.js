// A Records object keeps one course's records in the browser's storage. docs/progress.md describes the format.
// Each record has its own key, and every read goes to the storage. So two tabs never overwrite each other's records.

const RECORD_VERSION = 1;
const SET_ASIDE = "damaged"; // A damaged record is moved to a key of this kind before its own key is used again.

/** For each kind of record, this gives the type of each field. */
const RECORD_FIELDS = {
  name: { name: "string" },
  answer: { page: "string", exercise: "string", student: "string", personal: "boolean", answer: "string", task: "string" },
  tour: { page: "string", lesson: "string", nth: "number", step: "number", steps: "number", finished: "boolean" },
  prediction: { page: "string", lesson: "string", nth: "number", link: "string", step: "number", prompt: "string", answer: "string" },
  page: { page: "string", tours: "number", exercises: "number" },
};

/** For each kind of record, this gives the values that tell one record from another. */
const RECORD_IDENTITY = {
  name: () => [],
  answer: ({ page, exercise, student, personal }) => [page, exercise, personal ? plainName(student) : null],
  tour: ({ page, lesson, nth }) => [page, lesson, nth],
  prediction: ({ page, lesson, nth, step, link }) => [page, lesson, nth, step, link],
  page: ({ page }) => [page],
};

/** Return a name without its case and extra spaces. Names that agree here also get the same numbers from Python. */
export function plainName(name) {
  return name.normalize("NFKC").toLowerCase().split(/[ \t]+/).filter(Boolean).join(" ");
}

/** Return `{ record }` for a stored text, or else `{ fault }`, which is "newer" or "damaged". */
function readRecord(text) {
  let record;
  try {
    record = JSON.parse(text);
  } catch {
    return { fault: "damaged" };
  }
  if (record?.version > RECORD_VERSION) return { fault: "newer" };
  const isKnown = record?.version === RECORD_VERSION && Object.hasOwn(RECORD_FIELDS, record.kind);
  const fits = ([name, type]) => (type === "number" ? Number.isSafeInteger(record[name]) && record[name] >= 0 : typeof record[name] === type);
  return isKnown && Object.entries({ ...RECORD_FIELDS[record.kind], time: "number" }).every(fits) ? { record } : { fault: "damaged" };
}

export class Records {
  /**
   * `storage()` returns the browser's storage, or throws if that is blocked. `pageNow(page)` returns the present name of
   * a notebook.
   */
  constructor(course, storage, pageNow) {
    Object.assign(this, { course, storage, pageNow });
    this.prefix = `stepwidgets:[${JSON.stringify(course)},`;
    this.unsaved = new Map(); // These records could not be stored, so they last only as long as the page.
  }

  keyOf(...parts) {
    return `stepwidgets:${JSON.stringify([this.course, ...parts])}`;
  }

  keyFor(record) {
    return this.keyOf(record.kind, ...RECORD_IDENTITY[record.kind](record));
  }

  storedKeys() {
    const storage = this.storage();
    return Array.from({ length: storage.length }, (_, i) => storage.key(i)).filter((key) => key?.startsWith(this.prefix));
  }

  /** Return the records, with the oldest first, and the set of faults: "blocked", "unsaved", "newer" and "damaged". */
  read() {
    let stored;
    try {
      const keys = this.storedKeys().filter((key) => !key.startsWith(`${this.prefix}"${SET_ASIDE}"`));
      stored = keys.map((key) => readRecord(this.storage().getItem(key)));
    } catch {
      stored = [{ fault: "blocked" }];
    }
    const faults = new Set([...stored.map(({ fault }) => fault), this.unsaved.size && "unsaved"].filter(Boolean));
    const found = [...stored.map(({ record }) => record).filter(Boolean), ...this.unsaved.values()];
    const latest = new Map();
    for (const old of found.sort((a, b) => a.time - b.time)) {
      const record = old.page ? { ...old, page: this.pageNow(old.page) } : old;
      latest.delete(this.keyFor(record));
      latest.set(this.keyFor(record), record);
    }
    return { records: [...latest.values()], faults };
  }

  write(kind, fields) {
    // The times keep their order even if the computer's clock is set back.
    const time = Math.max(Date.now(), (this.read().records.at(-1)?.time ?? 0) + 1);
    const record = { version: RECORD_VERSION, kind, ...fields, time };
    this.unsaved.set(this.keyFor(record), record);
    for (const [key, each] of this.unsaved) if (this.store(key, each)) this.unsaved.delete(key);
  }

  /** Return whether the record is no longer in danger, because it is stored or a later one is. */
  store(key, record) {
    try {
      const storage = this.storage();
      const before = storage.getItem(key);
      const { fault, record: other } = before === null ? {} : readRecord(before);
      if (fault === "newer") return false;
      if (fault) storage.setItem(this.keyOf(SET_ASIDE, record.time, key), before);
      if (!(other?.time > record.time)) storage.setItem(key, JSON.stringify(record));
      return true;
    } catch {
      return false;
    }
  }

  clear() {
    this.unsaved.clear();
    if (this.read().faults.has("blocked")) return;
    for (const key of this.storedKeys()) this.storage().removeItem(key);
    // Another tab may hold unsaved records while nothing is stored. It hears of this removal, and drops them too.
    this.store(this.keyOf("forgotten"), {});
    this.storage().removeItem(this.keyOf("forgotten"));
  }

  /** Take note of a change that another tab has made, and return whether it concerns this course. */
  hear({ key, newValue }) {
    const isOurs = key === null || key.startsWith(this.prefix);
    if (isOurs && newValue === null) this.unsaved.clear(); // Only "Forget my work" removes a key.
    return isOurs;
  }
}
