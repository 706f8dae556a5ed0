// The box in which a request is written: Enter sends, `@` completes, and unsent text outlives a refresh.

import { fetchMarkup, fill } from "./page.js";

const MENTION = /(?<![A-Za-z0-9_@])@([\p{L}\p{N}_.-]*)$/u;
const form = document.querySelector(".composer");
const box = form?.elements.text;
const list = form?.querySelector(".mentions");
const draft = `draft:${location.pathname}`;
const sqlHint = box?.placeholder;
let lookup;

if (form) {
  box.value ||= sessionStorage.getItem(draft) ?? "";
  form.addEventListener("sent", () => sessionStorage.removeItem(draft));
  box.addEventListener("input", () => {
    sessionStorage.setItem(draft, box.value);
    suggest();
  });
  showOptions();
  form.elements.agent.addEventListener("change", showOptions);
  box.addEventListener("keydown", press);
  box.addEventListener("blur", close);
  list.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    const option = event.target.closest("[data-name]");
    if (option) choose(option);
  });
}

// A disabled field is not sent, so the agent's own default holds.
function showOptions() {
  const agent = form.elements.agent.selectedOptions[0];
  const offered = agent.dataset.options.split(" ");
  box.placeholder = agent.dataset.work === "sql" || form.elements.artifact ? sqlHint : agent.title;
  for (const part of document.querySelectorAll(".start [data-for]")) part.hidden = part.dataset.for !== agent.dataset.work;
  for (const label of form.querySelectorAll("[data-option]")) {
    label.hidden = label.control.disabled = !offered.includes(label.dataset.option);
  }
}

function press(event) {
  // While an input method composes, Enter and the arrows are its own. Safari says so only by the key code.
  if (event.isComposing || event.keyCode === 229 || event.shiftKey) return;
  const chosen = list.hidden ? null : list.querySelector("[aria-selected]");
  const actions = chosen
    ? {
        ArrowDown: () => select(chosen.nextElementSibling ?? list.firstElementChild),
        ArrowUp: () => select(chosen.previousElementSibling ?? list.lastElementChild),
        Enter: () => choose(chosen),
        Tab: () => choose(chosen),
        Escape: close,
      }
    : { Enter: () => form.requestSubmit() };
  if (actions[event.key]) {
    event.preventDefault();
    actions[event.key]();
  }
}

function typed() {
  return MENTION.exec(box.value.slice(0, box.selectionStart))?.[1];
}

async function suggest() {
  if (typed() === undefined) return close();
  lookup?.abort();
  lookup = new AbortController();
  const url = `/sources/${encodeURIComponent(form.elements.source.value)}/mentions?${new URLSearchParams({ q: typed() })}`;
  const markup = await fetchMarkup(url, lookup.signal).catch(() => null);
  if (markup === null) return;
  fill(list, markup);
  const first = list.querySelector("[data-name]");
  if (first) select(first);
  else close();
}

function select(option) {
  list.hidden = false;
  for (const other of list.children) other.ariaSelected = other === option ? "true" : null;
  box.setAttribute("aria-activedescendant", option.id);
}

function choose(option) {
  if (typed() === undefined) return close();
  box.setRangeText(`${option.dataset.name} `, box.selectionStart - typed().length, box.selectionStart, "end");
  box.dispatchEvent(new Event("input"));
}

function close() {
  lookup?.abort();
  list.hidden = true;
  box.removeAttribute("aria-activedescendant");
}
