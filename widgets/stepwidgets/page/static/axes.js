// These functions place a panel's axes and ticks, for both bqplot and the canvas.

/** Return about `wanted` round values that lie between the limits. */
export function tickValues([low, high], { log, whole }, wanted) {
  const count = Math.max(2.6, wanted);
  if (log) {
    if (high < 50 * low && (count >= 5 || high < 10 * low)) {
      const decades = [0, 1, 2].map((i) => Math.floor(Math.log10(low)) + i);
      const round = decades.flatMap((power) => [1, 2, 5].map((digit) => Number(`${digit}e${power}`)));
      return round.filter((value) => low <= value && value <= high);
    }
    const powers = tickValues([Math.log10(low), Math.log10(high)], { whole: true }, count);
    return powers.map((power) => Number(`1e${power}`));
  }
  const power = 10 ** Math.floor(Math.log10((high - low) / count));
  const round = [1, 2, 5, 10].find((digit) => digit * power * count * 1.2 >= high - low) * power;
  const step = whole ? Math.max(1, round) : round;
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.min(30, Math.floor(high / step + 1e-9) - first + 1);
  return Array.from({ length }, (_, i) => (first + i) * step);
}

/** Return the margins, in pixels, that leave room for the axes. */
export function margins(panel, fontSize) {
  if (panel.crowd) return { top: 0, right: 0, bottom: 0, left: 0 };
  const em = (size) => Math.round(size * fontSize);
  return { top: em(0.6), right: em(0.9), bottom: em(panel.x.label ? 2.7 : 0.3), left: em(panel.y.label ? 4.6 : 0.9) };
}

/** Return the ticks of the x axis (0) or the y axis (1), and whether they are written with powers of ten. */
export function ticksOf(panel, axis, view, fontSize) {
  const [limits, spec] = axis ? [view.y, panel.y] : [view.x, panel.x];
  const values = tickValues(limits, spec, axis ? view.height / (2.4 * fontSize) : view.width / (5 * fontSize));
  const tiny = spec.log ? values[0] < 1e-3 : Math.max(...limits.map(Math.abs)) < 2e-3;
  return { values, powers: tiny || values.some((value) => Math.abs(value) >= 1e5) };
}

/** Write a tick's value in the same way as bqplot does. */
export function tickText(value, powers) {
  const rounded = Number(value.toPrecision(powers ? 7 : 6));
  return (powers ? rounded.toExponential() : String(rounded)).replace(/^-/, "−");
}

/** Return the distance in pixels between an axis and its label. */
export function labelOffset(axis, fontSize) {
  return Math.round((axis ? 3.6 : 2.3) * fontSize);
}
