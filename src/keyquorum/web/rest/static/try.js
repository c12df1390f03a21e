// Sends the form to the API and marks the phrases in the text. Text only ever enters the page as text nodes.

const EXAMPLE = {
  title: "Tidal turbines now power a third of the island",
  text:
    "Four tidal turbines on the seabed of the northern strait supplied a third of the island's electricity last " +
    "winter, according to the harbour trust that owns them. Diesel imports have halved since the first turbine was " +
    "connected to the power grid.\n\nUnlike wind and solar power, tidal energy can be predicted years ahead. " +
    "Battery storage on the quay covers the slack water between tides, so the old diesel generators run only " +
    "during storms and repairs.\n\nFishing crews had feared for the seal colony nearby, but a two-year survey by " +
    "marine biologists found no harm. The harbour trust now wants six more tidal turbines, and hopes to sell " +
    "surplus tidal energy to the mainland.",
};

const byId = (id) => document.getElementById(id);
const form = byId("form");
let phrases = [];
let marks = [];
let pinned = null;
let underWay = null;

function requestBody() {
  const top = byId("top").value;
  const method = byId("method").value;
  return {
    documents: [{ title: byId("title").value, text: byId("text").value }],
    top: top === "auto" ? top : Number(top),
    lang: byId("lang").value || null,
    method,
    style: method === "default" ? byId("style")?.value : null,
  };
}

async function extract() {
  underWay?.abort();
  const { signal } = (underWay = new AbortController());
  const body = requestBody();
  const headers = { "Content-Type": "application/json" };
  if (byId("key")) headers.Authorization = `Bearer ${byId("key").value.trim()}`;
  byId("result").ariaBusy = "true";
  let answer;
  try {
    const response = await fetch("v1/extract", { method: "POST", headers, body: JSON.stringify(body), signal });
    answer = response.status === 401 ? { detail: "That API key is wrong." } : await response.json();
  } catch {
    if (signal.aborted) return;
    answer = { detail: "The server did not answer. Check that it is running, and try again." };
  }
  byId("error").textContent = answer.detail ?? "";
  byId("warnings").textContent = answer.warnings?.join(" ") ?? "";
  byId("result").ariaBusy = "false";
  byId("result").hidden = !answer.results;
  if (answer.results) show(body.documents[0], answer.results[0]);
}

function show(source, ranking) {
  phrases = ranking.keyphrases;
  marks = [];
  byId("passage").lang = ranking.lang;
  byId("marked-title").replaceChildren(marked(source.title, "title"));
  byId("marked-text").replaceChildren(marked(source.text, "text"));
  byId("phrases").replaceChildren(...phrases.map(listItem));
  const language = new Intl.DisplayNames("en", { type: "language" }).of(ranking.lang);
  byId("summary").textContent = `${phrases.length || "None"} found · ${language} · ${ranking.system}`;
  byId("copy").textContent = "Copy";
  // Browsers have no clipboard API on plain HTTP, except from this machine.
  byId("copy").hidden = !phrases.length || !navigator.clipboard;
  pin(null);
}

// Phrases overlap, so the text is cut wherever one starts or ends, and each piece knows the ranks that cover it.
function marked(text, field) {
  // Offsets count code points, and JavaScript's strings count UTF-16 units.
  const points = Array.from(text);
  const starting = new Map();
  const cuts = new Set([points.length]);
  phrases.forEach((phrase, rank) => {
    for (const { start, end } of phrase.spans.filter((span) => span.field === field)) {
      starting.set(start, [...(starting.get(start) ?? []), { rank, end }]);
      cuts.add(start).add(end);
    }
  });
  const pieces = new DocumentFragment();
  let open = [];
  let from = 0;
  for (const cut of [...cuts].sort((a, b) => a - b)) {
    const piece = points.slice(from, cut).join("");
    if (piece) pieces.append(open.length ? mark(piece, open.map(({ rank }) => rank)) : piece);
    open = [...open.filter(({ end }) => end > cut), ...(starting.get(cut) ?? [])];
    from = cut;
  }
  return pieces;
}

function mark(text, ranks) {
  const element = document.createElement("mark");
  const best = Math.min(...ranks);
  element.textContent = text;
  element.title = ranks.map((rank) => `${rank + 1}. ${nameOf(phrases[rank])}`).join("\n");
  element.classList.toggle("nested", ranks.length > 1);
  element.addEventListener("click", () => pin(pinned === best ? null : best));
  marks.push({ element, ranks });
  return element;
}

const nameOf = (phrase) => phrase.label ?? phrase.text;

function listItem(phrase, rank) {
  const item = byId("phrase").content.cloneNode(true);
  item.querySelector(".wording").textContent = nameOf(phrase);
  item.querySelector(".count").textContent = phrase.spans.length > 1 ? `×${phrase.spans.length}` : "";
  item.querySelector(".score").textContent = phrase.score.toFixed(phrases[0].score < 0.2 ? 3 : 2);
  item.querySelector(".bar").style.setProperty("--share", `${(100 * phrase.score) / (phrases[0].score || 1)}%`);
  const button = item.querySelector("button");
  button.addEventListener("pointerenter", () => light(pinned ?? rank));
  button.addEventListener("pointerleave", () => light(pinned));
  button.addEventListener("click", () => {
    pin(pinned === rank ? null : rank);
    document.querySelector("mark.lit")?.scrollIntoView({ block: "nearest" });
  });
  return item;
}

function pin(rank) {
  pinned = rank;
  byId("phrases").querySelectorAll("button").forEach((button, at) => (button.ariaPressed = String(at === rank)));
  light(rank);
}

function light(rank) {
  byId("passage").classList.toggle("focused", rank !== null);
  for (const { element, ranks } of marks) element.classList.toggle("lit", ranks.includes(rank));
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  await extract();
  byId(byId("result").hidden ? "error" : "ranking").scrollIntoView({ block: "nearest" });
});

form.addEventListener("change", ({ target }) => {
  if (byId("style")) byId("style").disabled = byId("method").value !== "default";
  if (target.matches("select") && underWay && form.checkValidity()) extract();
});

form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});

byId("example").addEventListener("click", () => {
  byId("title").value = EXAMPLE.title;
  byId("text").value = EXAMPLE.text;
  form.requestSubmit();
});

byId("copy").addEventListener("click", async () => {
  await navigator.clipboard.writeText(phrases.map(nameOf).join("\n"));
  byId("copy").textContent = "Copied";
});
