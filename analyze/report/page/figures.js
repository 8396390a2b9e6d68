/** How far the pointer may be from a spot, in pixels. */
const REACH = 24;
/** The most marked spots that get their names written beside them. */
const MOST_LABELS = 12;
/** How many spots each key moves by. */
const STEPS = { ArrowRight: 1, ArrowLeft: -1, PageDown: 20, PageUp: -20, End: Infinity, Home: -Infinity };

/**
 * A figure that names its points, marks those of a search, and saves itself. It has a drawing for
 * each width of screen, and each spot has a place in each.
 */
class Figure {
  #plot;
  #drawings;
  #titleOf;
  #spots;
  #marked = [];
  #current = null;

  /** titleOf gives the words for a spot's name. */
  constructor(root, titleOf) {
    this.#plot = root.querySelector(".plot");
    this.#drawings = [...root.querySelectorAll(".drawing > svg")];
    this.#titleOf = titleOf;
    this.#spots = dataOf(root);

    const point = (event) => this.#show(this.#nearest(event, this.#marked) ?? this.#nearest(event, this.#spots));
    this.#plot.addEventListener("pointermove", point);
    this.#plot.addEventListener("pointerdown", point);
    this.#plot.addEventListener("pointerleave", (event) => {
      // A finger leaves as soon as it is lifted.
      if (event.pointerType === "mouse") this.#show(null);
    });
    document.addEventListener("focusin", ({ target }) => {
      if (target !== this.#plot) this.#show(null);
      else if (target.matches(":focus-visible")) this.#step(0);
    });
    this.#plot.addEventListener("blur", () => this.#show(null));
    this.#plot.addEventListener("keydown", (event) => this.#press(event));
    root.querySelector(".save").addEventListener("click", () => {
      const [wide] = this.#drawings;
      saveFile(`${root.dataset.name}.svg`, "image/svg+xml", new XMLSerializer().serializeToString(wide));
    });
  }

  /** Marks the spots that have one of a set of names, and no others. */
  mark(names) {
    this.#marked = this.#spots.filter((spot) => names.has(spot.name));
    for (const [width, drawing] of this.#drawings.entries()) {
      drawing.nextElementSibling?.remove();
      if (this.#marked.length > 0) drawing.after(this.#drawMarks(drawing, width));
    }
  }

  #drawMarks(drawing, width) {
    const marks = svgElement("svg", { class: "marks", viewBox: drawing.getAttribute("viewBox") });
    const isFew = this.#marked.length <= MOST_LABELS;
    // A line of no length with round ends is a dot. One that would fall on another is left out.
    const dots = new Map(this.#marked.map(({ at }) => [String(at[width].map(Math.round)), `M${at[width]}h0`]));
    const outline = [...dots.values()].join("");
    marks.classList.toggle("few", isFew);
    marks.append(svgElement("path", { class: "rim", d: outline }), svgElement("path", { class: "core", d: outline }));
    if (isFew) marks.append(...this.#drawLabels(drawing, width));
    return marks;
  }

  /** Names each marked spot, unless that would cover another's name. */
  #drawLabels(drawing, width) {
    const [letterWidth, lineHeight] = [4.6, 9];
    const boxes = [];
    const labels = [];
    for (const { name, at } of this.#marked) {
      const text = shorten(this.#titleOf(name).short);
      const half = (letterWidth * text.length) / 2;
      const x = clamp(at[width][0], half, drawing.viewBox.baseVal.width - half);
      const y = at[width][1] - 6;
      if (boxes.some((box) => Math.abs(box.x - x) < box.half + half && Math.abs(box.y - y) < lineHeight)) continue;
      boxes.push({ x, y, half });
      const label = svgElement("text", { x, y });
      label.textContent = text;
      labels.push(label);
    }
    return labels;
  }

  /** Returns the function that places a spot on the drawing now on show, in pixels. */
  #locator() {
    const width = this.#drawings.findIndex((drawing) => drawing.getClientRects().length > 0);
    const scale = this.#plot.clientWidth / this.#drawings[width].viewBox.baseVal.width;
    return ({ at }) => ({ x: scale * at[width][0], y: scale * at[width][1] });
  }

  /** Returns the one of some spots that is nearest to the pointer, or null if none is in reach. */
  #nearest({ clientX, clientY }, spots) {
    const { left, top } = this.#plot.getBoundingClientRect();
    const locate = this.#locator();
    let nearest = null;
    let least = REACH;
    for (const spot of spots) {
      const { x, y } = locate(spot);
      const distance = Math.hypot(left + x - clientX, top + y - clientY);
      if (distance < least) {
        nearest = spot;
        least = distance;
      }
    }
    return nearest;
  }

  #press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape") {
      this.#show(null);
    } else if (event.key in STEPS && this.#spots.length > 0) {
      event.preventDefault();
      this.#step(STEPS[event.key]);
      this.#plot.querySelector(".cursor").scrollIntoView({ block: "nearest" });
    }
  }

  /** Moves among the marked spots, or among all if none is marked. */
  #step(by) {
    const spots = this.#marked.length > 0 ? this.#marked : this.#spots;
    this.#show(spots[clamp(spots.indexOf(this.#current) + by, 0, spots.length - 1)] ?? null);
  }

  #show(spot) {
    if (spot === this.#current) return;
    this.#current = spot;
    const cursor = this.#plot.querySelector(".cursor");
    const tip = this.#plot.querySelector(".tip");
    cursor.hidden = spot === null;
    tip.replaceChildren();
    if (spot === null) return;

    tip.append(element("strong", { textContent: this.#titleOf(spot.name).long }));
    tip.append(...spot.lines.map((line) => element("div", { textContent: line })));
    const { x, y } = this.#locator()(spot);
    const gap = 12;
    const above = y - gap - tip.offsetHeight;
    const left = clamp(x - tip.offsetWidth / 2, 0, this.#plot.clientWidth - tip.offsetWidth);
    cursor.style.translate = `${x}px ${y}px`;
    tip.style.translate = `${Math.round(left)}px ${Math.round(above >= 0 ? above : y + gap)}px`;
  }
}

function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

function shorten(text) {
  const longest = 30;
  const letters = [...text];
  return letters.length > longest ? `${letters.slice(0, longest - 1).join("")}…` : text;
}
