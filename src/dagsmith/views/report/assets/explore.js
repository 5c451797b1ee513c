
// Searching for nodes and selecting them. An arc's id is those of its ends, as in "n0-n3".
const byId = (id) => document.getElementById(id);
const canvas = byId("canvas");
const panel = byId("panel");
const search = byId("search");
const hint = panel.firstElementChild;
const view = new View(canvas);
const arcs = [...canvas.querySelectorAll(".edge")];
const nodes = [...canvas.querySelectorAll(".node")].filter((node) => byId(`about-${node.id}`));
const nameOf = (node) => node.querySelector("title").textContent.toLowerCase();
let matches = [];
let turn = 0;

function mark(className, elements) {
  for (const each of canvas.querySelectorAll(`.${className}`)) each.classList.remove(className);
  for (const each of elements) each.classList.add(className);
}

function select(node) {
  const touching = node ? arcs.filter((arc) => arc.id.split("-").includes(node.id)) : [];
  const neighbours = touching.flatMap((arc) => arc.id.split("-").map(byId));
  mark("selected", node ? [node] : []);
  mark("lit", node ? [node, ...touching, ...neighbours] : matches);
  canvas.classList.toggle("dimmed", Boolean(node) || matches.length > 0);
  panel.replaceChildren(node ? byId(`about-${node.id}`).content.cloneNode(true) : hint);
  panel.scrollTop = 0;
}

function visit(node) {
  select(node);
  view.reveal(node);
}

function find() {
  const wanted = search.value.trim().toLowerCase();
  // The shortest names come first, so that "x1" finds x1 before x10.
  matches = wanted ? nodes.filter((node) => nameOf(node).includes(wanted)) : [];
  matches.sort((one, other) => nameOf(one).length - nameOf(other).length);
  turn = 0;
  byId("found").textContent = wanted ? `${matches.length} found` : "";
  mark("match", matches);
  select(null);
  if (matches.length) view.reveal(matches[0]);
}

search.addEventListener("input", find);
search.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !matches.length) return;
  byId("found").textContent = `${turn + 1} of ${matches.length}`;
  visit(matches[turn]);
  turn = (turn + 1) % matches.length;
});
canvas.addEventListener("click", (event) => {
  if (!view.wasDragged) select(nodes.find((node) => node.contains(event.target)));
});
document.addEventListener("click", (event) => {
  const id = event.target.dataset.node;
  if (!id) return;
  visit(byId(id));
  byId("network").scrollIntoView({ block: "nearest" });
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") select(null);
});
byId("zoom-in").addEventListener("click", () => view.zoom(1.5));
byId("zoom-out").addEventListener("click", () => view.zoom(1 / 1.5));
byId("fit").addEventListener("click", () => view.fit());
