// The clock of a visit. Pure: times are arguments, in milliseconds.

/**
 * @typedef {object} Attention
 * @property {number} total
 * @property {number} last When the person was last known to attend.
 * @property {boolean} running
 * @property {number} input When the person last touched the computer.
 */

/** @typedef {{focused: boolean, idle: "active" | "idle" | "locked", audible: boolean}} Circumstances */

export const IDLE_SECONDS = 120;
export const TICK_MS = 30_000;
// Ticks that are further apart than this mean that the computer slept.
const SLEEP_MS = 3 * TICK_MS;
// Autoplay can run all night.
const WATCHING_MS = 45 * 60_000;
// Coming back after this long is a new visit, so that a session can begin with it.
const LAPSE_MS = 10 * 60_000;

/**
 * @param {number} now
 * @returns {Attention}
 */
export function begin(now, input = now) {
  return { total: 0, last: now, running: true, input };
}

/**
 * Counts the time since the last call, and notes whether the clock runs from here.
 * @param {Attention} attention
 * @param {number} now
 * @param {Circumstances} circumstances
 * @returns {Attention}
 */
export function advance({ total, last, running, input }, now, { focused, idle, audible }) {
  const elapsed = Math.max(0, now - last);
  const watching = idle === "idle" && audible && now - input < WATCHING_MS;
  const attending = focused && (idle === "active" || watching);
  const counted = running && elapsed <= SLEEP_MS;
  return {
    total: counted ? total + elapsed : total,
    last: attending || counted ? Math.max(now, last) : last,
    running: attending,
    input: idle === "active" ? now : input,
  };
}

/**
 * @param {Attention} attention
 * @param {number} now
 */
export function hasLapsed({ last }, now) {
  return Math.abs(now - last) > LAPSE_MS;
}
