const MAX_CHARTS = 12;
const HUES = [218, 150, 28, 285, 350, 185, 52, 255, 100, 320];
const ORDERS = {
  mentions: (a, b) => b.mentions - a.mentions,
  documents: (a, b) => b.nDocuments - a.nDocuments,
  score: (a, b) => (a.score ?? 2) - (b.score ?? 2),
};

const hues = new Map(data.labels.toSorted().map(([label], i) => [label, HUES[i % HUES.length]]));
const entities = data.entities.map(([number, label, key, names, mentions, nDocuments, score]) => (
  { number, label, key, names, mentions, nDocuments, score, documents: [] }
));
const byNumber = new Map(entities.map((entity) => [entity.number, entity]));
// A document is [id, ...passages]. A passage is [text, marks], or null for a gap.
// A mark is [start, end, label, entity number, score].
for (const each of data.documents) {
  const marks = each.slice(1).flatMap((passage) => passage?.[1] ?? []);
  for (const number of new Set(marks.map((mark) => mark[3]))) byNumber.get(number)?.documents.push(each);
}
const [unfolded, folded] = data.folding.map((characters) => Array.from(characters));
const folding = new Map(unfolded.map((character, i) => [character, folded[i]]));
let current;

function fold(text) {
  const characters = Array.from(text, (character) => folding.get(character) ?? character);
  return characters.join("").replaceAll("\0", "").replace(/\s+/g, " ").trim();
}

function coloured(node, label) {
  node.style.setProperty("--hue", hues.get(label));
  return node;
}

function applyFilters() {
  const query = fold(byId("search").value);
  const label = byId("label").value;
  const [minMentions, minScore] = ["min-mentions", "min-score"].map((id) => Number(byId(id).value));
  const matches = entities.filter((entity) => (
    entity.key.includes(query) && (!label || entity.label === label)
    && entity.mentions >= minMentions && (entity.score ?? 1) >= minScore
  ));
  showCharts(matches);
  matches.sort(ORDERS[byId("order").value]);
  byId("matches").textContent = `${thousands(matches.length)} of ${thousands(entities.length)}`;
  choose(matches[0]);
  showInPages(byId("entities"), byId("more-entities"), matches, renderRow, 100);
  byId("entity-pane").scrollTop = 0;
}

function showCharts(matches) {
  const byLabel = Map.groupBy(matches, (entity) => entity.label);
  const labels = data.labels.filter(([label]) => byLabel.has(label));
  byId("charts").replaceChildren(...labels.slice(0, MAX_CHARTS).map((each) => renderChart(each, byLabel.get(each[0]))));
  byId("uncharted").hidden = labels.length <= MAX_CHARTS;
  byId("uncharted").textContent = `Charts of ${MAX_CHARTS} of ${labels.length} labels. Choose a label to see another.`;
}

function renderChart([label, nEntities, nMentions], ranked) {
  const bars = ranked.slice(0, data.chartLength).map((entity) => {
    const name = element("span", { lang: "zh" }, entity.names[0]);
    name.style.setProperty("--length", `${(100 * entity.mentions) / ranked[0].mentions}%`);
    const properties = { className: "bar", title: entity.names[0], onclick: () => jumpTo(entity) };
    return element("button", properties, name, element("span", {}, thousands(entity.mentions)));
  });
  const totals = `${countOf(nEntities, "entity", "entities")}, ${countOf(nMentions, "mention")}`;
  const heading = element("h2", {}, label, " ", element("span", { className: "muted" }, totals));
  return coloured(element("div", { className: "card chart" }, heading, ...bars), label);
}

function renderRow(entity) {
  const cells = [
    element("button", { lang: "zh", title: entity.names.join(" / ") }, entity.names[0]),
    element("span", { className: "tag" }, entity.label),
    thousands(entity.mentions),
    thousands(entity.nDocuments),
    entity.score?.toFixed(2) ?? "",
  ];
  const properties = { entity, className: entity === current ? "current" : "", onclick: () => jumpTo(entity) };
  return coloured(element("tr", properties, ...cells.map((cell) => element("td", {}, cell))), entity.label);
}

function jumpTo(entity) {
  choose(entity);
  byId("reader").scrollIntoView({ block: "nearest", behavior: "smooth" });
}

function choose(entity) {
  current = entity;
  for (const row of byId("entities").children) row.classList.toggle("current", row.entity === entity);
  byId("chosen").textContent = entity ? entity.names.slice(0, 5).join(" / ") : "No entity to show";
  byId("chosen-facts").textContent = entity ? describe(entity) : "";
  showInPages(byId("documents"), byId("more-documents"), entity?.documents ?? [], renderDocument, 20);
  byId("document-pane").scrollTop = 0;
}

function describe({ label, mentions, nDocuments, documents }) {
  const held = documents.length < nDocuments ? `; this page holds ${thousands(documents.length)} of them` : "";
  return `${label}, ${countOf(mentions, "mention")} in ${countOf(nDocuments, "document")}${held}`;
}

// At first, only the first few passages that mention the entity.
function renderDocument([id, ...passages]) {
  const mentions = (passage) => passage?.[1].some((mark) => mark[3] === current.number);
  const brief = new Set(passages.filter(mentions).slice(0, 3));
  const body = element("div", {}, renderPassages(passages.map((each) => (brief.has(each) ? each : null))));
  if (passages.filter(Boolean).length > brief.size) {
    const name = passages.includes(null) ? "Show all excerpts" : "Show the whole document";
    const onclick = () => body.replaceChildren(renderPassages(passages));
    body.append(" ", element("button", { className: "unfold", onclick }, name));
  }
  return element("article", {}, element("h3", { className: "muted" }, id), body);
}

function renderPassages(passages) {
  const parts = document.createDocumentFragment();
  passages.forEach((passage, i) => {
    if (passage) parts.append(highlight(...passage, decorateMark));
    else if (passages[i - 1] !== null) parts.append(element("span", { className: "gap" }, "[…]"));
  });
  return parts;
}

function decorateMark(node, [, , label, number, score]) {
  const entity = byNumber.get(number);
  coloured(node, label).title = score === null ? label : `${label}, score ${score.toFixed(2)}`;
  if (!entity) return;
  node.className = entity === current ? "listed current" : "listed";
  node.onclick = (event) => {
    event.stopPropagation();
    if (getSelection().isCollapsed) jumpTo(entity); // not at the end of a drag to copy it
  };
}

for (const [label] of data.labels) byId("label").append(new Option(label, label));
byId("filters").oninput = applyFilters;
applyFilters();
