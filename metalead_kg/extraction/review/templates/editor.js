// The labels of the chosen numbers, as a form; and the table's boards and systems, as lists.

const KINDS = {
  proposed: "proposed", variation: "variation", baseline: "baseline", untyped: "type unknown",
  unplaced: "not placed", ignored: "no result",
};
const SEVERAL = "several";

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const tidy = (text) => text.trim().replace(/\s+/g, " ");

function boardOf({ train, test, subset, split, metric, conditions }) {
  const parts = [subset, split !== "test" && split].filter(Boolean).join(", ");
  const data = `${train && train !== "same" && train !== test ? `${train} → ` : ""}${test || "?"}${parts && ` (${parts})`}`;
  return [data, metric || "?", ...[...conditions].sort().map((pair) => pair.join("="))].join(" · ");
}

function nameOf(picture, { rows, columns }) {
  const { cursor, scope } = picture;
  const [row, column] = [rows[cursor.row], columns[cursor.column]];
  const names = { cell: `cell ${[row, column].filter(Boolean).join(" × ")}`, row: `row ${row}`, column: `column ${column}` };
  return (names[scope] ?? scope ?? counted(picture.chosen.length, "number")).trim();
}

function describe({ verdict, meaning, repeat }) {
  if (verdict.kind === "ignored") return ["", `No result: ${verdict.reason}`];
  if (verdict.kind === "unplaced") return ["bad", `Not placed: ${verdict.reason}`];
  if (meaning.checked) return ["good", "Accepted"];
  if (repeat) return ["", "Result, counted in an earlier table"];
  return verdict.doubtful ? ["warm", "Doubtful result"] : ["", "Result"];
}

/** Where numbers differ, the field is empty and says so, and nothing is changed until it is filled. */
function fill(control, values) {
  const distinct = [...new Set(values)];
  const isMixed = distinct.length > 1;
  if (control.options) {
    control.querySelector("[hidden]")?.remove();
    if (isMixed) control.append(element("option", { hidden: true }, SEVERAL));
    control.value = isMixed ? SEVERAL : distinct[0];
  } else {
    control.value = control.defaultValue = isMixed ? "" : distinct[0];
    control.placeholder = isMixed ? `${SEVERAL}: ${distinct.slice(0, 6).map((value) => value || "none").join(", ")}` : "";
  }
  control.dataset.mixed = isMixed;
  control.classList.toggle("missing", ["test", "metric"].includes(control.name) && distinct.includes(""));
}

function showConditions(meanings) {
  const names = [...new Set(meanings.flatMap(({ conditions }) => [...conditions.keys()]))].sort();
  const inputs = () => [...$("#conditions").querySelectorAll("input")];
  // The fields that stay are not made again, so that the focus stays too.
  for (const input of inputs()) if (!names.includes(input.dataset.condition)) input.parentNode.remove();
  for (const name of names.filter((each) => !inputs().some((input) => input.dataset.condition === each))) {
    const input = element("input");
    input.dataset.condition = name;
    $("#conditions").append(element("label", {}, name, input));
  }
  for (const input of inputs()) fill(input, meanings.map(({ conditions }) => conditions.get(input.dataset.condition) ?? ""));
}

function showEditor(entry, picture) {
  const { chosen, cursor, scope } = picture;
  const name = nameOf(picture, entry.content);
  const title = scope === "cell" ? `${cursor.printed} · ${name.slice(5)}` : scope === "table" ? "The whole table" : name;
  $("#chosen h3").textContent = title[0].toUpperCase() + title.slice(1);
  const isEstimated = scope === "cell" && cursor.confidence >= 0 && !cursor.meaning.checked && cursor.verdict.kind !== "ignored";
  const lines = [...grouped(chosen, (number) => describe(number)[1])].map(([text, own]) =>
    element("li", { className: describe(own[0])[0] }, scope === "cell" ? text : `${own.length} × ${text}`),
  );
  if (isEstimated) lines.push(element("li", {}, `Confidence ${Math.round(100 * cursor.confidence)}%`));
  $("#chosen ul").replaceChildren(...lines);
  for (const button of $("#scopes").children) button.setAttribute("aria-pressed", button.dataset.scope === scope);

  const kept = chosen.filter(({ verdict }) => verdict.kind !== "ignored");
  const meanings = (kept.length ? kept : chosen).map(({ meaning }) => meaning);
  for (const control of $("#fields").querySelectorAll("[name]")) fill(control, meanings.map((meaning) => meaning[control.name]));
  showConditions(meanings);
  $("#accept").firstChild.textContent = kept.length ? "Accept " : "Accept as results ";
  $("#accept").disabled = chosen.every((number) => number.difference) || (kept.length > 0 && meanings.every((m) => m.checked));
  $("#exclude").disabled = !kept.length;
  $("#undo").disabled = !entry.isEdited;
  $("#redo").disabled = !entry.history.undone.length;
}

/** What a changed field says, as part of a label; nothing if it can't be read. */
function saidBy(control) {
  const value = tidy(control.value);
  if (control.name) return { [control.name]: value };
  if (control.dataset.condition) return { conditions: { [control.dataset.condition]: value } };
  const pairs = value.split(/,(?=[^,]*[=:])/).map((pair) => pair.match(/^([^=:]*[^=:\s])\s*[=:](.*)$/)?.slice(1).map(tidy));
  control.setCustomValidity(!value || pairs.every(Boolean) ? "" : "Write a name and a value, such as shots=5.");
  if (!control.reportValidity() || !value) return null;
  control.value = "";
  return { conditions: Object.fromEntries(pairs.map(([name, stated]) => [name.toLowerCase(), stated])) };
}

function showSummary(picture) {
  const item = (numbers, ...content) => {
    const button = element("button", {
      onclick: () => (picture.choose(numbers), picture.focus()),
      onmouseenter: () => picture.hover(numbers),
      onmouseleave: () => picture.hover([]),
    }, ...content, " ", element("small", {}, `× ${numbers.length}`));
    return element("li", {}, button);
  };
  const key = (kind) => element("span", { className: `key ${kind}` });
  const having = (test) => picture.numbers.filter(test);
  const kinds = [
    ...Object.entries(KINDS).map(([kind, text]) => [kind, text, having(({ verdict }) => verdict.kind === kind)]),
    ["doubtful", "doubtful", having(({ verdict }) => verdict.doubtful)],
    ["checked", "accepted", having(({ verdict, meaning }) => verdict.isResult && meaning.checked)],
  ];
  $("#legend").replaceChildren(...kinds.filter((each) => each[2].length).map(([kind, text, own]) => item(own, key(kind), text)));
  const kept = having(({ verdict }) => verdict.kind !== "ignored");
  const boards = grouped(kept, ({ meaning }) => boardOf(meaning));
  $("#boards").replaceChildren(...[...boards].map(([board, own]) => item(own, board)));
  const systems = grouped(kept, ({ meaning }) => `${meaning.type} ${meaning.system}`);
  $("#systems").replaceChildren(
    ...[...systems.values()].map((own) => item(own, key(own[0].meaning.type || "untyped"), own[0].meaning.system || "(no name)")),
  );
  $(".summary").hidden = !kept.length;
}
