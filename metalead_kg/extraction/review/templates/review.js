// The list of tables, the keys, and saving.

const entries = [...document.querySelectorAll("script[data-line]")].map((script) => new Entry(script));
const picture = new Picture(() => (picture.paint(), showEditor(current, picture)));
const links = new Map(entries.map((entry) => [entry, element("a", { href: `#${encodeURIComponent(entry.id)}` })]));
let current;
let listed = [];

function showLink(entry) {
  const { results, unplaced, doubtful } = entry.counts();
  const [tone, state] = unplaced ? ["bad", `${unplaced} not placed`]
    : doubtful ? ["warm", `${doubtful} doubtful`]
    : ["", results === undefined ? "" : counted(results, "result")];
  const edited = element("span", { className: "good" }, entry.isEdited ? "edited" : "");
  links.get(entry).replaceChildren(
    element("b", {}, element("span", {}, entry.paper), edited),
    element("small", {}, entry.table, state && " · ", element("span", { className: tone }, state)),
  );
}

/** The order is that of the run's own doubts, so that a table doesn't move while it is mended. */
function showList() {
  const words = $("#filter").value.toLowerCase().split(/\s+/);
  const order = $("#order").value;
  listed = entries.filter((entry) => {
    const text = `${entry.paper} ${entry.title ?? ""} ${entry.table}`.toLowerCase();
    return words.every((word) => text.includes(word)) && (order !== "edited" || entry.isEdited);
  });
  if (order === "doubt") listed.sort((one, other) => other.doubt - one.doubt);
  $("#list").replaceChildren(...listed.map((entry) => element("li", {}, links.get(entry))));
  showProgress();
}

function showProgress() {
  const edited = entries.filter((entry) => entry.isEdited).length;
  const unsaved = entries.some((entry) => entry.isUnsaved);
  const isAtRisk = unsaved && storage.unkept.size > 0;
  const tables = counted(entries.filter((entry) => entry.version).length, "table");
  const state = isAtRisk ? " · this browser can't keep them: save before you close the page" : unsaved ? " · not saved yet" : "";
  $("#progress").textContent = edited || unsaved ? `${edited} of ${tables} edited${state || " · saved"}` : tables;
  $("#progress").className = isAtRisk ? "bad" : "";
  window.onbeforeunload = isAtRisk ? (event) => event.preventDefault() : null;
  $("#save").disabled = !entries.some((entry) => entry.belongsInFile);
  $("#previous").disabled = !neighbour(-1);
  $("#next").disabled = !neighbour(1);
}

function neighbour(sign) {
  return listed[listed.indexOf(current) + sign];
}

function open(entry) {
  if (!entry) return;
  document.activeElement.blur();
  links.get(current)?.removeAttribute("aria-current");
  current = entry;
  history.replaceState(null, "", links.get(entry).hash);
  links.get(entry).setAttribute("aria-current", "true");
  links.get(entry).scrollIntoView({ block: "nearest" });
  $("#name").textContent = entry.page ? `${entry.table}, page ${entry.page}` : entry.table;
  $("#paper").textContent = [entry.title, entry.paper].filter(Boolean).join(" · ");
  $("#notes").replaceChildren(...(entry.content.notes ?? []).map((note) => element("li", {}, note)));
  for (const part of document.querySelectorAll(".of-table")) part.hidden = !entry.version;
  $("main").scrollTop = 0;
  if (entry.version) picture.show(entry.content);
  refresh();
  picture.focus();
}

function refresh() {
  if (current?.version) {
    current.numbers();
    picture.onChoice();
    showSummary(picture);
    showLink(current);
  }
  showProgress();
}

function edit(said) {
  if (!said) return;
  current.edit(picture.chosen, nameOf(picture, current.content), said);
  refresh();
}

/** Among results, a column of sizes stays excluded. Chosen alone, it becomes results. */
function accept() {
  const isExcluded = picture.chosen.every(({ verdict }) => verdict.kind === "ignored");
  edit(isExcluded ? { skip: "", checked: true } : { checked: true });
}

function goToDoubt() {
  const { numbers, cursor, scope } = picture;
  const from = numbers.indexOf(cursor) + (scope !== "table");
  const next = [...numbers.slice(from), ...numbers].find(({ verdict }) => verdict.doubtful || verdict.kind === "unplaced");
  if (next) picture.goTo(next);
}

function save() {
  const inFile = entries.filter((entry) => entry.belongsInFile);
  const href = URL.createObjectURL(new Blob([labelsFile(inFile)], { type: "application/json" }));
  element("a", { href, download: "labels.json" }).click();
  for (const entry of inFile) entry.markSaved();
  showProgress();
  $("#saved").showModal();
}

function onFieldKey(event) {
  const control = event.target;
  const isClearing = ["Backspace", "Delete"].includes(event.key) && control.dataset.mixed === "true" && !control.value;
  if (isClearing && !event.repeat && !control.dataset.typed) edit(saidBy(control));
  if (event.key === "Escape" && !control.options) {
    control.value = control.defaultValue;
    control.setCustomValidity("");
  }
  if (event.key === "Escape" || event.key === "Enter") {
    event.preventDefault();
    picture.focus();
  }
}

const click = (selector) => () => $(selector).click();
const PAGE_KEYS = {
  n: click("#next"), p: click("#previous"), s: click("#save"), "?": click("#help"), "/": () => $("#filter").select(),
};
const TABLE_KEYS = {
  a: click("#accept"), x: click("#exclude"), d: goToDoubt, z: click("#zoom"),
  r: click("[data-scope=row]"), c: click("[data-scope=column]"), t: click("[data-scope=table]"),
  u: (event) => $(event.shiftKey ? "#redo" : "#undo").click(),
  e: () => ($("#fields .missing") ?? $("#fields input")).select(),
};
const PICTURE_KEYS = {
  enter: TABLE_KEYS.e,
  arrowleft: (event) => picture.step(0, -1, event.shiftKey), arrowright: (event) => picture.step(0, 1, event.shiftKey),
  arrowup: (event) => picture.step(1, -1, event.shiftKey), arrowdown: (event) => picture.step(1, 1, event.shiftKey),
};

function actionOf({ key, target, ctrlKey, metaKey, altKey }) {
  const name = key?.toLowerCase();
  const isTyping = target.matches("input, select");
  if (altKey || $("dialog[open]")) return null;
  if (ctrlKey || metaKey) {
    if (name === "s") return () => (picture.focus(), PAGE_KEYS.s());
    return name === "z" && !isTyping && current?.version && TABLE_KEYS.u;
  }
  if (isTyping) return null;
  const onPicture = target.matches("#picture, body") && PICTURE_KEYS[name];
  return PAGE_KEYS[name] ?? (current?.version && (TABLE_KEYS[name] ?? onPicture));
}

addEventListener("keydown", (event) => {
  const action = actionOf(event);
  if (action) (event.preventDefault(), action(event));
});
const onTable = (action) => () => (action(), picture.focus());
$("#accept").onclick = onTable(accept);
$("#exclude").onclick = onTable(() => edit({ skip: "it was excluded on review" }));
$("#undo").onclick = onTable(() => (current.moveStep("steps", "undone"), refresh()));
$("#redo").onclick = onTable(() => (current.moveStep("undone", "steps"), refresh()));
for (const button of $("#scopes").children) {
  button.onclick = onTable(() => picture.choose(picture.around(button.dataset.scope)));
}
$("#fields").onchange = ({ target }) => edit(saidBy(target));
$("#fields").onkeydown = onFieldKey;
$("#fields").oninput = ({ target }) => (target.dataset.typed = "true");
$("#fields").addEventListener("focusin", ({ target }) => delete target.dataset.typed);
$("#zoom").onclick = onTable(() => $("#zoom").setAttribute("aria-pressed", $("#sheet").classList.toggle("zoomed")));
$("#previous").onclick = () => open(neighbour(-1));
$("#next").onclick = () => open(neighbour(1));
$("#save").onclick = save;
$("#help").onclick = () => $("#keys").showModal();
$("#filter").oninput = $("#order").oninput = showList;
$("#filter").onkeydown = ({ key }) => (key === "Enter" ? open(listed[0]) : key === "Escape" && picture.focus());
addEventListener("storage", () => (entries.forEach(showLink), refresh()));

const addressed = () => entries.find((entry) => links.get(entry).hash === location.hash);
addEventListener("hashchange", () => open(addressed()));
entries.forEach(showLink);
showList();
$("#name").textContent = "No table of numbers was found";
for (const part of document.querySelectorAll(".of-table")) part.hidden = true;
open(addressed() ?? listed[0]);
