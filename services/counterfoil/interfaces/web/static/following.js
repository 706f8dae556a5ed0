// Follow the command that is running. The journal numbers its events, so replaying it misses and doubles nothing.

import { enliven, fetchMarkup, fill } from "./page.js";

const transcript = document.querySelector("[data-transcript]");
const shelf = document.querySelector("[data-shelf]");
let atEnd = true;
let shelfDrawn = Promise.resolve();
let followed;

if (transcript) {
  transcript.addEventListener("scroll", () => (atEnd = transcript.scrollHeight - transcript.scrollTop < transcript.clientHeight + 80));
  transcript.addEventListener("grown", ({ target }) => {
    // Earlier turns come in above the one that was being read, which stays in view.
    if (target.matches(".earlier")) target.nextElementSibling.scrollIntoView({ block: "center" });
    else if (transcript.lastElementChild.contains(target)) keepUp();
  });
  // On a narrow window the page scrolls, and the transcript does not.
  transcript.lastElementChild.scrollIntoView({ block: "center" });
  keepUp();
  followNext();
  transcript.querySelectorAll("[data-awaits]").forEach(awaitDecision);
}

/** One at a time, as the conversation runs them: a browser has only a few connections to each server. */
function followNext() {
  const turn = transcript.querySelector("[data-follow][data-status=running]") ?? transcript.querySelector("[data-follow]");
  if (turn && !followed?.isConnected) follow((followed = turn));
}

/** It may take hours, so no connection is held for it. */
async function awaitDecision(turn) {
  await new Promise((resolve) => setTimeout(resolve, 2000));
  const fresh = document.hidden ? null : await fetchTurn(turn);
  if (fresh && fresh.dataset.awaits !== turn.dataset.awaits) replace(turn, fresh);
  else awaitDecision(turn);
}

function follow(turn) {
  const [steps, streamed, reconnecting] = [".steps", ".streamed", ".reconnecting"].map((part) => turn.querySelector(part));
  const events = new EventSource(`${turn.dataset.follow}/events`);
  events.addEventListener("open", () => (reconnecting.hidden = true));
  events.addEventListener("text", (event) => {
    streamed.append(JSON.parse(event.data));
    keepUp();
  });
  events.addEventListener("step", (event) => {
    const step = JSON.parse(event.data);
    streamed.replaceChildren();
    steps.insertAdjacentHTML("beforeend", step.html);
    if (step.type === "saved") drawShelf();
    keepUp();
  });
  events.addEventListener("settled", () => {
    events.close();
    redraw(turn);
  });
  events.addEventListener("error", () => {
    reconnecting.hidden = false;
    // Streamed text is never replayed, so what is here would have a hole in it. The whole turn comes as a step.
    streamed.replaceChildren();
    // The browser resumes a dropped stream from its last id, but gives up on a refused one, as from a proxy.
    if (events.readyState === EventSource.CLOSED) setTimeout(redraw, 2000, turn);
  });
}

async function redraw(turn) {
  const fresh = await fetchTurn(turn);
  if (fresh) replace(turn, fresh);
  else setTimeout(redraw, 2000, turn);
}

async function fetchTurn(turn) {
  const markup = await fetchMarkup(`/commands/${turn.id}`).catch(() => null);
  return markup && document.createRange().createContextualFragment(markup).firstElementChild;
}

async function replace(turn, fresh) {
  await drawShelf();
  turn.replaceWith(fresh);
  enliven(fresh);
  keepUp();
  followNext();
  if (fresh.dataset.awaits) awaitDecision(fresh);
}

/** In turn, so that an older answer never replaces a newer one. */
function drawShelf() {
  return (shelfDrawn = shelfDrawn.then(async () => fill(shelf, await fetchMarkup(shelf.dataset.shelf))).catch(() => {}));
}

function keepUp() {
  if (atEnd) transcript.scrollTop = transcript.scrollHeight;
}
