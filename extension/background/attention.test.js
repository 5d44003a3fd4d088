import assert from "node:assert/strict";
import { test } from "node:test";
import { advance, begin, hasLapsed } from "./attention.js";

/** @typedef {Partial<import("./attention.js").Circumstances>} Change */

/** @param {[number, Change][]} moments Seconds, and how things differ from plain reading from then on. */
function follow(moments) {
  return moments.reduce(
    (attention, [second, change]) =>
      advance(attention, second * 1000, { focused: true, idle: "active", audible: false, ...change }),
    begin(0),
  );
}

/** @type {(minutes: number, change: Change) => [number, Change][]} */
const ticks = (minutes, change) => Array.from({ length: minutes * 2 }, (_, i) => [30 * (i + 1), change]);

test("time in another program or away from the desk does not count", () => {
  for (const away of /** @type {Change[]} */ ([{ focused: false }, { idle: "idle" }, { idle: "locked" }])) {
    assert.equal(
      follow([
        [10, away],
        [50, {}],
        [55, {}],
      ]).total,
      15_000,
    );
  }
});

test("watching counts without input, up to a cap, but not behind a locked screen", () => {
  assert.equal(follow(ticks(20, { idle: "idle", audible: true })).total, 20 * 60_000);
  assert.equal(follow(ticks(300, { idle: "idle", audible: true })).total, 45 * 60_000);
  assert.equal(follow(ticks(20, { idle: "locked", audible: true })).total, 30_000);
});

test("sleep and a clock set back add nothing", () => {
  assert.equal(
    follow([
      [20, {}],
      [7200, {}],
      [7205, {}],
    ]).total,
    25_000,
  );
  assert.equal(
    follow([
      [20, {}],
      [5, {}],
    ]).total,
    20_000,
  );
});

test("a visit lapses after a long absence, however many events come meanwhile", () => {
  assert.equal(hasLapsed(follow(ticks(11, { focused: false })), 11 * 60_000), true);
  assert.equal(hasLapsed(follow(ticks(11, {})), 11 * 60_000), false);
});
