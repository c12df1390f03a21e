// The organiser's forms. A button with `data-confirm` asks first.
// A form that makes links must be sent once: they are shown only in the answer, and a second answer replaces the first.

// After this, someone whose request got nowhere may try again.
const PATIENCE_MS = 10000;

let sentAt = -Infinity;

addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (event.timeStamp - sentAt < PATIENCE_MS || (question && !confirm(question))) event.preventDefault();
  else sentAt = performance.now();
});

addEventListener("pageshow", () => (sentAt = -Infinity));

// A reload now fetches the page instead of sending the form again.
history.replaceState(null, "");
