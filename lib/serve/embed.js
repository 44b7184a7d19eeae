// Shows results below a search form on another site's page; see ds-guide(7). Without this script,
// the form leads to the search page.
"use strict";

for (const form of document.querySelectorAll("form[data-ds-results]")) {
  const list = document.createElement("div");
  list.className = "ds-results";
  list.setAttribute("aria-live", "polite");
  form.after(list);

  const element = (name, ...children) => {
    const made = document.createElement(name);
    made.dir = "auto";
    made.append(...children);
    return made;
  };
  const link = (href, text) => Object.assign(element("a", text), { href });

  // The marks count characters, and a string's own indexes do not.
  const snippet = (hit) => {
    const characters = [...hit.snippet];
    const bounds = [0, ...hit.marks.flat(), characters.length];
    return element("p", ...bounds.slice(1).map((end, index) => {
      const text = characters.slice(bounds[index], end).join("");
      return index % 2 ? element("mark", text) : text;
    }));
  };

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const query = new URLSearchParams(new FormData(form));
    const route = (name, more = {}) => new URL(`${name}?${new URLSearchParams([...query, ...Object.entries(more)])}`, form.action);
    try {
      const credentials = "dsPrivate" in form.dataset ? "include" : "same-origin";
      const response = await fetch(route("api/search", { loose: 1, n: form.dataset.dsResults || 5 }), { credentials });
      const { hits, total } = await response.json();
      const items = hits.map((hit) => element("li",
        link(/^https?:/.test(hit.link) ? hit.link : `${route("doc", { url: hit.url })}#passage`, hit.title || hit.url),
        snippet(hit)));
      list.replaceChildren(element("ol", ...items), link(route(""), `${hits.length} / ${total}`));
    } catch {
      // The search page can say what is wrong.
      form.submit();
    }
  });
}
