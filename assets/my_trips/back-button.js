// The phone's own Back button steps back through the screens, as the one on the page does.

export class BackButton {
  #onBack = null;
  #depth = history.state?.myTrips ?? 0;
  #goingBack = false;

  /** It acts only while `root` is on the page: a researcher who tries a link also has other pages. */
  constructor(root) {
    const path = location.pathname;
    addEventListener("popstate", ({ state }) => {
      const [from, to] = [this.#depth, state?.myTrips ?? 0];
      this.#depth = to;
      if (to < from && root.isConnected && location.pathname === path) this.#goBack();
    });
  }

  /** Set what Back does on the screen that is now shown. With nothing to do, it leaves the page. */
  set(onBack) {
    this.#onBack = onBack;
    // A browser skips entries that were added without a tap, so each screen adds its own on the way forward.
    if (onBack && !this.#goingBack) history.pushState({ myTrips: ++this.#depth }, "");
  }

  async #goBack() {
    if (!this.#onBack) return history.back();
    this.#goingBack = true;
    await this.#onBack();
    this.#goingBack = false;
  }
}
