// Sending the study a file from the participant's own logger or app.

import { element } from "../dom.js";
import { button, heading } from "./widgets.js";

const FOLLOW_MS = 1000;

export function showUpload(app) {
  app.show([heading(app.text("upload")), element("p", {}, app.text("upload_hint")), chooser(app, "main")], {
    onBack: app.back,
  });
}

function chooser(app, kind) {
  const onchange = () => input.files.length && send(app, [...input.files]);
  const input = element("input", { type: "file", multiple: true, hidden: true, onchange });
  const choose = button(kind, "attach_file", app.text("choose_file"), () => input.click());
  return element("div.chooser", {}, input, choose);
}

async function send(app, files, timezone) {
  const most = app.overview.upload;
  if (files.length > most.files || files.reduce((sum, file) => sum + file.size, 0) > most.bytes) {
    const text = app.text("too_large", { files: most.files, mb: most.bytes / 1e6 });
    return app.show([heading(text), chooser(app, "main")], { onBack: app.back });
  }
  const waiting = heading(app.text("uploading"));
  app.show([waiting, element("progress")]);
  let result;
  try {
    result = outcome(app, files, await imported(app, files, timezone));
  } catch (error) {
    result = [heading(app.errorText(error)), chooser(app, "main")];
  }
  // The days may have changed. Someone who went elsewhere meanwhile is not pulled back.
  app.back = () => app.start();
  if (waiting.isConnected) app.show(result, { onBack: app.back });
}

async function imported(app, files, timezone) {
  const body = new FormData();
  for (const file of files) body.append("files", file);
  let state = await app.store.json("my-trips/upload", timezone && { timezone }, { method: "POST", body });
  while (state.active) {
    await new Promise((done) => setTimeout(done, FOLLOW_MS));
    state = await app.store.json("my-trips/upload");
  }
  return state;
}

function outcome(app, files, { added, known, zone, problems }) {
  const reasons = problems.map((text) => element("p.hint", { lang: "en" }, text));
  if (zone) {
    const refuse = () => app.show([heading(app.text("ask_researcher")), chooser(app, "line")], { onBack: app.back });
    return [
      heading(app.text("which_zone", { zone: zone.replaceAll("_", " ") })),
      button("main", "check", app.text("yes"), () => send(app, files, zone)),
      button("line", "close", app.text("no"), refuse),
    ];
  }
  if (!added && !known) return [heading(app.text("not_read")), ...reasons, chooser(app, "main")];
  const proceed = button("main", "arrow_forward", app.text("see_trips"), () => app.start());
  return [heading(app.text(added ? "uploaded" : "known")), ...reasons, proceed, chooser(app, "line")];
}
