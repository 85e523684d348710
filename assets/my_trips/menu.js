// The menu: other days, the participant's data, withdrawal, signing out, and the language.

import { element } from "../dom.js";
import { signOut } from "../session.js";
import { showUpload } from "./upload.js";
import { button, heading } from "./widgets.js";

/** The text and the icon for each value of a day's `answered`. */
const DAY_STATES = new Map([
  [true, ["day_answered", "check_circle"]],
  [false, ["day_waiting", "help"]],
  [null, ["day_not_asked", "remove"]],
]);

export function showMenu(app) {
  const { participant, study, leaving, days } = app.overview;
  const problem = element("p.problem", { role: "alert" });
  const attempt = (work) => withConnection(app, problem, work);
  app.show(
    [
      heading(app.text("you_are", { participant })),
      study && element("p.hint", {}, study),
      leaving && element("p.note", {}, app.text("leaving")),
      days.length && button("line", "calendar_month", app.text("days"), () => showDays(app)),
      button("line", "upload", app.text("upload"), () => showUpload(app)),
      button("line", "download", app.text("download"), attempt(download)),
      button("line", "person_remove", app.text(leaving ? "stay" : "withdraw"), () => showWithdrawal(app)),
      button("line", "logout", app.text("sign_out"), () => showSignOut(app)),
      problem,
      ...languages(app),
    ],
    { onBack: app.back },
  );
}

/** A button's handler, for work that needs a connection. The button is off meanwhile. */
function withConnection(app, problem, work, failureKey) {
  return async ({ currentTarget }) => {
    currentTarget.disabled = true;
    problem.textContent = "";
    await work(app).catch((error) => (problem.textContent = failureKey ? app.text(failureKey) : app.errorText(error)));
    currentTarget.disabled = false;
  };
}

function languages(app) {
  const { translations } = app;
  const choice = ([code, { name }]) => {
    const onclick = () => {
      translations.choose(code);
      showMenu(app);
    };
    return element("button.tile", { lang: code, ariaPressed: String(code === translations.code), onclick }, name);
  };
  return [
    element("div.tiles", {}, Object.entries(translations.languages).map(choice)),
    translations.isMachineTranslation && element("p.hint", {}, app.text("machine_translation")),
  ];
}

function showDays(app) {
  const dayButton = ({ date, answered }) => {
    const [key, symbol] = DAY_STATES.get(answered);
    return button("line", symbol, app.text(key, { day: app.translations.date(date) }), () =>
      app.openDay(date, () => showDays(app)),
    );
  };
  app.show([heading(app.text("days")), ...app.store.days.map(dayButton)], { onBack: () => showMenu(app) });
}

async function download(app) {
  const file = await (await app.store.fetch("my-trips/data")).blob();
  element("a", { href: URL.createObjectURL(file), download: "my-trips.zip" }).click();
}

function confirmation(app, key, symbol, work, failureKey) {
  const problem = element("p.problem", { role: "alert" });
  const agree = button("main", symbol, app.text(`${key}_confirm`), withConnection(app, problem, work, failureKey));
  app.show([heading(app.text(key)), element("p", {}, app.text(`${key}_hint`)), agree, problem], {
    onBack: () => showMenu(app),
  });
}

function showWithdrawal(app) {
  const asks = !app.overview.leaving;
  confirmation(app, asks ? "withdraw" : "stay", asks ? "person_remove" : "undo", async () => {
    await app.store.json("my-trips/leaving", {}, { method: "POST", body: JSON.stringify({ asks }) });
    app.overview.leaving = asks;
    showMenu(app);
  });
}

function showSignOut(app) {
  // Unsent answers need the session, and to wait for a connection would sign out at some later moment.
  const work = async () => {
    if (!(await app.store.outbox.waitForSaved())) throw new Error("Some answers are not sent.");
    await signOut("?as=participant");
  };
  confirmation(app, "sign_out", "logout", work, "still_signed_in");
}
