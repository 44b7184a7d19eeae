// Offers completions while a query is typed, and copies paths. The page works without this.
"use strict";

const form = document.querySelector("form[data-suggest]");
const pauseMilliseconds = 80;
let timer;
let request;

async function complete() {
  request?.abort();
  request = new AbortController();
  const url = `${form.dataset.suggest}?${new URLSearchParams(new FormData(form))}`;
  const response = await fetch(url, { signal: request.signal });
  const [, queries] = response.ok ? await response.json() : ["", []];
  form.elements.q.list.replaceChildren(...queries.map((query) => new Option(query, query)));
}

form?.elements.q.addEventListener("input", () => {
  clearTimeout(timer);
  // A request that fails or is overtaken leaves the last choices in place.
  timer = setTimeout(() => complete().catch(() => {}), pauseMilliseconds);
});

// A browser offers its clipboard only to secure pages, so the path is selected and copied instead.
for (const button of document.querySelectorAll("button.copy")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    getSelection().selectAllChildren(button.previousElementSibling);
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  });
}
