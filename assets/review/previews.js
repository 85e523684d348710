// Previews of edits that change many days.

import { request } from "./api.js";

export const BULK = "These are bulk labels, which never train or score a method until someone confirms them.";

/** Return what `read` gives once all edits are saved. No key changes the day meanwhile. */
export async function whenSaved(editor, read) {
  editor.change({ opening: true });
  try {
    if (!(await editor.outbox.waitForSaved())) throw new Error("A preview can be made once the edits are saved.");
    return await read();
  } finally {
    editor.change({ opening: false });
  }
}

/** Return the `days` that an action would change. */
export function previewAction(participant, action) {
  return request("preview", {}, { participant, action: { id: "preview", ...action } });
}
