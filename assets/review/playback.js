// Playing the day back: the cursor runs along the trace, quickly through the folded stays, and the selection follows.

const WHOLE_DAY_S = 90;
const MIN_SPEEDUP = 30;

export function playback({ editor, profile, signal }) {
  let frame = null;

  const play = (x, then) =>
    requestAnimationFrame((now) => {
      const { axis } = profile;
      const next = x + (Math.min(now - (then ?? now), 100) / 1000) * Math.max(axis.length / WHOLE_DAY_S, MIN_SPEEDUP);
      if (next >= axis.length || signal.aborted) {
        editor.pinned = null;
        editor.change({ playing: false });
        return editor.emit("cursor");
      }
      const t = editor.trace.snap(axis.t(next));
      if (editor.rowAt(t) !== editor.selected) editor.select(editor.rowAt(t));
      Object.assign(editor, { pinned: t, hovered: null });
      editor.emit("cursor", true);
      frame = play(next, now);
    });

  editor.on("state", () => {
    if (editor.playing && frame === null && editor.rows.length) {
      const { pinned, selected, rows } = editor;
      frame = play(profile.axis.x(pinned ?? (selected === rows.at(-1) ? rows[0] : selected).start));
    } else if (!editor.playing) {
      cancelAnimationFrame(frame);
      frame = null;
    }
  });
}
