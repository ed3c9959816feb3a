const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const thousands = (number) => number.toLocaleString("en");
const countOf = (number, one, many = one + "s") => `${thousands(number)} ${number === 1 ? one : many}`;

// Strings become text nodes. Nothing from the data is ever parsed as HTML.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// `marks` are [start, end, label, ...] in code points, and may nest. One that crosses another
// is cut short at that one's end. `decorate` gets each <mark> with its mark.
function highlight(text, marks, decorate = () => {}) {
  const characters = Array.from(text);
  const root = element("span", { className: "text", lang: "zh" });
  const open = [{ node: root, end: characters.length }];
  let place = 0;
  const writeUpTo = (end) => {
    open.at(-1).node.append(characters.slice(place, end).join(""));
    place = end;
  };
  const closeUpTo = (start) => {
    while (open.length > 1 && open.at(-1).end <= start) {
      writeUpTo(open.at(-1).end);
      open.pop();
    }
    writeUpTo(start);
  };
  for (const mark of marks.toSorted((a, b) => a[0] - b[0] || b[1] - a[1])) {
    const [start, end, label] = mark;
    closeUpTo(start);
    const node = element("mark");
    node.dataset.label = label;
    decorate(node, mark);
    open.at(-1).node.append(node);
    open.push({ node, end: Math.min(end, open.at(-1).end) });
  }
  closeUpTo(characters.length);
  return root;
}

// Fill `list` with the first of `items`, and let the button `more` add the next.
function showInPages(list, more, items, render, pageSize) {
  more.onclick = () => {
    const shown = list.children.length;
    list.append(...items.slice(shown, shown + pageSize).map(render));
    const left = items.length - list.children.length;
    more.hidden = !left;
    more.textContent = `Show more (${thousands(left)} left)`;
  };
  list.replaceChildren();
  more.onclick();
}
