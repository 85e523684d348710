// The texts of My trips. assets/languages has a file for each language.

const CHOICE = "modedetect language";

export class Translations {
  /** Load every language at once, so that a change needs no connection. */
  static async load(codes) {
    const read = async (code) => [code, await (await fetch(`/assets/languages/${code}.json`)).json()];
    return new Translations(Object.fromEntries(await Promise.all(codes.map(read))));
  }

  constructor(languages) {
    this.languages = languages;
    const preferred = [localStorage.getItem(CHOICE), ...navigator.languages.map((tag) => tag.split("-")[0]), "en"];
    this.code = preferred.find((code) => Object.hasOwn(languages, code));
  }

  choose(code) {
    this.code = code;
    localStorage.setItem(CHOICE, code);
  }

  get #file() {
    return this.languages[this.code];
  }

  get isMachineTranslation() {
    return this.#file.machine_translation;
  }

  text(key, values = {}) {
    return (this.#file.text[key] ?? this.languages.en.text[key]).replace(/\{(\w+)\}/g, (_, name) => values[name]);
  }

  /** A mode that the study named itself keeps that name. */
  mode(name) {
    return Object.hasOwn(this.#file.modes, name) ? this.#file.modes[name] : name;
  }

  distance(metres) {
    const [amount, unit] = metres < 995 ? [Math.round(metres / 10) * 10, "m"] : [metres / 1000, "km"];
    return `${amount.toLocaleString(this.#file.locale, { maximumFractionDigits: 1 })}\u00a0${unit}`;
  }

  /** As in "Tuesday 3 June", with the year if it is not this one. */
  date(iso) {
    const year = iso.startsWith(`${new Date().getFullYear()}-`) ? undefined : "numeric";
    const format = { weekday: "long", day: "numeric", month: "long", year, timeZone: "UTC" };
    return new Date(iso).toLocaleDateString(this.#file.locale, format);
  }
}
