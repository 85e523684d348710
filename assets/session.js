// An open page closes when its link ends, or when the browser is given someone else's.

const EVERY_MS = 5000;
const PATIENCE_MS = 10000;
let signedInAs;

async function check() {
  if (document.hidden) return;
  try {
    const response = await fetch("/api/session");
    if (response.status === 401) return closePage();
    if (!response.ok) return;
    const { role, holder } = await response.json();
    signedInAs ??= `${role} ${holder}`;
    if (signedInAs !== `${role} ${holder}`) closePage();
  } catch {
    // A lost connection ends no session.
  }
}

/** Hide the page first: the browser asks before it reloads one with unsaved edits. */
function closePage() {
  document.body.style.display = "none";
  location.reload();
}

/** `query` is "?as=participant" to leave only the participant's link. It throws if the study does not answer. */
export async function signOut(query = "") {
  const { ok, status } = await fetch(`/api/sign-out${query}`, {
    method: "POST",
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  if (!ok && status !== 401) throw new Error(`Signing out failed with status ${status}.`);
  closePage();
}

check();
setInterval(check, EVERY_MS);
document.addEventListener("visibilitychange", check);
document.addEventListener("click", (event) => {
  if (!event.target.closest(".sign-out") || !confirm("Sign out? You need your link to come back in.")) return;
  signOut().catch(() => alert("The study did not answer, so you are still signed in."));
});
