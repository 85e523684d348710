// Runs before Streamlit's script, which as it comes leaves the page blank on an iPhone before iOS 18.4. It can be made
// to start from iOS 17. Before that, My trips is shown without it. Old browsers must be able to parse this file.

(function () {
  const TOO_OLD = "This browser is too old for this page. Please update it, or open your link on another device.";
  const languages = document.currentScript.dataset.languages.split(" ");

  function addMissingMethods() {
    const iterators = Object.getPrototypeOf(Object.getPrototypeOf([].keys()));
    if (!iterators.toArray)
      iterators.toArray = function () {
        return Array.from(this);
      };
    if (!AbortSignal.timeout)
      AbortSignal.timeout = (ms) => {
        const controller = new AbortController();
        setTimeout(() => controller.abort(), ms);
        return controller.signal;
      };
  }

  async function startWithoutStreamlit() {
    document.head.insertAdjacentHTML("beforeend", '<link rel="stylesheet" href="/assets/old-browsers.css">');
    document.title = "modedetect";
    const { role } = await (await fetch("/api/session")).json();
    const canRunMyTrips = "findLast" in Array.prototype; // From iOS 15.4, with all else that it uses.
    if (role !== "participant" || !canRunMyTrips) return document.body.append(TOO_OLD);
    const [{ mount }] = await Promise.all([import("/assets/my_trips/main.js"), import("/assets/session.js")]);
    mount({ data: { languages, trying: false }, parentElement: document.body });
  }

  addMissingMethods();
  // Streamlit's patterns have the flag `v`, for which there is no stand-in.
  if (!("unicodeSets" in RegExp.prototype)) addEventListener("DOMContentLoaded", startWithoutStreamlit);
})();
