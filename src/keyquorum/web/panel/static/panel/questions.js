// Steps of questions that are answered with 0, 1 or 2: the pages for judging and for comparing.
// Each control's `data-part` names its place in the answer to the question around it.

import { element, notify, Saver } from "./saver.js";

const saver = new Saver();
const form = element("questions");
const steps = [...form.querySelectorAll(".step")];

let step = 0;
let current = null;
// While set, the field was opened for the judge, who may not want it: a digit there still answers the next question.
let offeredField = null;
let hasJustTurned = false;

const questionsOf = (root) => [...(root?.querySelectorAll(".question") ?? [])];
const chosen = (question) => question.querySelector("[type=radio]:checked");
const unanswered = (root) => questionsOf(root).find((question) => !chosen(question));
const isLastStep = () => step >= steps.length - 1;

function read(question) {
  const answer = {};
  for (const control of question.querySelectorAll("[data-part]")) {
    if (control.value === "" || (control.type === "radio" && !control.checked)) continue;
    answer[control.dataset.part] = control.type === "text" ? control.value : Number(control.value);
  }
  return answer;
}

function draw() {
  const answers = saver.answers;
  for (const question of questionsOf(form)) {
    const answer = answers[question.dataset.name] ?? {};
    for (const control of question.querySelectorAll("[data-part]")) {
      const value = String(answer[control.dataset.part] ?? "");
      if (control.type === "radio") control.checked = control.value === value;
      else if (control.value !== value) control.value = value;
    }
    for (const part of question.querySelectorAll("[data-if-score]")) {
      part.hidden = part.dataset.ifScore !== chosen(question)?.value;
    }
    if (answer.comment) showComment(question);
  }
}

function showComment(question) {
  question.querySelector(".comment").hidden = false;
  question.querySelector(".add-comment").setAttribute("aria-expanded", "true");
}

/** A step's only question stays current once answered, so that another key changes the answer. */
function setCurrent(question) {
  const questions = questionsOf(steps[step]);
  current?.classList.remove("current");
  current = question ?? (questions.length === 1 ? questions[0] : null);
  current?.classList.add("current");
}

/** With no question left in the step, the way on gets the focus. */
function goTo(question) {
  setCurrent(question);
  if (!question) return element("finish").focus({ preventScroll: true });
  question.focus({ preventScroll: true });
  question.scrollIntoView({ block: "nearest" });
}

function following(question) {
  const questions = questionsOf(steps[step]);
  return questions[questions.indexOf(question) + 1] ?? unanswered(steps[step]);
}

function showStep(number) {
  step = Math.max(number, 0);
  steps.forEach((each, place) => (each.hidden = place !== step));
  element("back").hidden = step === 0;
  element("finish").textContent = element("finish").dataset[isLastStep() ? "last" : "next"];
  element("step-count").textContent = steps.length > 1 ? `${step + 1} / ${steps.length}` : "";
  setCurrent(unanswered(steps[step]));
}

function turnTo(number) {
  hasJustTurned = true;
  notify("");
  showStep(number);
  if (steps[step].getBoundingClientRect().top < 0) steps[step].scrollIntoView({ block: "start" });
  (current ?? element("finish")).focus({ preventScroll: true });
}

function answerByKey(question, digit) {
  question.querySelector(`[type=radio][value="${digit}"]`).checked = true;
  saver.set(question.dataset.name, read(question));
  goTo(following(question));
  const field = question.querySelector("[data-if-score]:not([hidden]) input[type=text]");
  if (field && !field.value) {
    const next = current;
    field.focus();
    setCurrent(next);
    offeredField = field;
  }
}

form.addEventListener("submit", (event) => event.preventDefault());

form.addEventListener("input", (event) => {
  const question = event.target.closest(".question");
  offeredField = null;
  saver.set(question.dataset.name, read(question));
});

form.addEventListener("focusin", (event) => {
  offeredField = null;
  if (event.target.closest(".question")) setCurrent(event.target.closest(".question"));
});

form.addEventListener("click", (event) => {
  const question = event.target.closest(".question");
  if (event.target.closest(".add-comment")) {
    showComment(question);
    question.querySelector(".comment input").focus();
  } else if (event.target.type === "text") offeredField = null;
});

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || element("flag-dialog").open) return;
  const isTyping = event.target.matches("input[type=text], select");
  // On a French keyboard the digits need Shift, so the key's place counts too.
  const digit = /^[012]$/.test(event.key) ? event.key : !isTyping && event.code.match(/^Digit([012])$/)?.[1];
  if (digit && (!isTyping || event.target === offeredField)) {
    event.preventDefault();
    if (current && !event.repeat) answerByKey(current, digit);
  } else if (event.key === "Enter" && event.target.matches("input, .question")) {
    event.preventDefault();
    const question = event.target.closest(".question");
    if (chosen(question)) goTo(following(question));
  } else if (["ArrowUp", "ArrowDown"].includes(event.key) && event.target.matches(".question, #finish")) {
    const questions = questionsOf(steps[step]);
    const place = current ? questions.indexOf(current) : questions.length;
    const neighbour = questions[place + (event.key === "ArrowUp" ? -1 : 1)];
    if (!neighbour) return;
    event.preventDefault();
    goTo(neighbour);
  }
});

// The second half of a double click would land on the new step, and answer a question there or hand the work in.
function dropSecondClick(event) {
  if (hasJustTurned && event.detail === 2) {
    event.preventDefault();
    event.stopPropagation();
  }
  hasJustTurned = false;
}

addEventListener("click", dropSecondClick, { capture: true });

element("back").addEventListener("click", () => turnTo(step - 1));

element("finish").addEventListener("click", () => {
  const missing = unanswered(isLastStep() ? form : steps[step]);
  if (missing) {
    showStep(steps.indexOf(missing.closest(".step")));
    goTo(missing);
    notify(form.dataset.incomplete);
  } else if (isLastStep()) saver.submit("finish");
  else turnTo(step + 1);
});

saver.start(draw);
const firstOpen = steps.findIndex(unanswered);
showStep(firstOpen < 0 ? steps.length - 1 : firstOpen);
