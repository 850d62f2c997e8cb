// What the pages add where scripts run. Names are only ever set as text.
"use strict";
const root = document.documentElement.dataset.root;
const SUGGESTIONS = 8;
const MATCHES = 200;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// As in search.py, whose rules come with the entries.
function matching({ rewrites, fillers, entries }, text) {
  let plain = text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "");
  for (const [pattern, replacement] of rewrites) plain = plain.replace(new RegExp(pattern, "g"), replacement);
  const typed = plain.match(/\p{Nd}+|[\p{L}\p{Nl}\p{No}]+/gu) ?? [];
  const telling = typed.filter((word) => !fillers.includes(word));
  const words = telling.length ? telling : typed;
  const names = [typed.join(""), words.join("")];
  const finds = (own) => words.every((word) => own.includes(` ${word}`)) || own.includes(` ${names[1]} `);
  const looseness = (own) =>
    2 * !names.includes(own.split("|")[0].replaceAll(" ", "")) + words.some((word) => !own.includes(` ${word} `));
  return entries.filter((entry) => words.length && finds(entry[4])).sort((a, b) => looseness(a[4]) - looseness(b[4]));
}

// A server answers with the matches. A web host has only the whole index, which is fetched once.
let index;
async function search(text) {
  const fetched = async (question) => (await fetch(`${root}search.json${question}`)).json();
  const found =
    "static" in document.documentElement.dataset
      ? matching(await (index ??= fetched("")), text)
      : await fetched(`?q=${encodeURIComponent(text)}`);
  return found.map(([kind, name, detail, path]) => ({ kind, name, detail, path }));
}

function described(entry, name) {
  const text = element("div", {}, name, element("small", { className: "line" }, entry.detail));
  return [text, element("span", { className: "tag" }, entry.kind)];
}

function suggestAsTyped(input, list) {
  let chosen = -1;
  const options = () => [...list.querySelectorAll("a")];
  const show = (open) => {
    list.hidden = !open;
    input.ariaExpanded = open;
  };
  const choose = (index) => {
    chosen = index;
    options().forEach((option, place) => (option.ariaSelected = place === index));
    input.setAttribute("aria-activedescendant", options()[index]?.id ?? "");
  };
  input.addEventListener("input", async () => {
    const text = input.value;
    const found = text.trim() ? await search(text) : [];
    if (text !== input.value) return; // overtaken by later typing
    const links = found.slice(0, SUGGESTIONS).map((entry, place) => {
      const properties = { href: root + entry.path, id: `suggestion-${place}`, role: "option", tabIndex: -1 };
      return element("a", properties, ...described(entry, element("span", { className: "line" }, entry.name)));
    });
    list.replaceChildren(...(links.length ? links : [element("p", {}, "Nothing matches. Try fewer words.")]));
    choose(-1);
    show(Boolean(text.trim()) && document.activeElement === input);
  });
  input.addEventListener("keydown", (event) => {
    const count = options().length;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (list.hidden) return;
    if (step) choose(((chosen + step + count + 2) % (count + 1)) - 1);
    else if (event.key === "Enter" && chosen >= 0) options()[chosen].click();
    else if (event.key === "Escape") show(false);
    else return;
    event.preventDefault();
  });
  input.addEventListener("blur", () => show(false));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // or the blur would swallow the click
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.closest("input, textarea, select")) return;
    event.preventDefault();
    input.select();
  });
}

async function fillMatches(list, input) {
  const text = (input.value = new URLSearchParams(location.search).get("q") ?? "");
  const found = await search(text);
  const link = (entry) => element("a", { className: "name", href: root + entry.path }, entry.name);
  list.append(...found.slice(0, MATCHES).map((entry) => element("li", {}, ...described(entry, link(entry)))));
  list.hidden = !found.length;
  document.querySelector("#advice").hidden = found.length > 0;
  const cut = found.length > MATCHES ? `; the first ${MATCHES} are shown` : "";
  const count = `${found.length.toLocaleString("en")} ${found.length === 1 ? "match" : "matches"}`;
  list.previousElementSibling.textContent = text ? `${count} for “${text}”${cut}` : "Type what to look for.";
}

function explainPoints(plot) {
  const tip = document.body.appendChild(element("div", { className: "tip", hidden: true }));
  plot.addEventListener("pointerover", (event) => {
    const point = event.target.closest("[data-tip]");
    tip.hidden = !point;
    if (!point) return;
    tip.textContent = point.dataset.tip;
    const { x, top, bottom } = point.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = tip;
    tip.style.left = `${Math.max(8, Math.min(x - width / 2, innerWidth - width - 24))}px`;
    tip.style.top = `${top > height + 16 ? top - height - 8 : bottom + 8}px`;
  });
  plot.addEventListener("pointerleave", () => (tip.hidden = true));
}

// A filter is a link, so choosing one loads a page. This keeps the keyboard's place, and the scroll, across it.
function keepPlace(filters) {
  const links = [...filters.querySelectorAll("a")];
  const place = JSON.parse(sessionStorage.getItem("place"));
  sessionStorage.removeItem("place");
  if (place?.address === location.href) {
    scrollTo(0, place.scroll);
    if (place.byKeyboard) links[place.link]?.focus({ preventScroll: true });
  }
  links.forEach((link, index) =>
    link.addEventListener("click", (event) => {
      const leaving = { address: link.href, link: index, scroll: scrollY, byKeyboard: !event.detail };
      sessionStorage.setItem("place", JSON.stringify(leaving));
    }),
  );
}

function offerCopy(entry) {
  if (!navigator.clipboard) return;
  const button = entry.appendChild(element("button", { className: "button", type: "button" }, "Copy"));
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(entry.querySelector("pre").textContent);
    button.textContent = "Copied";
  });
}

// A very large static site has no file for a result. The host answers with its 404 page, which looks the address up.
async function forward() {
  const path = location.href.slice(root.length).match(/^(?:result|setting)\/[\w-]+/)?.[0];
  const answer = path && (await fetch(`${root}forwarding/${path.slice(-2)}.json`));
  const destination = answer?.ok && (await answer.json())[path];
  if (destination) location.replace(root + destination);
}

if ("forwarding" in document.body.dataset) forward();
// On a phone the filters start folded, so that the ranking is in view.
if (innerWidth <= 760 && !sessionStorage.getItem("place")) document.querySelector(".folded")?.removeAttribute("open");
const searchBox = document.querySelector(".search input");
suggestAsTyped(searchBox, document.querySelector("#suggestions"));
document.querySelectorAll("#matches[data-unfilled]").forEach((list) => fillMatches(list, searchBox));
document.querySelectorAll(".plot").forEach(explainPoints);
document.querySelectorAll(".entry").forEach(offerCopy);
document.querySelectorAll("div.filters").forEach(keepPlace);
