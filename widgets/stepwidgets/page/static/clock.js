// Each lesson has one clock. The clock runs in the browser, and only while a view of the lesson is on screen.

const REST_SECONDS = 1.5; // The clock waits this long on the last frame before it plays again.
const SPARING_MS = 80; // A sparing clock waits this long between frames, so it draws about 12 frames a second.

/** Return the index of the last of the sorted `times` that is at most t, or -1 if there is none. */
export function latest(times, t) {
  let low = -1;
  let high = times.length;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (times[middle] <= t) low = middle;
    else high = middle;
  }
  return low;
}

export class Clock {
  /** Return whether every clock should skip frames, to leave time for other work. A page may replace this function. */
  static isSparing = () => false;

  constructor(onTick) {
    this.onTick = onTick;
    this.t = 0;
    this.speed = 1;
    this.playing = false;
    this.watched = false;
    this.rested = 0;
    this.request = null;
  }

  get start() {
    return this.timeline.stops[0];
  }

  get end() {
    return this.timeline.stops.at(-1);
  }

  /** Move to a new timeline, keeping the time where possible. */
  load(timeline) {
    const atEnd = this.timeline && this.t >= this.end;
    this.timeline = timeline;
    this.t = atEnd ? this.end : Math.max(this.start, Math.min(this.t, this.end));
    if (!this.playing) this.t = timeline.stops[latest(timeline.stops, this.t)];
  }

  /** Start playing, or else show the finished run. */
  begin(playing) {
    this.seek(playing ? this.start : this.end, playing);
  }

  restart() {
    this.seek(this.start, this.playing);
  }

  seek(t, playing = false) {
    this.t = t;
    this.rested = 0;
    this.playing = playing;
    this.schedule();
    this.onTick();
  }

  toggle() {
    this.seek(!this.playing && this.t >= this.end ? this.start : this.t, !this.playing);
  }

  step(direction) {
    const { stops } = this.timeline;
    const i = latest(stops, this.t);
    const target = direction < 0 && stops[i] < this.t ? i : i + direction;
    this.seek(stops[Math.max(0, Math.min(stops.length - 1, target))]);
  }

  watch(watched) {
    if (watched === this.watched) return;
    this.watched = watched;
    this.schedule();
  }

  schedule(previous = null) {
    cancelAnimationFrame(this.request);
    if (!this.playing || !this.watched) return;
    this.request = requestAnimationFrame((now) => {
      if (previous !== null && now - previous < SPARING_MS && Clock.isSparing()) return this.schedule(previous);
      this.schedule(now); // This comes first, so that an error in drawing a frame does not stop the clock.
      this.advance(Math.min(0.1, (now - (previous ?? now)) / 1000));
    });
  }

  advance(seconds) {
    if (this.t < this.end) {
      this.t = Math.min(this.end, this.t + (seconds * this.speed * (this.end - this.start)) / this.timeline.seconds);
      this.onTick();
    } else if ((this.rested += seconds) > REST_SECONDS) {
      this.t = this.start;
      this.rested = 0;
    }
  }
}
