// The document on the page, as numbered tokens. A range is [first, last], both included.

const PLAIN = { "’": "'", "‘": "'", "“": '"', "”": '"', "‐": "-", "‑": "-", "ς": "σ" };

const squeezed = (text) =>
  text
    .toLowerCase()
    .replace(/[’‘“”‐‑ς]/g, (sign) => PLAIN[sign])
    .replace(/[\s\u00ad\u200b-\u200f\u2060\ufeff]/g, "")
    .normalize("NFC");

export class Passage {
  #lit = { selected: [], cursor: [] };
  #marks = new Map();

  constructor(root) {
    this.root = root;
    this.tokens = [...root.querySelectorAll("[data-token]")];
    this.forms = this.tokens.map((token) => token.dataset.form);
    this.titleLength = root.querySelectorAll(".headline [data-token]").length;
    this.gaps = this.tokens.map((token) => {
      const before = token.previousSibling;
      return before && !before.dataset?.token ? " " : "";
    });
  }

  isWord = (number) => this.tokens[number]?.classList.contains("word");

  inOneField = (one, other) => one < this.titleLength === other < this.titleLength;

  /** The whole words between two positions, kept to the title or the text, whichever `from` is in. */
  snap(from, to) {
    const inTitle = from < this.titleLength - 0.5;
    const [lowest, highest] = inTitle ? [0, this.titleLength - 1] : [this.titleLength, this.tokens.length - 1];
    let first = Math.max(Math.ceil(Math.min(from, to)), lowest);
    let last = Math.min(Math.floor(Math.max(from, to)), highest);
    while (first <= last && !this.isWord(first) && !this.#belongs(first, last, 1)) first += 1;
    while (first <= last && !this.isWord(last) && !this.#belongs(last, first, -1)) last -= 1;
    return first <= last ? [first, last] : null;
  }

  // A sign at the edge stays when it is part of a figure or a tag, or closes a bracket opened inside the phrase.
  #belongs(edge, otherEdge, inward) {
    const sign = this.tokens[edge].textContent;
    if (edge === otherEdge) return false;
    if (/^[\p{Sc}%#@°]$/u.test(sign)) return this.isWord(edge + inward);
    const partner = (inward > 0 ? { "(": ")" } : { ")": "(" })[sign];
    const inside = this.tokens.slice(Math.min(edge, otherEdge) + 1, Math.max(edge, otherEdge));
    return inside.some((token) => token.textContent === partner);
  }

  text([first, last]) {
    const parts = this.tokens.slice(first, last + 1).map((token, i) => this.gaps[first + i] + token.textContent);
    return parts.join("").trim();
  }

  identity = ([first, last]) => this.forms.slice(first, last + 1).join(" ");

  occurrences([first, last]) {
    const wanted = this.forms.slice(first, last + 1);
    const found = [];
    for (let at = this.forms.indexOf(wanted[0]); at >= 0; at = this.forms.indexOf(wanted[0], at + 1)) {
      const end = at + wanted.length - 1;
      if (wanted.every((form, i) => this.forms[at + i] === form) && this.inOneField(at, end)) found.push([at, end]);
    }
    return found;
  }

  find(typed) {
    const wanted = squeezed(typed);
    this.squeezed ??= this.tokens.map((token) => squeezed(token.textContent));
    for (let first = 0; wanted && first < this.tokens.length; first++) {
      let spelled = "";
      for (let last = first; last < this.tokens.length && this.inOneField(first, last); last++) {
        spelled += this.squeezed[last];
        if (spelled === wanted) return this.snap(first, last);
        if (!wanted.startsWith(spelled)) break;
      }
    }
    return null;
  }

  /** A token's number, or a half between two numbers for the space between them. */
  positionAt(x, y) {
    const token = document.elementFromPoint(x, y)?.closest("[data-token]");
    if (token) return Number(token.dataset.token);
    // Tokens run in reading order, so the first one past the point is found by halving.
    let [low, high] = this.#tokensNear(y);
    while (low < high) {
      const middle = (low + high) >> 1;
      const box = [...this.tokens[middle].getClientRects()].at(-1);
      const slack = box.height * 0.3;
      const onLine = y >= box.top - slack && y <= box.bottom + slack;
      if (onLine && x >= box.left && x <= box.right) return middle;
      if (onLine ? x > box.right : y > box.bottom) low = middle + 1;
      else high = middle;
    }
    return low - 0.5;
  }

  /** From and up to which number to look. The tokens of a sheet that is far from the screen have no true place. */
  #tokensNear(y) {
    const sheets = [...this.root.querySelectorAll(".sheet")];
    const at = sheets.findLastIndex((sheet) => sheet.getBoundingClientRect().top <= y);
    const start = (sheet) => Number(sheet?.querySelector("[data-token]").dataset.token ?? this.tokens.length);
    return [at < 0 ? 0 : start(sheets[at]), start(sheets[at + 1])];
  }

  /** The word nearest to this one on the line above (-1) or below (1). */
  onNextLine(number, step) {
    const from = this.tokens[number].getBoundingClientRect();
    let best = { number, distance: Infinity, top: null };
    for (let at = number + step; this.tokens[at]; at += step) {
      const box = this.tokens[at].getBoundingClientRect();
      if (!this.isWord(at) || Math.abs(box.top - from.top) < from.height / 2) continue;
      if (best.top !== null && Math.abs(box.top - best.top) > box.height / 2) break;
      const distance = Math.abs(box.left - from.left);
      if (distance < best.distance) best = { number: at, distance, top: box.top };
    }
    return best.number;
  }

  nextWord(number, step) {
    for (let at = number + step; this.tokens[at]; at += step) if (this.isWord(at)) return at;
    return number;
  }

  light(name, range) {
    for (const token of this.#lit[name]) token.classList.remove(name);
    this.#lit[name] = range ? this.tokens.slice(range[0], range[1] + 1) : [];
    for (const token of this.#lit[name]) token.classList.add(name);
  }

  /** Highlight every occurrence of the ranges. Those that overlap share one mark, and marks that stay are left alone. */
  highlight(ranges) {
    const merged = [];
    for (const [first, last] of ranges.flatMap((range) => this.occurrences(range)).sort((a, b) => a[0] - b[0])) {
      const previous = merged.at(-1);
      if (previous && first <= previous[1]) previous[1] = Math.max(previous[1], last);
      else merged.push([first, last]);
    }
    const wanted = new Map(merged.flatMap((range) => this.#bySheet(range)).map((range) => [range.join(), range]));
    for (const [name, mark] of this.#marks) {
      if (wanted.has(name)) continue;
      mark.replaceWith(...mark.childNodes);
      this.#marks.delete(name);
    }
    for (const [name, range] of wanted) if (!this.#marks.has(name)) this.#marks.set(name, this.#surround(range));
  }

  #bySheet([first, last]) {
    const sheet = (number) => this.tokens[number].closest(".sheet");
    const parts = [[first, first]];
    for (let at = first + 1; at <= last; at++) {
      if (sheet(at) === sheet(at - 1)) parts.at(-1)[1] = at;
      else parts.push([at, at]);
    }
    return parts;
  }

  // Not with a Range: each one stays live, and slows every later change to the page.
  #surround([first, last]) {
    const mark = document.createElement("mark");
    this.tokens[first].before(mark);
    while (mark.lastChild !== this.tokens[last]) mark.append(mark.nextSibling);
    return mark;
  }
}
