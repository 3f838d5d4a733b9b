// Keeping an open page current, at no cost while nobody can see it.

const shortestPause = 5000;

/** Makes all that is kept current look again now, as after a change. */
export const refreshAll = () => dispatchEvent(new Event('outdated'));

/**
 * Calls `refresh` every few seconds, and when the user comes back to the tab. A slow server is asked less often.
 * @param {AbortSignal} signal Ends it.
 * @param {() => Promise<unknown>} refresh
 */
export function keepCurrent(signal, refresh) {
  let timer = setTimeout(look, shortestPause);

  async function look() {
    clearTimeout(timer);
    if (signal.aborted || document.hidden) {
      return;
    }
    const start = performance.now();
    try {
      await refresh();
    } finally {
      clearTimeout(timer);
      timer = setTimeout(look, Math.min(shortestPause + 2 * (performance.now() - start), 30_000));
    }
  }

  document.addEventListener('visibilitychange', look, { signal });
  for (const type of ['focus', 'online', 'outdated']) {
    addEventListener(type, look, { signal });
  }
}
