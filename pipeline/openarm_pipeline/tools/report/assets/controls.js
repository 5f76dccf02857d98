// Ties sliders and switches to the robots. Names are users' text, so they enter the page only as text nodes.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("robots").textContent);
const meshes = data.meshes.map(meshGeometry);
const LAYERS = ["visuals", "collisions", "inertia", "frames", "changed"];
const positions = new Map();
const made = new Map();
let stage = null;
let robots = null;
let rows = [];
let trouble = "";

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const breakable = (name) => element("span", {}, ...name.split(/(?<=_)/).flatMap((word) => [word, element("wbr", {})]));
const fixed = (value, places) => value.toFixed(places).replace(/^-(?=[0.]*$)/, "").replace("-", "−");
const millimetres = (point) => `(${point.map((value) => fixed(1e3 * value, 1)).join(", ")}) mm`;
const side = () => (robots.old ? byId("side").value : "new");
const inFront = () => (side() === "old" ? robots.old : robots.new);

// Positions are typed and shown in degrees or millimetres.
function jointRow(joint) {
  const { name, range: [min, max] } = joint;
  const [scale, unit] = joint.slides ? [1e3, "mm"] : [180 / Math.PI, "°"];
  const rounded = (q) => Number((q * scale).toFixed(2));
  const slider = element("input", { type: "range", min, max, step: "any", name, ariaLabel: name });
  const limits = { min: rounded(min), max: rounded(max), step: "any", required: true };
  const typed = element("input", { type: "number", ...limits, ariaLabel: `${name} in ${joint.slides ? "mm" : "degrees"}` });
  const refusal = element("small", { className: "bad", role: "alert" });
  const move = (q) => {
    positions.set(name, Math.min(Math.max(q, min), max));
    update();
  };
  slider.addEventListener("input", () => move(slider.valueAsNumber));
  typed.addEventListener("change", () => {
    if (typed.validity.valid) move(typed.valueAsNumber / scale);
    else refusal.textContent = `Not moved: type a number from ${limits.min} to ${limits.max}.`;
  });
  const show = (q) => {
    [slider.value, typed.value, slider.ariaValueText, refusal.textContent] = [q, rounded(q), `${rounded(q)} ${unit}`, ""];
  };
  const [position, effort] = [element("span", { className: "position" }, typed, unit), element("span", { className: "effort" })];
  const row = element("div", { className: "joint" }, breakable(name), position, effort, slider, refusal);
  return { joint, show, effort, row };
}

function showEffort({ joint, effort }, now, before) {
  const value = (side() === "old" ? before : now).get(joint.name);
  if (value === undefined) return effort.replaceChildren("none");
  const earlier = side() === "both" ? before.get(joint.name) : undefined;
  const differs = earlier !== undefined && fixed(earlier, 3) !== fixed(value, 3);
  const over = joint.rated !== null && Math.abs(value) > joint.rated;
  effort.title = joint.rated === null ? "" : `Rated for ${joint.rated} N·m`;
  effort.replaceChildren(
    ...(differs ? [element("del", {}, `${fixed(earlier, 3)} →`)] : []),
    element("span", { className: over ? "bad" : "" }, `${fixed(value, 3)} ${joint.slides ? "N" : "N·m"}`),
  );
}

function describe(name) {
  const link = inFront().links.get(name);
  if (!link) return `${name} is not in the ${side() === "old" ? "old" : "new"} robot.`;
  const changed = link.changed.length ? `\nChanged: ${link.changed.join(", ")}` : "";
  if (!link.box) return `${name}: a frame without mass${changed}`;
  const grams = ({ mass }) => fixed(1e3 * mass, 2);
  const before = side() === "both" ? robots.old.links.get(name) : undefined;
  const earlier = before && grams(before) !== grams(link) ? `${grams(before)} → ` : "";
  const sigma = link.sigma ? ` ± ${fixed(1e3 * link.sigma, 2)} g` : " g, no uncertainty stated";
  return `${name}: ${earlier}${grams(link)}${sigma}\nCentre of mass at ${millimetres(link.box.position)}${changed}`;
}

// Beside the selected body, and within the part of the view that is on the screen.
function placeCaption() {
  const [caption, link] = [byId("caption"), inFront().links.get(byId("body").value)];
  const [x, y] = link && stage ? stage.onScreen(inFront().centre(link)) : [0, 0];
  const { top, width, height } = byId("view").getBoundingClientRect();
  const within = (value, low, high) => Math.max(Math.min(value, high - 8), low + 8);
  const above = y - caption.offsetHeight - 36;
  const lowest = Math.min(height, innerHeight - top) - caption.offsetHeight;
  caption.style.left = `${within(x - caption.offsetWidth / 2, 0, width - caption.offsetWidth)}px`;
  caption.style.top = `${within(above > Math.max(0, -top) ? above : y + 36, 0, lowest)}px`;
}

function showKey(shown) {
  const links = [...inFront().links.values()];
  const shapes = links.flatMap((link) => link.collisions);
  const due = {
    ...shown,
    changed: shown.changed && links.some((link) => link.changed.length),
    both: side() === "both",
    collisions: shown.collisions && shapes.some((shape) => !shape.pad),
    pads: shown.collisions && shapes.some((shape) => shape.pad),
    rated: rows.some(({ joint }) => joint.rated !== null),
  };
  for (const entry of document.querySelectorAll("[data-when]")) entry.hidden = !due[entry.dataset.when];
}

function update() {
  const shown = Object.fromEntries(LAYERS.map((layer) => [layer, byId(`show-${layer}`).checked]));
  const selected = byId("body").value;
  for (const [name, robot] of Object.entries(robots)) {
    robot.pose(positions);
    robot.dress(shown, name === "old" && side() === "both" ? robots.new : null, selected);
    robot.root.visible = side() === name || side() === "both";
  }
  const [now, before] = [robots.new.gravityEfforts(), robots.old?.gravityEfforts()];
  for (const row of rows) {
    row.show(positions.get(row.joint.name));
    showEffort(row, now, before);
  }
  const caption = [trouble, selected && describe(selected)].filter(Boolean).join("\n");
  if (byId("caption").textContent !== caption) byId("caption").textContent = caption;
  byId("robot-summary").textContent = (side() === "old" ? "Old: " : "") + inFront().summary;
  showKey(shown);
  const tcps = [...inFront().links.values()].filter((link) => link.tcp);
  const place = ({ group }) => millimetres(group.getWorldPosition(new THREE.Vector3()).toArray());
  byId("tcps").replaceChildren(...tcps.map((link) => element("div", {}, `${link.name} at ${place(link)}`)));
  stage?.draw();
}

function moveAll(target) {
  for (const { joint } of rows) positions.set(joint.name, target(joint));
  update();
  stage?.fit();
}

function chooseVariant() {
  const variant = data.variants[byId("variant").selectedIndex];
  if (!made.has(variant)) {
    const sides = ["new", "old"].filter((name) => variant[name]);
    made.set(variant, Object.fromEntries(sides.map((name) => [name, new Robot(variant[name], meshes, variant.size)])));
  }
  robots = made.get(variant);
  for (const [name, robot] of Object.entries(robots)) robot.root.name = name;
  for (const control of document.querySelectorAll(".against")) control.hidden = !robots.old;
  const has = {
    visuals: (link) => link.visuals.length,
    collisions: (link) => link.collisions.length,
    changed: (link) => link.changed.length,
  };
  const links = [...variant.new.links, ...(variant.old?.links ?? [])];
  for (const [layer, test] of Object.entries(has)) byId(`show-${layer}`).parentElement.hidden = !links.some(test);
  // A robot without looks would be an empty picture.
  if (!links.some(has.visuals)) byId("show-inertia").checked = byId("show-frames").checked = true;

  rows = variant.new.links.filter(({ joint }) => joint && !joint.mimic).map(({ joint }) => jointRow(joint));
  byId("joints").replaceChildren(...rows.map(({ row }) => row));
  const names = [...new Set(links.map((link) => link.name))];
  byId("body").replaceChildren(new Option("Select a body…", ""), ...names.map((name) => new Option(name, name)));
  positions.clear();
  stage?.show(Object.values(robots).map((robot) => robot.root));
  moveAll((joint) => joint.home);
  stage?.fit(true);
}

// A page that the user comes back to is loaded anew, so its state is kept for this tab.
const STATE = `openarm-models report ${location.pathname}`;
const SETTINGS = ["side", "body", ...LAYERS.map((layer) => `show-${layer}`)];
const property = (id) => (id.startsWith("show-") ? "checked" : "value");

function withStorage(use) {
  try {
    use(sessionStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error; // a browser may refuse it; the page then starts afresh
  }
}

function save(storage) {
  const settings = SETTINGS.map((id) => [id, byId(id)[property(id)]]);
  storage.setItem(STATE, JSON.stringify({ variant: byId("variant").value, settings, positions: [...positions], view: stage?.view }));
}

// The file may have been written again since, with other variants, joints or limits.
function restore(storage) {
  const state = JSON.parse(storage.getItem(STATE));
  if (!data.variants.some(({ name }) => name === state?.variant)) return;
  byId("variant").value = state.variant;
  chooseVariant();
  for (const [id, value] of state.settings) byId(id)[property(id)] = value;
  byId("body").selectedIndex = Math.max(byId("body").selectedIndex, 0);
  const saved = new Map(state.positions);
  moveAll(({ name, range, home }) => (saved.get(name) >= range[0] && saved.get(name) <= range[1] ? saved.get(name) : home));
  if (stage && state.view) stage.view = state.view;
}

function select(name) {
  byId("body").value = name;
  update();
}

try {
  stage = new Stage(byId("view"), placeCaption);
} catch (error) {
  trouble = error.message;
}
byId("variant").append(...data.variants.map(({ name }) => new Option(name, name, false, name === data.first)));
byId("variant").addEventListener("change", chooseVariant);
for (const id of SETTINGS) byId(id).addEventListener("change", update);
byId("home").addEventListener("click", () => moveAll((joint) => joint.home));
byId("zero").addEventListener("click", () => moveAll(({ range }) => Math.min(Math.max(0, range[0]), range[1])));
byId("fit").addEventListener("click", () => stage?.fit(true));
byId("fit").form.addEventListener("submit", (event) => event.preventDefault());
let pressed = null;
byId("view").addEventListener("pointerdown", (event) => (pressed = event));
byId("view").addEventListener("click", (event) => {
  const dragged = pressed && Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) > 5;
  if (!dragged) select(stage?.pick(event, inFront())?.name ?? "");
});
byId("view").addEventListener("keydown", ({ key }) => key === "Escape" && select(""));
addEventListener("pagehide", () => withStorage(save));
chooseVariant();
withStorage(restore);
