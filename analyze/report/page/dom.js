// What the tables and the figures share. Names reach the page only as text, never as markup.

const SVG = "http://www.w3.org/2000/svg";

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function svgElement(tag, attributes) {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

/** Returns the data that perch wrote inside a figure or a table. */
function dataOf(container) {
  return JSON.parse(container.querySelector("script").textContent);
}

function saveFile(name, type, content) {
  const address = URL.createObjectURL(new Blob([content], { type }));
  element("a", { href: address, download: name }).click();
  // The browser reads the blob after the click has returned.
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

function formatCount(count) {
  return count.toLocaleString("en");
}
