// These functions draw the tally of a class vote: bars for options, and a histogram for numbers. The server counts.

import { element } from "./dom.js";

const percentOf = (count, total) => (total ? Math.round((100 * count) / total) : 0);

/** Return the elements of a tally. `voted` has the number of votes in each round. */
export function tallyParts(tally, voted) {
  const scores = voted.map((total, round) => {
    const name = voted.length === 1 ? "Votes" : round ? "Second vote" : "First vote";
    const score = total ? `${tally.right[round]} of ${total} right` : "nobody voted";
    return element("p.sw-score", {}, element("strong", {}, name), " ", element("span", {}, score));
  });
  if (tally.options) return [element("div", {}, ...scores), optionBars(tally.options, voted)];
  return scores.map((score, round) => element("div.sw-round", {}, score, voteHistogram(tally, round, voted)));
}

/** Each option has one bar for each round, so that the class sees how the discussion has changed its mind. */
function optionBars(options, voted) {
  const rows = options.map(({ label, right, counts }) => {
    const bars = counts.map((count, round) => {
      const share = percentOf(count, voted[round]);
      const name = voted.length === 1 ? "" : round ? "2nd " : "1st ";
      return element("div.sw-bar", { style: `--sw-share: ${share}%` }, element("span", {}, name), element("i"), element("span", {}, `${count} (${share}%)`));
    });
    return element("div.sw-voted-option", { "data-right": right }, element("p", {}, right ? `✓ ${label}` : label), ...bars);
  });
  return element("div.sw-bars", { style: `--sw-bars: ${options.length}` }, ...rows);
}

/** The heights are shares of a round's votes, on one scale for both rounds. */
function voteHistogram({ edges, counts, rightCounts, answer, answerAt, unit, log }, round, voted) {
  const tallest = Math.max(1e-9, ...counts.flatMap((bins, i) => bins.map((count) => count / (voted[i] || 1))));
  const range = (i) => (i === 0 ? `below ${edges[0]}` : i === edges.length ? `${edges.at(-1)} or more` : `from ${edges[i - 1]} to below ${edges[i]}`);
  const bins = counts[round].map((count, i) => {
    const style = `--sw-share: ${count / (voted[round] || 1) / tallest}; --sw-right: ${percentOf(rightCounts[round][i], count)}%`;
    return element("div.sw-bin", { style }, element("span", {}, count || ""));
  });
  const at = (place) => ({ style: `--sw-at: ${(100 * place) / bins.length}%` });
  // The labels must not touch, and about 30 characters fit side by side.
  const every = Math.ceil(((Math.max(...edges.map((edge) => edge.length)) + 1) * bins.length) / 30);
  const ticks = edges.map((edge, i) => element("span", at(i + 1), i % every ? "" : edge));
  const described = counts[round].flatMap((count, i) => (count ? `${count} ${range(i)}` : []));
  return element(
    "div.sw-histogram",
    { role: "img", "aria-label": `The answer is ${answer}. Votes: ${described.join("; ") || "none"}.` },
    element("div.sw-truth", at(answerAt), element("span", {}, `✓ ${answer}`)),
    element("div.sw-bins", at(answerAt), ...bins),
    element("div.sw-ticks", {}, ...ticks),
    element("p", {}, ...["less", `answer${unit && ` (${unit})`}${log ? ", log scale" : ""}`, "more"].map((words) => element("span", {}, words))),
  );
}
