// All that is not a question about a trip: other days, the participant's data, and the language.

import { signOut } from "../session.js";
import { button, element, heading } from "./dom.js";
import { showUpload } from "./upload.js";

export function showMenu(app) {
  const { participant, study, leaving, days } = app.overview;
  const problem = element("p.problem", { role: "alert" });
  const attempt = (work) => attempting(app, problem, work);
  app.show(
    [
      heading(app.say("you_are", { participant })),
      study && element("p.hint", {}, study),
      leaving && element("p.note", {}, app.say("leaving")),
      days.length && button("line", "calendar_month", app.say("days"), () => showDays(app)),
      button("line", "upload", app.say("upload"), () => showUpload(app)),
      button("line", "download", app.say("download"), attempt(download)),
      button("line", "person_remove", app.say(leaving ? "stay" : "withdraw"), () => showWithdrawal(app)),
      button("line", "logout", app.say("sign_out"), () => showSignOut(app)),
      problem,
      ...languages(app),
    ],
    { onBack: app.back },
  );
}

/** A button's handler, for work that needs a connection. The button is off meanwhile. */
function attempting(app, problem, work) {
  return async ({ currentTarget }) => {
    currentTarget.disabled = true;
    problem.textContent = "";
    await work(app).catch((error) => (problem.textContent = app.trouble(error)));
    currentTarget.disabled = false;
  };
}

function languages(app) {
  const { words } = app;
  const choice = ([code, { name }]) => {
    const onclick = () => {
      words.choose(code);
      showMenu(app);
    };
    return element("button.tile", { lang: code, ariaPressed: String(code === words.code), onclick }, name);
  };
  return [
    element("div.tiles", {}, Object.entries(words.languages).map(choice)),
    words.isMachineTranslation && element("p.hint", {}, app.say("machine_translation")),
  ];
}

function showDays(app) {
  const dayButton = ({ date, answered }) => {
    const text = app.say(answered ? "day_answered" : "day_waiting", { day: app.words.date(date) });
    return button("line", answered ? "check_circle" : "help", text, () => app.openDay(date));
  };
  app.show([heading(app.say("days")), ...app.diary.days.map(dayButton)], { onBack: () => showMenu(app) });
}

async function download(app) {
  const file = await (await app.diary.fetch("my-trips/data")).blob();
  element("a", { href: URL.createObjectURL(file), download: "my-trips.zip" }).click();
}

function confirmation(app, key, picture, work) {
  const problem = element("p.problem", { role: "alert" });
  const agree = button("main", picture, app.say(`${key}_confirm`), attempting(app, problem, work));
  app.show([heading(app.say(key)), element("p", {}, app.say(`${key}_hint`)), agree, problem], {
    onBack: () => showMenu(app),
  });
}

function showWithdrawal(app) {
  const asks = !app.overview.leaving;
  confirmation(app, asks ? "withdraw" : "stay", asks ? "person_remove" : "undo", async () => {
    await app.diary.ask("my-trips/leaving", {}, { method: "POST", body: JSON.stringify({ asks }) });
    app.overview.leaving = asks;
    showMenu(app);
  });
}

function showSignOut(app) {
  confirmation(app, "sign_out", "logout", async () => {
    await app.diary.outbox.emptied();
    await signOut("?as=participant");
  });
}
