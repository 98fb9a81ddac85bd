// This is the page on which a student votes. It keeps nothing itself, so a phone that sleeps or reloads loses nothing.

import { element, setText, unbroken } from "../../../page/static/dom.js";

const ASK_EVERY_MS = 1500;
const PATIENCE_MS = 10000;
const OFFLINE = "The server cannot be reached. Check your Wi-Fi. This page keeps trying.";
const NOT_SENT = "Your vote may not have arrived. Check your Wi-Fi, and vote again.";
const NO_CODE = "The address is incomplete. Add the number that the lecturer's screen shows at its end.";

const part = (id) => document.getElementById(id);
const drawn = {};
let turn = Promise.resolve();
let looking = null;

/** Send one request after another, so that a later vote always replaces an earlier one. */
function send(ballot) {
  turn = turn.then(async () => {
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), PATIENCE_MS);
    const post = ballot && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(ballot) };
    try {
      return await (await fetch(`${location.pathname}/ballot`, { ...post, signal: patience.signal })).json();
    } catch {
      return { error: ballot ? NOT_SENT : OFFLINE };
    } finally {
      clearTimeout(timer);
    }
  });
  return turn;
}

async function look() {
  if (looking || document.hidden) return;
  const reply = await (looking = send());
  looking = null;
  setText(part("trouble"), reply.error ?? "");
  if (!reply.error) show(reply);
}

async function vote({ number, votes }, answer) {
  setText(part("refusal"), "");
  setText(part("status"), "Sending your vote…");
  const reply = await send({ number, round: votes.length, answer });
  if (!reply.error) return show(reply);
  setText(part("status"), "");
  await look();
  setText(part("refusal"), reply.error);
}

/** Fill a part of the page only when its `key` changes, so that a number that is being typed stays. */
function draw(id, key, children) {
  if (drawn[id] === key) return;
  drawn[id] = key;
  part(id).textContent = "";
  part(id).append(...children());
  setText(part("refusal"), "");
  scrollTo(0, 0);
}

function show({ question, result }) {
  draw("question", question && `${question.number} ${question.votes.length}`, () => (question ? questionParts(question) : []));
  draw("result", result && `${result.number} ${Boolean(question)}`, () => (result ? [resultBox(result)] : []));
  if (!question) return setText(part("status"), result ? "" : "Wait for the next question.");
  const [first] = question.votes;
  const mine = question.votes[question.votes.length - 1];
  for (const button of document.querySelectorAll(".option")) button.setAttribute("aria-pressed", button.value === mine);
  const none = first === null ? "You have not voted yet." : `Your first vote was ${first}. Vote again, even if you have not changed your mind.`;
  setText(part("status"), mine === null ? none : `Your vote is counted: ${mine}. You can change it until this round ends.`);
}

function questionParts(question) {
  const heading = element("h2", {}, `Question ${question.number}, ${question.votes.length > 1 ? "second" : "first"} vote`);
  const options = question.options.map((option, i) => {
    const attributes = { type: "button", value: option, onclick: () => vote(question, option) };
    return element("button.option", attributes, element("strong", {}, option), " ", element("span", {}, question.meanings[i] ?? ""));
  });
  return [heading, element("p.prompt", {}, unbroken(question.prompt)), ...(options.length ? options : [numberForm(question)])];
}

function numberForm(question) {
  // A phone's numeric keyboard may have no minus sign, and has no letters for a unit.
  const box = element("input", { "aria-label": "Your answer", autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: false });
  const onsubmit = (event) => {
    event.preventDefault();
    vote(question, box.value);
  };
  return element("form", { onsubmit }, box, question.unit, element("button", {}, "Vote"));
}

function resultBox({ number, prompt, votes, marks, right, feedback }) {
  const verdict = right === null ? "You did not vote" : right ? "✓ You were right" : "✕ You were not right";
  const rounds = votes.map((given, i) => {
    const outcome = given === null ? "none" : `${given} (${marks[i] ? "right" : "not right"})`;
    return element("p", {}, `${i ? "Second" : "First"} vote: ${outcome}`);
  });
  return element(
    "div.result",
    { "data-right": right },
    element("h2", {}, `Result of question ${number}`),
    element("p.verdict", {}, verdict),
    ...(votes.length > 1 && right !== null ? rounds : []),
    element("p", {}, unbroken(feedback)),
    element("p.asked", {}, `The question was: ${unbroken(prompt)}`),
  );
}

if (/\d$/.test(location.pathname)) {
  look();
  setInterval(look, ASK_EVERY_MS);
  document.addEventListener("visibilitychange", look);
} else setText(part("trouble"), NO_CODE);
