// Runs functions in a tab. Pages get a script only once they are looked at, and excluded addresses never do.

// A page that shows an alert, or is busy, answers late or never.
const PATIENCE_MS = 20_000;

/**
 * One result for each frame, none if the page was too slow, or null where the browser allows no script.
 * @template {unknown[]} Args
 * @template Result
 * @param {chrome.scripting.InjectionTarget} target
 * @param {(...args: Args) => Result} func
 * @param {Args} args
 * @param {{patience?: number, injectImmediately?: boolean}} options
 * @returns {Promise<Awaited<Result>[] | null>}
 */
export async function inject(target, func, args, { patience = PATIENCE_MS, injectImmediately = false } = {}) {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  /** @type {Promise<never[]>} */
  const tooSlow = new Promise((resolve) => {
    timer = setTimeout(resolve, patience, []);
  });
  try {
    const running = chrome.scripting.executeScript({ target, func, args, injectImmediately });
    const frames = await Promise.race([running, tooSlow]);
    return /** @type {Awaited<Result>[]} */ (frames.map((frame) => frame?.result).filter(Boolean));
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}
