// Marking phrases by dragging, tapping, the arrow keys or typing.

import { Passage } from "./passage.js";
import { element, notify, Saver } from "./saver.js";

// A second tap farther away than this starts a new phrase.
const TAP_REACH = 8;
const DRAG_PIXELS = 6;

const passage = new Passage(element("passage"));
const saver = new Saver();
const words = element("phrases").dataset;

let drag = null;
let tapped = null;
let cursor = null;
let anchor = null;
let drawn = null;

const rangeOf = (name) => name.split("-").map(Number);
const marked = () => Object.keys(saver.answers);
const announce = (message) => (element("spoken").textContent = message);

function add(range) {
  setTapped(null);
  if (!range) return;
  const text = passage.text(range);
  if (range[1] - range[0] >= Number(words.longest)) return notify(words.tooLong);
  if (marked().length >= Number(words.most)) return notify(words.tooMany);
  if (marked().some((name) => passage.identity(rangeOf(name)) === passage.identity(range))) {
    return notify(`${words.already} ${text}`, "good");
  }
  saver.set(range.join("-"), true);
  announce(`${words.added} ${text}`);
}

function remove(name) {
  const identity = passage.identity(rangeOf(name));
  // Two tabs may each have marked an occurrence of the same phrase.
  for (const each of marked()) if (passage.identity(rangeOf(each)) === identity) saver.set(each, null);
  announce(`${words.removed} ${passage.text(rangeOf(name))}`);
}

function listItem(name) {
  const item = element("phrase-template").content.firstElementChild.cloneNode(true);
  const text = passage.text(rangeOf(name));
  const times = passage.occurrences(rangeOf(name)).length;
  item.querySelector(".phrase").textContent = text;
  item.querySelector(".times").textContent = times > 1 ? `${times}×` : "";
  const button = item.querySelector("button");
  button.setAttribute("aria-label", `${button.title} ${text}`);
  button.addEventListener("click", (event) => {
    // The list closes up, so the second half of a double click would hit another phrase.
    if (event.detail > 1) return;
    const place = [...element("phrases").children].indexOf(item);
    remove(name);
    const buttons = element("phrases").querySelectorAll("button");
    if (event.detail === 0) (buttons[place] ?? buttons[place - 1] ?? passage.root).focus();
  });
  return item;
}

function draw() {
  const names = marked();
  if (drawn === names.join()) return;
  const hasGrown = drawn !== null && names.join().length > drawn.length;
  drawn = names.join();
  const identities = names.map((name) => passage.identity(rangeOf(name)));
  const listed = names.filter((_, place) => identities.indexOf(identities[place]) === place);
  passage.highlight(listed.map(rangeOf));
  element("phrases").replaceChildren(...listed.map(listItem));
  element("no-phrases").hidden = listed.length > 0;
  if (hasGrown) element("phrases").scrollTop = element("phrases").scrollHeight;
}

function setTapped(number) {
  tapped = number;
  passage.light("selected", number === null ? null : [number, number]);
  element("pending").hidden = number === null;
  if (number !== null) element("pending-word").textContent = passage.text([number, number]);
}

function tap(position) {
  if (!passage.isWord(position)) return setTapped(null);
  cursor = position;
  const isLastWord = tapped !== null && Math.abs(position - tapped) <= TAP_REACH && passage.inOneField(position, tapped);
  if (isLastWord) return add(passage.snap(tapped, position));
  notify("");
  setTapped(position);
}

passage.root.addEventListener("pointerdown", (event) => {
  if (event.button !== 0 || !event.isPrimary) return;
  drag = { from: passage.positionAt(event.clientX, event.clientY), x: event.clientX, y: event.clientY, moved: false };
  anchor = null;
  passage.light("cursor", null);
});

// The browser's own selection would hide the one that snaps to words.
passage.root.addEventListener("selectstart", (event) => drag && event.preventDefault());

const dragged = (event) => passage.snap(drag.from, passage.positionAt(event.clientX, event.clientY));

addEventListener("pointermove", (event) => {
  if (!drag || !event.isPrimary) return;
  const distance = Math.hypot(event.clientX - drag.x, event.clientY - drag.y);
  // A finger wobbles more than a mouse.
  drag.moved ||= distance > DRAG_PIXELS * (event.pointerType === "mouse" ? 0.5 : 2);
  if (drag.moved) passage.light("selected", dragged(event));
});

addEventListener("pointerup", (event) => {
  if (!drag || !event.isPrimary) return;
  if (drag.moved) add(dragged(event));
  else tap(drag.from);
  drag = null;
});

// A tap can make the list grow under the finger, and the click that follows would land on one of its buttons.
passage.root.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());

// A finger that moves up or down is scrolling.
addEventListener("pointercancel", () => {
  drag = null;
  setTapped(tapped);
});

const MOVES = {
  ArrowLeft: () => passage.nextWord(cursor, -1),
  ArrowRight: () => passage.nextWord(cursor, 1),
  ArrowUp: () => passage.onNextLine(cursor, -1),
  ArrowDown: () => passage.onNextLine(cursor, 1),
  Home: () => passage.nextWord(-1, 1),
  End: () => passage.nextWord(passage.tokens.length, -1),
};

const keyedRange = () => passage.snap(anchor ?? cursor, cursor);

function showCursor() {
  cursor ??= passage.nextWord(-1, 1);
  passage.light("cursor", [cursor, cursor]);
  passage.light("selected", anchor === null ? null : keyedRange());
}

function removeAtCursor() {
  const covers = ([first, last]) => first <= cursor && cursor <= last;
  const name = marked().findLast((each) => passage.occurrences(rangeOf(each)).some(covers));
  if (name) remove(name);
}

passage.root.addEventListener("focus", () => passage.root.matches(":focus-visible") && !drag && showCursor());
passage.root.addEventListener("blur", () => passage.light("cursor", null));

passage.root.addEventListener("keydown", (event) => {
  if (event.altKey || event.metaKey || (event.ctrlKey && event.key === "Enter")) return;
  cursor ??= passage.nextWord(-1, 1);
  if (event.key in MOVES) {
    anchor = event.shiftKey ? (anchor ?? cursor) : null;
    cursor = MOVES[event.key]();
    passage.tokens[cursor].scrollIntoView({ block: "nearest" });
    announce(passage.text(keyedRange()));
  } else if (event.key === "Enter" || event.key === " ") {
    add(keyedRange());
    anchor = null;
  } else if (event.key === "Delete" || event.key === "Backspace") removeAtCursor();
  else if (event.key === "Escape") anchor = null;
  else return;
  event.preventDefault();
  setTapped(null);
  showCursor();
});

element("pending-add").addEventListener("click", () => add([tapped, tapped]));
element("pending-cancel").addEventListener("click", () => setTapped(null));

function addTyped() {
  const field = element("typed");
  if (!field.value.trim()) return true;
  const range = passage.find(field.value);
  if (!range) {
    notify(words.absent);
    return false;
  }
  field.value = "";
  add(range);
  return true;
}

element("typing").addEventListener("submit", (event) => {
  event.preventDefault();
  addTyped();
});

function finish() {
  if (tapped !== null) return notify(words.undecided);
  if (!addTyped()) return;
  if (!marked().length) return notify(words.none);
  saver.submit("finish");
}

element("finish").addEventListener("click", finish);
addEventListener("keydown", (event) => {
  if (event.key === "ArrowRight" && event.target === document.body && !event.altKey) passage.root.focus();
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !element("flag-dialog").open) finish();
});

saver.start(draw);
