// Saving and removing a participant's indoor areas. Each change shows its effect on all days first.

import { element } from "../dom.js";
import { openDialog } from "./dialogs.js";
import { count, dayName, duration } from "./format.js";
import { BULK, previewAction, whenSaved } from "./previews.js";

/** Preview an area that is new or reshaped, or has no corners and so is removed, and save it if the person agrees. */
export async function proposeArea(app, area) {
  const { editor, edits } = app;
  const action = { action: "area", area, at: editor.at };
  const { days, checked_s } = await whenSaved(editor, () => previewAction(editor.day.participant, action));
  const isKnown = editor.day.areas.some(({ id }) => id === area.id);
  const [title, verb] = !area.corners.length
    ? ["Remove this area?", "Remove the area"]
    : ["Time inside this area", isKnown ? "Save the area" : "Mark as indoor"];
  const content = [
    element("p", describeEffect(days)),
    days.length > 0 && element(".entries", days.map(dayLine)),
    checked_s > 0 && element("p.hint", `${duration(checked_s)} inside it has a person's label, which stays.`),
    area.corners.length > 0 &&
      element("p.hint", `The area also holds for days imported later. A visit counts from one minute. ${BULK}`),
    element("footer", element("button.primary", { autofocus: true }, verb)),
  ];
  const submit = () => {
    editor.change({ tool: null });
    edits.send(action);
  };
  openDialog(app, title, content, { submit });
}

function describeEffect(days) {
  const sentence = (field, ending) => {
    const changed = days.filter((day) => day[field] > 0);
    const total = changed.reduce((sum, day) => sum + day[field], 0);
    return total ? [`${duration(total)} on ${count(changed.length, "day")} will ${ending}.`] : [];
  };
  const sentences = [...sentence("indoor_s", "be marked indoor"), ...sentence("outdoor_s", "no longer be indoor")];
  return sentences.join(" ") || "No recorded day changes.";
}

function dayLine({ date, indoor_s, travel_s, outdoor_s }) {
  const changes = [indoor_s > 0 && `+${duration(indoor_s)}`, outdoor_s > 0 && `−${duration(outdoor_s)}`];
  return element(
    ".entry",
    element("span", dayName(date)),
    travel_s > 0 && element("small", `${duration(travel_s)} now travel`),
    element("b", changes.filter(Boolean).join(" ")),
  );
}
