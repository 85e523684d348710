// Running a function once for a burst of calls.

/** Return a function that runs `work` once, after the next paint, however often it was called. */
export function afterPaint(work) {
  let waiting = false;
  return () => {
    if (waiting) return;
    waiting = true;
    requestAnimationFrame(() =>
      setTimeout(() => {
        waiting = false;
        work();
      }),
    );
  };
}

/** Return a function that runs `work` once the calls have stopped for a while. */
export function afterPause(ms, work) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, ms);
  };
}
