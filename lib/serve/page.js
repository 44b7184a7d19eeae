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

// While an input method is composing a word, the letters so far are not what will be searched for.
function onTyping(event) {
  clearTimeout(timer);
  if (!event.isComposing) {
    // A request that fails or is overtaken leaves the last choices in place.
    timer = setTimeout(() => complete().catch(() => {}), pauseMilliseconds);
  }
}

form?.elements.q.addEventListener("input", onTyping);
form?.elements.q.addEventListener("compositionend", onTyping);

// A slash leads to the search box, as on many other sites.
document.addEventListener("keydown", (event) => {
  const box = document.querySelector("input[type=search]");
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && box && !event.target.closest("input, select, textarea")) {
    event.preventDefault();
    box.select();
  }
});

// A browser offers its clipboard only to secure pages, so the path is selected and copied instead.
for (const path of document.body.dataset.copy ? document.querySelectorAll(".path") : []) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "copy" });
  button.textContent = document.body.dataset.copy;
  button.addEventListener("click", () => {
    getSelection().selectAllChildren(path);
    if (document.execCommand("copy")) {
      button.textContent = document.body.dataset.copied;
    }
  });
  path.closest("li, .about")?.querySelector(".facts")?.append(button);
}
