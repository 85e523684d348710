// Sending the study a file from the participant's own logger or app.

import { button, element, heading } from "./dom.js";

const FOLLOW_MS = 1000;

export function showUpload(app) {
  app.show([heading(app.say("upload")), element("p", {}, app.say("upload_hint")), chooser(app, "main")], {
    onBack: app.back,
  });
}

function chooser(app, kind) {
  const input = element("input", { type: "file", hidden: true, onchange: () => send(app, input.files[0]) });
  return element(
    "div.chooser",
    {},
    input,
    button(kind, "attach_file", app.say("choose_file"), () => input.click()),
  );
}

async function send(app, file, timezone) {
  const waiting = heading(app.say("uploading", { name: file.name }));
  app.show([waiting, element("progress")]);
  let result;
  try {
    result = outcome(app, file, await imported(app, file, timezone));
  } catch (error) {
    result = [heading(app.trouble(error)), chooser(app, "main")];
  }
  // The days may have changed. Someone who went elsewhere meanwhile is not pulled back.
  app.back = () => app.start();
  if (waiting.isConnected) app.show(result, { onBack: app.back });
}

async function imported(app, file, timezone) {
  const { max_upload_bytes: most } = app.overview;
  if (file.size > most) throw Object.assign(new Error(app.say("too_large", { mb: most >> 20 })), { status: 413 });
  const query = { name: file.name, ...(timezone && { timezone }) };
  let state = await app.diary.ask("my-trips/upload", query, { method: "POST", body: file });
  while (state.active) {
    await new Promise((done) => setTimeout(done, FOLLOW_MS));
    state = await app.diary.ask("my-trips/upload");
  }
  return state;
}

function outcome(app, file, { added, known, zone, problems }) {
  const reasons = problems.map((text) => element("p.hint", { lang: "en" }, text));
  if (zone) {
    const refuse = () => app.show([heading(app.say("ask_researcher")), chooser(app, "line")], { onBack: app.back });
    return [
      heading(app.say("which_zone", { zone: zone.replaceAll("_", " ") })),
      button("main", "check", app.say("yes"), () => send(app, file, zone)),
      button("line", "close", app.say("no"), refuse),
    ];
  }
  if (!added && !known) return [heading(app.say("not_read")), ...reasons, chooser(app, "main")];
  const goOn = button("main", "arrow_forward", app.say("see_trips"), () => app.start());
  return [heading(app.say(added ? "uploaded" : "known")), ...reasons, goOn, chooser(app, "line")];
}
