/** A table that sorts, filters, saves and prints. It lays out only its first rows, to stay quick. */
class Table {
  #root;
  #data;
  #headers;
  #decorate;
  /** Every row, in the present order. A row is a list of texts. */
  #sorted;
  #accepts = () => true;
  #limit;

  /** decorate may add to a cell, given its column's name. */
  constructor(root, decorate = () => {}) {
    this.#root = root;
    this.#data = dataOf(root);
    this.#headers = [...root.querySelectorAll("th")];
    this.#decorate = decorate;
    this.#sorted = this.#data.rows;

    for (const header of this.#headers) {
      header.replaceChildren(element("button", { type: "button", textContent: header.textContent }));
      header.addEventListener("click", () => this.#sortBy(header));
    }
    root.querySelector(".save").addEventListener("click", () => saveFile(this.#data.file, "text/csv", this.#data.csv));
    root.querySelector(".more").addEventListener("click", () => this.#showMore());
    addEventListener("beforeprint", () => this.#render(Infinity));
    addEventListener("afterprint", () => this.#render(this.#limit));
    this.#showFromTop();
  }

  get rows() {
    return this.#data.rows;
  }

  /** Returns a row's text in the named column, or "" if the table has none. */
  cell(row, name) {
    return row[this.#data.columns.findIndex((column) => column.name === name)] ?? "";
  }

  filter(accepts) {
    this.#accepts = accepts;
    this.#showFromTop();
  }

  /** Sorts up, or down if the column is sorted up. Empty cells go last either way. */
  #sortBy(header) {
    const sign = header.ariaSort === "ascending" ? -1 : 1;
    for (const other of this.#headers) other.ariaSort = null;
    header.ariaSort = sign > 0 ? "ascending" : "descending";

    const index = header.cellIndex;
    const number = (text) => Number(text.replaceAll(",", ""));
    const compare = this.#data.columns[index].number
      ? (a, b) => number(a) - number(b)
      : new Intl.Collator("en", { numeric: true }).compare;
    this.#sorted = this.#sorted.toSorted(
      (a, b) => (a[index] === "") - (b[index] === "") || sign * compare(a[index], b[index]),
    );
    this.#showFromTop();
  }

  #showFromTop() {
    this.#limit = this.#data.atOnce;
    this.#render(this.#limit);
    this.#root.querySelector(".scroll").scrollTop = 0;
  }

  #showMore() {
    const firstNew = this.#limit;
    this.#limit += this.#data.atOnce;
    this.#render(this.#limit);
    const box = this.#root.querySelector(".scroll");
    box.scrollTop = box.querySelector("tbody").rows[firstNew].offsetTop - box.querySelector("thead").offsetHeight;
    box.focus({ preventScroll: true });
    box.scrollIntoView({ block: "nearest" });
  }

  #render(limit) {
    const rows = this.#sorted.filter(this.#accepts);
    const body = element("tbody");
    for (const row of rows.slice(0, limit)) body.append(this.#renderRow(row));
    this.#root.querySelector("tbody").replaceWith(body);

    const isCut = rows.length > limit;
    this.#root.querySelector(".more").hidden = !isCut;
    this.#root.querySelector("output").value = isCut
      ? `The first ${formatCount(limit)} of ${formatCount(rows.length)} rows`
      : "";
  }

  #renderRow(row) {
    const line = element("tr");
    for (const [index, { name, number }] of this.#data.columns.entries()) {
      const cell = element("td", { textContent: row[index], className: number ? "number" : "" });
      cell.dataset.column = name;
      this.#decorate(cell, name);
      line.append(cell);
    }
    return line;
  }
}
