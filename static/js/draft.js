// Saves each edit of a draft as it is made, and refreshes what follows from it. Without this, the buttons save.

const form = document.querySelector("form[data-draft]");
const status = document.querySelector("[data-saved]");
const PAUSE = 400;
const SAVING = "Saving…";

// Edits go one after another, so that the last one made is the last one stored.
let queue = Promise.resolve();
let waiting = 0;
const timers = new Map();
// By field name: the edits that the site has not answered, and why it refused others. "Saved" needs both empty.
const unsent = new Map();
const refused = new Map();

function say(text, isBad = false) {
  status.textContent = text;
  status.classList.toggle("bad", isBad);
  // Such a button acts on the review that is shown, which the edit is about to replace.
  for (const button of document.querySelectorAll("[data-awaits-saving]")) button.disabled = text === SAVING;
}

function sayState() {
  if (unsent.size) say("Not saved: the site did not answer, or you are logged out. Your edits are still on this page.", true);
  else if (refused.size) say(`Not saved: ${[...refused.values()].at(-1)}`, true);
  else say(waiting || [...timers.keys()].some((field) => !("search" in field.dataset)) ? SAVING : "Saved");
}

async function refresh(kinds) {
  const answer = await fetch(location.href);
  const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
  const focused = document.activeElement?.id;
  for (const region of document.querySelectorAll("[data-live]")) {
    const successor = fresh.getElementById(region.id);
    if (!successor || !kinds.includes(region.dataset.live) || successor.isEqualNode(region)) continue;
    // Fields that are being typed in are left alone, and so are those that hold what is not saved.
    if ([...unsent.keys(), ...refused.keys()].some((name) => region.querySelector(`[name="${CSS.escape(name)}"]`))) continue;
    if (region.dataset.live && (waiting > 1 || timers.size)) continue;
    const frames = [...region.querySelectorAll(".frame")].map((frame) => frame.scrollLeft);
    const opened = [...region.querySelectorAll("details")].map((details) => details.open);
    region.replaceWith(successor);
    successor.querySelectorAll(".frame").forEach((frame, i) => (frame.scrollLeft = frames[i] ?? 0));
    successor.querySelectorAll("details").forEach((details, i) => (details.open ||= opened[i]));
  }
  if (focused && document.activeElement?.id !== focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

function inTurn(work, then = () => {}) {
  waiting += 1;
  queue = queue
    .then(work)
    .catch(() => {})
    .finally(() => {
      waiting -= 1;
      then();
    });
}

// An edit that failed to arrive goes again with the next one.
async function sendUnsent() {
  for (const [name, { field, value }] of unsent) {
    const body = new URLSearchParams({ csrfmiddlewaretoken: form.elements.csrfmiddlewaretoken.value, [name]: value });
    const answer = await fetch(location.href, { method: "POST", body, headers: { "X-Autosave": "1" }, keepalive: value.length < 9000 });
    const [error] = Object.values((await answer.json()).errors);
    unsent.delete(name);
    refused.delete(name);
    // Choosing an option gives up the name that was typed for "Another".
    refused.delete(name.replace(/:choice$/, ":other"));
    if (error) refused.set(name, error);
    field.setAttribute("aria-invalid", Boolean(error));
  }
}

function save(field) {
  clearTimeout(timers.get(field));
  timers.delete(field);
  const value = field.type === "checkbox" && !field.checked ? "" : field.value;
  say(SAVING);
  inTurn(async () => {
    unsent.set(field.name, { field, value });
    await sendUnsent();
    if (refused.has(field.name)) return;
    if (waiting === 1 || "reshapes" in field.dataset) await refresh("reshapes" in field.dataset ? ["", "reshaped"] : [""]);
  }, sayState);
}

function search(field) {
  timers.delete(field);
  history.replaceState(null, "", field.value ? `?${new URLSearchParams({ q: field.value })}` : location.pathname);
  inTurn(() => refresh(["", "search"]));
}

function later(field, action) {
  clearTimeout(timers.get(field));
  timers.set(field, setTimeout(action, PAUSE, field));
}

function flush() {
  for (const field of [...timers.keys()]) if (!("search" in field.dataset)) save(field);
}

if (form) {
  const isSaved = (field) => field.name && !field.closest("[data-unsaved]");
  document.querySelectorAll("[data-without-script]").forEach((button) => (button.hidden = true));
  form.addEventListener("change", ({ target }) => isSaved(target) && save(target));
  form.addEventListener("input", ({ target }) => {
    if ("search" in target.dataset) later(target, search);
    else if (isSaved(target) && ["text", "textarea"].includes(target.type) && !("reshapes" in target.dataset)) later(target, save);
  });
  addEventListener("pagehide", flush);
  addEventListener("online", () => unsent.size && inTurn(sendUnsent, sayState));
  // The form's own buttons send every field, so only other ways out lose an edit.
  let isSubmitting = false;
  addEventListener("beforeunload", (event) => unsent.size && !isSubmitting && event.preventDefault());
  // A button or a link waits for the edits before it.
  form.addEventListener("submit", (event) => {
    // Enter in a field: the edit is being saved, and a new page would lose the place.
    if (event.submitter?.matches("[data-without-script]")) return event.preventDefault();
    isSubmitting = !waiting;
    if (!waiting) return;
    event.preventDefault();
    const { name = "", value = "" } = event.submitter ?? {};
    const same = () => [...form.querySelectorAll("button")].find((button) => button.name === name && button.value === value);
    queue.then(() => setTimeout(() => form.requestSubmit(same())));
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (!link || !waiting || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    queue.then(() => location.assign(link.href));
  });
}
