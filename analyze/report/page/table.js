"use strict";
const table = document.getElementById("accounts");
const search = document.getElementById("search");
const headers = [...table.tHead.rows[0].cells];
const rows = [...table.tBodies[0].rows];
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const texts = new Map(rows.map((row) => [row, fold([...row.querySelectorAll("td:not(.number)")].map((cell) => cell.textContent).join(" "))]));

function filter() {
  const words = fold(search.value).split(/\s+/).map((word) => word.replace(/^@/, ""));
  for (const row of rows) row.hidden = !words.every((word) => texts.get(row).includes(word));
  document.getElementById("count").textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length} accounts`;
}

// Empty cells go last, whichever the direction.
function sortBy(header) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const number = (text) => Number(text.replaceAll(",", ""));
  const compare = header.classList.contains("number") ? (a, b) => number(a) - number(b) : new Intl.Collator().compare;
  for (const other of headers) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  rows.sort((first, second) => {
    const [a, b] = [first, second].map((row) => row.cells[header.cellIndex].textContent);
    return (a === "") - (b === "") || sign * compare(a, b);
  });
  table.tBodies[0].append(...rows);
}

search.addEventListener("input", filter);
for (const header of headers) header.addEventListener("click", () => sortBy(header));
filter();
