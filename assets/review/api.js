// Reading from the study. Edits go through the outbox.

const NO_ANSWER = "The study does not answer. Is modedetect still running?";

export function query(fields) {
  return new URLSearchParams(Object.entries(fields).filter(([, value]) => (value ?? "") !== ""));
}

/** Return the JSON of a route under /api/review. Throw an error whose message can be shown. */
export async function request(route, fields, body) {
  const options = body && { method: "POST", body: JSON.stringify(body) };
  let response, answer;
  try {
    response = await fetch(`/api/review/${route}?${query(fields)}`, options);
    answer = await response.json();
  } catch {
    throw new Error(NO_ANSWER);
  }
  if (!response.ok) throw new Error(answer.message);
  return answer;
}
