"use strict";

const occurrences = (article, rank) => [...article.querySelectorAll(`[data-phrases~="${rank}"]`)];

// Pointing at a phrase, in the list or in the text, lights up all its occurrences.
let lit = [];
function light(event) {
  const phrase = event.target.closest?.("[data-phrases]");
  for (const element of lit) element.classList.remove("chosen");
  lit = phrase ? occurrences(phrase.closest("article"), phrase.dataset.phrases.split(" ")[0]) : [];
  for (const element of lit) element.classList.add("chosen");
}
addEventListener("mouseover", light);
addEventListener("focusin", light);

// Each click on a listed phrase scrolls the text to its next occurrence.
addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  const text = button.closest("article").querySelector(".text");
  const marks = occurrences(text, button.dataset.phrases);
  const visits = Number(button.dataset.visits ?? 0);
  button.dataset.visits = visits + 1;
  if (marks.length) text.scrollTop = marks[visits % marks.length].offsetTop - text.clientHeight / 3;
});

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const articles = [...document.querySelectorAll("article")];
const filter = document.querySelector("input");
let index;
filter.hidden = articles.length < 2;
filter.addEventListener("input", () => {
  index ??= articles.map((article) =>
    plain([...article.querySelectorAll(".head, bdi, .concept")].map((part) => part.textContent).join("\n")),
  );
  const wanted = plain(filter.value.trim());
  articles.forEach((article, number) => (article.hidden = !index[number].includes(wanted)));
});
