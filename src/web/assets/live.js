// Keeps each [data-panel] up to date, shows times in the reader's zone, and guards what was typed.
"use strict";

// All the panels together take at most this share of the time, so that watching does not slow a study.
const SHARE = 1 / 25;
// Time that a panel left unused is saved up to this much, so that a lone result shows at once.
const SAVED_MS = 20_000;
const LONGEST_PAUSE_MS = 120_000;
const POLL_MS = 1_000;

const panels = [...document.querySelectorAll("[data-panel]")];
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const edited = new WeakSet();
const isUnsaved = (form) => edited.has(form) || form.matches("[data-unsaved], :has([data-added])");
const troubles = new Map();

function isInView(panel) {
  const contents = new Range();
  contents.selectNodeContents(panel);
  const { top, bottom } = contents.getBoundingClientRect();
  return !document.hidden && bottom >= 0 && top <= innerHeight;
}

function report(panel, trouble) {
  troubles.set(panel, trouble);
  const text = [...troubles.values()].find(Boolean) ?? "Live";
  const status = document.getElementById("connection");
  if (status.textContent !== text) status.textContent = text;
  status.className = text === "Live" ? "live" : "lost";
}

// Keeps the keyboard's place, and how far each table was scrolled.
function replace(panel, html) {
  const key = (element) => element.id || element.getAttribute("href") || element.ariaLabel;
  const focused = panel.contains(document.activeElement) && key(document.activeElement);
  const scrolled = [...panel.querySelectorAll(".scroll")].map((table) => table.scrollLeft);
  panel.innerHTML = html;
  showTimes();
  panel.querySelectorAll(".scroll").forEach((table, index) => (table.scrollLeft = scrolled[index] ?? 0));
  if (focused) {
    const stops = [...panel.querySelectorAll("a:not([tabindex]), input, select, button, .scroll")];
    stops.find((element) => key(element) === focused)?.focus({ preventScroll: true });
  }
}

async function refresh(panel) {
  const isHeld = () => [...panel.querySelectorAll("form")].some(isUnsaved) || panel.querySelector("select:focus");
  if (isHeld()) return;
  const response = await fetch(panel.dataset.panel, { headers: { "If-None-Match": panel.dataset.version ?? '""' } });
  const html = await response.text();
  report(panel, response.status < 400 ? null : explain(response, html));
  if (response.ok && !isHeld()) {
    replace(panel, html);
    panel.dataset.version = response.headers.get("ETag");
    panel.removeAttribute("aria-busy");
  }
}

function explain(response, html) {
  if (response.status === 401) return "Signed out. Sign in again, in another tab if you have typed here.";
  const alert = new DOMParser().parseFromString(html, "text/html").querySelector("[role=alert]");
  return alert?.textContent ?? `The server answered with status ${response.status}.`;
}

async function follow(panel) {
  const isAwaited = () => panel.hasAttribute("aria-busy");
  for (let due = -Infinity; ; await sleep(POLL_MS)) {
    const [start, wasAwaited] = [performance.now(), isAwaited()];
    if (start < due || !(wasAwaited || isInView(panel))) continue;
    try {
      await refresh(panel);
      const pause = Math.min(((performance.now() - start) * panels.length) / SHARE, LONGEST_PAUSE_MS);
      // A first drawing may wait for the study to load, which says nothing about the later ones.
      if (wasAwaited === isAwaited()) due = Math.max(due, start - SAVED_MS) + pause;
    } catch {
      report(panel, "No connection to the server. Trying again…");
    }
  }
}

function showTimes() {
  const relative = new Intl.RelativeTimeFormat("en");
  const absolute = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  for (const time of document.querySelectorAll("time")) {
    const at = new Date(time.dateTime);
    const minutes = Math.trunc((at - Date.now()) / 60_000);
    time.title = absolute.format(at);
    if (minutes === 0) time.textContent = "just now";
    else if (Math.abs(minutes) < 60) time.textContent = relative.format(minutes, "minute");
    else time.textContent = time.title;
  }
}

let submitted = null;
addEventListener("input", ({ target }) => target.form && edited.add(target.form));
addEventListener("submit", ({ target }) => (submitted = target));
addEventListener("beforeunload", (event) => {
  const holdsWork = (form) => form.querySelector("[name*='metrics.'], [name=add]");
  const isAtRisk = (form) => form !== submitted && holdsWork(form) && isUnsaved(form);
  if ([...document.forms].some(isAtRisk)) event.preventDefault();
  submitted = null;
});

document.querySelector("[data-added] input")?.focus();
showTimes();
setInterval(showTimes, 20_000);
panels.forEach(follow);
