// Review keeps working without a connection, and says so itself. Streamlit's dialog would cover it.

/** Close Streamlit's "Connection error" dialog whenever it appears, until the signal aborts. */
export function dismissConnectionDialog(signal) {
  const dismiss = () => {
    const dialog = document.querySelector("[data-testid=stDialog]");
    if (dialog?.textContent.startsWith("Connection error")) dialog.querySelector("[aria-label=Close]")?.click();
  };
  const observer = new MutationObserver(dismiss);
  observer.observe(document.body, { childList: true, subtree: true });
  signal.addEventListener("abort", () => observer.disconnect());
  dismiss();
}
