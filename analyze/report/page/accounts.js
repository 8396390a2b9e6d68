/** The table of accounts, with the search and the party filter that choose among them. */
class Accounts {
  #search = document.getElementById("search");
  #party = document.getElementById("party");
  #table;
  /** Each account's row, by its handle. */
  #rows;
  /** What a search looks through, by row. */
  #searched;

  constructor() {
    const inks = new Map([...this.#party.options].map(({ dataset }) => [dataset.party, dataset.ink]));
    this.#table = new Table(document.querySelector("#accounts .table"), (cell, column) => {
      if (column === "party") cell.style.setProperty("--ink", inks.get(cell.textContent));
    });
    const { rows } = this.#table;
    const describe = (row) => ["account", "name", "type", "chamber"].map((column) => this.#table.cell(row, column));
    this.#rows = new Map(rows.map((row) => [this.#table.cell(row, "account"), row]));
    this.#searched = new Map(rows.map((row) => [row, fold(describe(row).join(" "))]));
  }

  /** Returns a short and a long title for a handle, which use the account's name if it has one. */
  titleOf(handle) {
    const name = this.#table.cell(this.#rows.get(handle) ?? [], "name");
    return name === "" ? { short: handle, long: handle } : { short: name, long: `${name} (${handle})` };
  }

  /** Calls back with the set of chosen handles, which is empty until the reader chooses. */
  onChoice(callback) {
    const update = () => callback(this.#choose());
    this.#search.addEventListener("input", update);
    this.#party.addEventListener("change", update);
    // On going back to the page, a browser refills the controls after the script has run.
    addEventListener("pageshow", update);
  }

  #choose() {
    const words = fold(this.#search.value).match(/[^\s@]\S*/g) ?? [];
    const [option] = this.#party.selectedOptions;
    const { party } = option.dataset;
    const accepts = (row) =>
      (party === undefined || this.#table.cell(row, "party") === party) &&
      words.every((word) => this.#searched.get(row).includes(word));
    this.#table.filter(accepts);

    const chosen = this.#table.rows.filter(accepts);
    const count = `${formatCount(chosen.length)} of ${formatCount(this.#table.rows.length)} accounts`;
    const rules = [];
    if (words.length > 0) rules.push(`the search “${this.#search.value.trim()}”`);
    if (party !== undefined) rules.push(party === "" ? "no party" : `the party “${party}”`);
    document.getElementById("count").value = count;
    // The controls are not printed, so the table says what it leaves out.
    document.getElementById("selection").textContent = rules.length > 0 ? `${count}, for ${rules.join(" and ")}.` : "";
    return new Set(rules.length > 0 ? chosen.map((row) => this.#table.cell(row, "account")) : []);
  }
}

/** Returns text in lower case and with no accents. */
function fold(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}
