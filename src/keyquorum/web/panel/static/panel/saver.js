// Keeps answers on this device until the server confirms them, and moves on only after it has.

const TIMEOUT_MS = 20000;
const LONGEST_WAIT_MS = 8000;
// A flag's comment is kept and sent like an answer, under a name that no question has.
const COMMENT = "comment";

export const element = (id) => document.getElementById(id);

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export class Saver {
  #state = JSON.parse(element("state").textContent);
  #writer = crypto.getRandomValues(new Uint32Array(3)).join("-");
  #sequence = 0;
  #unconfirmed = this.#stored();
  #action = null;
  #sending = false;
  #leaving = false;
  #failures = 0;
  #timer;
  #onChange;

  /** `onChange` runs whenever the answers may have changed, also by work in another tab. */
  start(onChange) {
    this.#onChange = onChange;
    onChange();
    addEventListener("online", () => this.#send());
    this.#watchFlagDialog();
    this.#send();
  }

  get answers() {
    const all = Object.entries({ ...this.#state.answers, ...this.#unconfirmed });
    return Object.fromEntries(all.filter(([name, value]) => name !== COMMENT && value !== null));
  }

  /** A value of null removes the answer. */
  set(name, value) {
    if (this.#leaving) return;
    this.#unconfirmed[name] = value;
    this.#store((stored) => (stored[name] = value));
    // Someone who goes on working while "Done" waits for the connection is not done.
    this.#action = null;
    notify("");
    this.#onChange();
    this.#send();
  }

  /** Hand the work in, with "finish" or "skip". */
  submit(action) {
    this.#action = action;
    this.#send();
  }

  get #hasNews() {
    return this.#action !== null || Object.keys(this.#unconfirmed).length > 0;
  }

  async #send() {
    if (this.#sending || this.#leaving || !this.#hasNews) return;
    clearTimeout(this.#timer);
    this.#sending = true;
    if (!this.#failures) showStatus("saving");
    const sent = { ...this.#unconfirmed };
    const { [COMMENT]: comment, ...changes } = sent;
    const { status, reply } = await this.#post({ changes, comment, action: this.#action ?? "draft" });
    this.#sending = false;
    if (status === 200 && reply.saved === true) this.#confirmed(sent, reply);
    else this.#failed(status, reply.error);
  }

  async #post(message) {
    const cookie = document.cookie.split("; ").find((each) => each.startsWith(`${this.#state.csrfCookie}=`));
    try {
      const response = await fetch(this.#state.url, {
        method: "POST",
        headers: { "Content-Type": "application/json", "X-CSRFToken": cookie?.split("=")[1] ?? "" },
        body: JSON.stringify({ writer: this.#writer, sequence: ++this.#sequence, ...message }),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      return { status: response.status, reply: (await response.json()) ?? {} };
    } catch {
      return { status: 0, reply: {} };
    }
  }

  #confirmed(sent, reply) {
    const forget = (kept) => {
      for (const [name, value] of Object.entries(sent)) if (same(kept[name], value)) delete kept[name];
    };
    forget(this.#unconfirmed);
    this.#store(forget);
    this.#state.answers = reply.answers;
    this.#failures = 0;
    element("trouble").hidden = true;
    if (reply.closed) this.#action = null;
    // A change made while "Done" was on its way is sent too, so that its refusal is seen.
    if (reply.closed && !this.#hasNews) {
      this.#leaving = true;
      location.replace(location.pathname);
      return;
    }
    this.#onChange();
    if (COMMENT in sent) notify(element("notice").dataset.flagged, "good");
    if (this.#hasNews) this.#send();
    else showStatus("saved");
  }

  #failed(status, message) {
    this.#failures += 1;
    showStatus("unsaved");
    const trouble = element("trouble");
    element("trouble-message").textContent = message ?? trouble.dataset.offline;
    element("trouble-onward").hidden = ![404, 409].includes(status);
    trouble.hidden = false;
    const isRefused = [400, 409, 422].includes(status);
    if (isRefused) this.#action = null;
    else this.#timer = setTimeout(() => this.#send(), Math.min(500 * 2 ** this.#failures, LONGEST_WAIT_MS));
  }

  #stored() {
    try {
      return JSON.parse(localStorage.getItem(this.#state.storageKey)) ?? {};
    } catch {
      return {};
    }
  }

  #store(edit) {
    const stored = this.#stored();
    edit(stored);
    try {
      if (Object.keys(stored).length) localStorage.setItem(this.#state.storageKey, JSON.stringify(stored));
      else localStorage.removeItem(this.#state.storageKey);
    } catch {
      // With no storage, this page holds the only copy.
      onbeforeunload = (event) => {
        if (this.#hasNews) event.preventDefault();
      };
    }
  }

  #watchFlagDialog() {
    const dialog = element("flag-dialog");
    const comment = element("flag-comment");
    comment.value = this.#unconfirmed[COMMENT] ?? comment.value;
    element("flag").addEventListener("click", () => dialog.showModal());
    element("flag-cancel").addEventListener("click", () => dialog.close());
    comment.addEventListener("input", () => (comment.required = false));
    for (const action of ["flag", "skip"]) {
      element(`flag-${action}`).addEventListener("click", () => {
        comment.value = comment.value.trim();
        comment.required = action === "flag";
        if (!comment.reportValidity()) return;
        dialog.close();
        if (comment.value) this.set(COMMENT, comment.value);
        if (action === "skip") this.submit(action);
      });
    }
  }
}

function showStatus(name) {
  const status = element("status");
  status.className = `status ${name}`;
  status.textContent = status.dataset[name];
}

export function notify(message, tone = "") {
  element("notice").className = `notice ${tone}`;
  element("notice").textContent = message;
}
