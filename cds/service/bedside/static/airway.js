// Every page works without this script. Scoring stays on the server, and so does a draft.
"use strict";

const form = document.querySelector("form[data-preview]");
let edits = 0;
let sentEdits = 0;
let sending = Promise.resolve();
let latest = null;
let pause;
let leaving = false;

const fields = () => new URLSearchParams(new FormData(form));

// One request at a time, so that the last draft to be typed is the last to arrive.
function send(evenIfUnchanged) {
  sending = sending.then(async () => {
    if (sentEdits === edits && !evenIfUnchanged) return true;
    const turn = edits;
    let reply;
    try {
      reply = await fetch(form.dataset.preview, { method: "POST", body: fields(), keepalive: true });
    } catch {
      latest = null;
      return false;
    }
    latest = await reply.json().catch(() => null);
    if (latest) sentEdits = turn;
    return true;
  });
  return sending;
}

async function preview() {
  const turn = edits;
  await send();
  if (turn !== edits) return;
  form.classList.toggle("outdated", !latest);
  if (!latest) {
    document.getElementById("progress").textContent =
      "The result could not be updated. Your answers are still here.";
    return;
  }
  document.getElementById("offline").hidden = true;
  for (const [id, html] of Object.entries(latest.parts)) {
    document.getElementById(id).innerHTML = html;
  }
  const notices = document.getElementById("notices");
  if (!notices.querySelector(".refused")) notices.dataset.refused = false;
  for (const [id, state] of Object.entries(latest.questions)) {
    // A number is not questioned while it is still being typed.
    const typing = document.activeElement.matches(`[inputmode][name="${id}"]`);
    mark(id, typing ? { ...state, problem: "", unusual: "" } : state);
  }
}

function mark(id, { problem, skippable, answered, asked, unusual }) {
  const question = document.getElementById(`q-${id}`);
  question.hidden = !asked;
  question.classList.toggle("skippable", skippable);
  question.classList.toggle("answered", answered);
  document.getElementById(`problem-${id}`).textContent = problem ?? "";
  question.querySelector("[aria-invalid]")?.setAttribute("aria-invalid", Boolean(problem));
  const yes = question.querySelector(".confirm input");
  if (yes && yes.value !== unusual) {
    Object.assign(yes, { value: unusual, checked: false });
    yes.parentElement.hidden = !unusual;
  }
}

// The address lets a reload find the draft. A calculator has no patient, so it holds the answers.
function rememberInTheAddress() {
  const page = form.elements.page;
  const query = page ? [["page", page.value]] : [...fields()].filter(([, text]) => text);
  try {
    history.replaceState(null, "", `?${new URLSearchParams(query)}`);
  } catch {
    // A sandboxed frame may not change its address.
  }
}

form?.addEventListener("input", ({ target }) => {
  // A value, "don't know" and "unable" exclude each other.
  if (target.matches("[data-instead], [inputmode]")) {
    for (const other of target.closest("fieldset").querySelectorAll("[data-instead], [inputmode]")) {
      if (other === target) continue;
      if (other.type === "checkbox") other.checked = false;
      else if (target.checked) other.value = "";
    }
  }
  edits++;
  rememberInTheAddress();
  send();
  clearTimeout(pause);
  if (target.type === "text") pause = setTimeout(preview, 250);
});

// Once the focus has moved on.
for (const name of ["change", "focusout"]) {
  form?.addEventListener(name, () => {
    clearTimeout(pause);
    if (edits) pause = setTimeout(preview);
  });
}

// A save with no connection would leave the browser's error page in place of the answers.
form?.addEventListener("submit", async (event) => {
  if (leaving) return;
  event.preventDefault();
  const isOnline = await send(true);
  document.getElementById("offline").hidden = isOnline;
  if (isOnline && !leaving) {
    leaving = true;
    setTimeout(() => form.requestSubmit(event.submitter));
  }
});

if (form) {
  document.getElementById("update").hidden = true;
  if (form.elements.page) rememberInTheAddress();
  addEventListener("beforeunload", (event) => {
    if (!form.elements.page || leaving || sentEdits === edits) return;
    navigator.sendBeacon(form.dataset.preview, fields());
    event.preventDefault();
  });
  // A page from the browser's memory would show answers that may since have changed.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

for (const button of document.querySelectorAll("[data-copy], [data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    if (!button.dataset.copy) return window.print();
    document.getElementById(button.dataset.copy).select();
    // An EHR's frame is seldom granted the newer clipboard interface.
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C to copy";
  });
}

// Tells a host page that its cards are out of date. The message holds no patient data.
if (document.querySelector("[data-saved]")) window.parent.postMessage("airway-cds.saved", "*");
