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
let hint = "Drag to turn, then scroll to zoom. Click a body for its mass.";

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const fixed = (value, places) => value.toFixed(places).replace(/^-(?=[0.]*$)/, "").replace("-", "−");
const millimetres = (point) => `(${point.map((value) => fixed(1e3 * value, 1)).join(", ")}) mm`;
const side = () => (robots.old ? byId("side").value : "new");
const inFront = () => (side() === "old" ? robots.old : robots.new);

function jointRow(joint) {
  const [min, max] = joint.range;
  const slider = element("input", { type: "range", min, max, step: "any", name: joint.name, ariaLabel: joint.name });
  slider.addEventListener("input", () => {
    positions.set(joint.name, slider.valueAsNumber);
    update();
  });
  const [position, effort] = [element("span", { className: "position" }), element("span", { className: "effort" })];
  const row = element("div", { className: "joint" }, element("span", {}, joint.name), position, effort, slider);
  return { joint, slider, position, effort, row };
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

function update() {
  const shown = Object.fromEntries(LAYERS.map((layer) => [layer, byId(`show-${layer}`).checked]));
  for (const [name, robot] of Object.entries(robots)) {
    robot.pose(positions);
    robot.dress(shown, name === "old" && side() === "both");
    robot.root.visible = side() === name || side() === "both";
  }
  const [now, before] = [robots.new.gravityEfforts(), robots.old?.gravityEfforts()];
  for (const row of rows) {
    const q = positions.get(row.joint.name);
    row.slider.value = q;
    row.position.textContent = row.joint.slides ? `${fixed(1e3 * q, 1)} mm` : `${fixed((q * 180) / Math.PI, 1)}°`;
    row.slider.ariaValueText = row.position.textContent;
    showEffort(row, now, before);
  }
  const tcps = [...inFront().links.values()].filter((link) => link.tcp);
  const place = ({ group }) => millimetres(group.getWorldPosition(new THREE.Vector3()).toArray());
  byId("tcps").replaceChildren(...tcps.map((link) => element("div", {}, `${link.name} at ${place(link)}`)));
  stage?.draw();
}

function moveAll(target) {
  for (const { joint } of rows) positions.set(joint.name, target(joint));
  update();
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
    changed: (link) => link.changed,
  };
  const links = [...variant.new, ...(variant.old ?? [])];
  for (const [layer, test] of Object.entries(has)) byId(`show-${layer}`).parentElement.hidden = !links.some(test);
  // A robot without looks would be an empty picture.
  if (!links.some(has.visuals)) byId("show-inertia").checked = byId("show-frames").checked = true;

  rows = variant.new.filter(({ joint }) => joint && !joint.mimic).map(({ joint }) => jointRow(joint));
  byId("joints").replaceChildren(...rows.map(({ row }) => row));
  byId("caption").textContent = hint;
  positions.clear();
  stage?.show(Object.values(robots).map((robot) => robot.root));
  moveAll((joint) => joint.home);
  stage?.fit();
}

function describe(link) {
  if (!link) return hint;
  if (!link.box) return `${link.name}: a frame without mass`;
  return `${link.name}: ${fixed(1e3 * link.mass, 1)} g, centre of mass at ${millimetres(link.box.position)}`;
}

try {
  stage = new Stage(byId("view"));
} catch (error) {
  hint = error.message;
}
byId("variant").append(...data.variants.map(({ name }) => element("option", { selected: name === data.first }, name)));
byId("variant").addEventListener("change", chooseVariant);
for (const id of ["side", ...LAYERS.map((layer) => `show-${layer}`)]) byId(id).addEventListener("change", update);
byId("home").addEventListener("click", () => moveAll((joint) => joint.home));
byId("zero").addEventListener("click", () => moveAll(({ range }) => Math.min(Math.max(0, range[0]), range[1])));
byId("fit").addEventListener("click", () => stage?.fit());
byId("view").addEventListener("click", (event) => (byId("caption").textContent = describe(stage?.pick(event, inFront()))));
chooseVariant();
