const filters = document.querySelectorAll("[data-kind], [data-cell]");

function renderError({ cell: [kind], document: number, text, gold, found, score }) {
  const line = (className, name, mark) =>
    element("div", { className }, element("span", { className: "muted" }, name), highlight(text, [mark]));
  const lines = element("div");
  if (gold) lines.append(line("gold", "gold", gold));
  if (found) lines.append(line("found", score === null ? "found" : `found ${score.toFixed(2)}`, found));
  const about = element(
    "div", {},
    element("span", { className: "tag" }, kind),
    element("div", { className: "muted" }, `document ${thousands(number)}`),
  );
  return element("div", { className: "error" }, about, lines);
}

// A button asks for a kind of error, or for a cell: [kind, gold label, label found].
function showErrors(button) {
  const wanted = button.dataset.cell ? JSON.parse(button.dataset.cell) : [button.dataset.kind];
  const errors = data.errors.filter(({ cell }) => wanted.every((part, i) => !part || part === cell[i]));
  for (const each of filters) each.setAttribute("aria-pressed", each === button);
  const [kind, gold, found] = wanted;
  const words = [countOf(errors.length, `${kind} error`), gold && `gold ${gold}`, found && `found as ${found}`];
  byId("chosen").textContent = button.dataset.cell ? words.filter(Boolean).join(", ") : "";
  showInPages(byId("errors"), byId("more-errors"), errors, renderError, 50);
}

for (const button of filters) {
  button.onclick = () => {
    showErrors(button);
    if (button.dataset.cell) byId("error-list").scrollIntoView({ behavior: "smooth" });
  };
}
showErrors(document.querySelector("[data-kind]"));
