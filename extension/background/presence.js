// Reports the browser's opening and closing, which end sessions.

import { enqueue } from "./queue.js";
import { announced, lastSeen } from "./state.js";

/**
 * @param {boolean} hasWindows
 * @param {number} now
 * @param {string} source
 */
export async function notePresence(hasWindows, now, source) {
  const [seen, isAnnounced] = await Promise.all([lastSeen.get(), announced.get()]);
  /** @type {(event: "open" | "close", time: number) => Promise<void>} */
  const report = (event, time) => enqueue({ event, time: new Date(time).toISOString(), source });

  // A browser that quits or crashes leaves no time to say so; then the next start says it.
  if (seen !== null && !(hasWindows && isAnnounced)) await report("close", isAnnounced ? now : seen);
  if (hasWindows && !isAnnounced) await report("open", now);
  await lastSeen.set(hasWindows ? Math.max(now, (isAnnounced && seen) || 0) : null);
  if (hasWindows !== isAnnounced) await announced.set(hasWindows);
}
