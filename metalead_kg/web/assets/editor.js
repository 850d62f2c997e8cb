// The query editor: line numbers, Ctrl+Enter, and the way to the place that a message names.
"use strict";
{
  const form = document.querySelector(".editor");
  const area = form.querySelector("textarea");
  const gutter = form.querySelector(".gutter");
  let faulty = 0;

  const number = () => {
    const lines = area.value.split("\n").map((_, index) => {
      return element("div", { className: index + 1 === faulty ? "faulty" : "" }, index + 1);
    });
    gutter.firstChild.replaceChildren(...lines);
    gutter.scrollTop = area.scrollTop;
  };

  const goTo = (line, column) => {
    const lines = area.value.split("\n");
    faulty = Math.min(line, lines.length);
    const before = [...lines.slice(0, faulty - 1), [...lines[faulty - 1]].slice(0, column - 1).join("")];
    const start = before.join("\n").length;
    area.focus({ preventScroll: true });
    area.setSelectionRange(start, start + area.value.slice(start).match(/^[?$]?[\w:-]*/)[0].length);
    area.scrollTop = (faulty - 4) * parseFloat(getComputedStyle(area).lineHeight);
    number();
    form.scrollIntoView({ block: "nearest" });
  };

  gutter.hidden = false;
  number();
  area.addEventListener("input", () => {
    faulty = 0;
    number();
  });
  area.addEventListener("scroll", () => (gutter.scrollTop = area.scrollTop));
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  const place = form.querySelector(".note")?.textContent.match(/line (\d+), column (\d+)/);
  if (place) addEventListener("load", () => goTo(Number(place[1]), Number(place[2])));
}
