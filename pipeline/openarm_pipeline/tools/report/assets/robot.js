// One robot as a tree of three.js groups, one for each link. All in SI, with Z up.

const GRAVITY = new THREE.Vector3(0, 0, -9.81);
const COLORS = { collisions: 0xe8741c, pad: 0x1fae5e, inertia: 0x2f7be0, selected: 0x12c8e8, old: 0xd23cb4 };
const AXES = [[0xe5393a, [0, 0, -Math.PI / 2]], [0x21a243, [0, 0, 0]], [0x2463eb, [Math.PI / 2, 0, 0]]];

function decode(text) {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0)).buffer;
}

function meshGeometry({ vertices, faces }) {
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute("position", new THREE.BufferAttribute(new Float32Array(decode(vertices)), 3));
  geometry.setIndex(new THREE.BufferAttribute(new Uint32Array(decode(faces)), 1));
  geometry.computeVertexNormals();
  return geometry;
}

function shapeGeometry({ kind, size, mesh }, meshes) {
  if (kind === "mesh") return meshes[mesh];
  if (kind === "box") return new THREE.BoxGeometry(...size);
  if (kind === "sphere") return new THREE.SphereGeometry(size[0], 32, 20);
  return new THREE.CylinderGeometry(size[0], size[0], size[1], 40).rotateX(Math.PI / 2);
}

function placed(object, { position, xyzw }) {
  object.position.fromArray(position);
  object.quaternion.fromArray(xyzw);
  return object;
}

// No one colour stands out on every robot, so a changed body gets amber and black stripes, whatever its own.
const STRIPES = `#include <color_fragment>
  if (striped) diffuseColor.rgb = mod(gl_FragCoord.x + gl_FragCoord.y, ${Math.round(10 * Math.min(devicePixelRatio, 2))}.0)
    < ${Math.round(6 * Math.min(devicePixelRatio, 2))}.0 ? vec3(1.0, 0.55, 0.0) : vec3(0.01);`;

function stripable(material) {
  material.userData.striped = { value: false };
  material.onBeforeCompile = (shader) => {
    shader.uniforms.striped = material.userData.striped;
    shader.fragmentShader = `uniform bool striped;\n${shader.fragmentShader.replace("#include <color_fragment>", STRIPES)}`;
  };
  return material;
}

function outlined(geometry, color) {
  const see = { color, transparent: true, depthWrite: false };
  const solid = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ ...see, opacity: 0.35, flatShading: true }));
  return solid.add(new THREE.LineSegments(new THREE.EdgesGeometry(geometry, 20), new THREE.LineBasicMaterial(see)));
}

function marker(geometry, color) {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ color, depthTest: false, transparent: true }));
  mesh.renderOrder = 1;
  return mesh;
}

class Robot {
  // `size` is a length that scales frames and markers.
  constructor({ links, summary }, meshes, size) {
    this.summary = summary;
    this.root = new THREE.Group();
    this.links = new Map();
    this.joints = new Map();
    for (const data of links) {
      const link = { ...data, group: new THREE.Group(), layers: this.#layers(data, meshes, size) };
      link.group.name = data.name;
      link.group.add(...Object.values(link.layers).flat());
      for (const object of Object.values(link.layers).flat()) object.userData.link = link;
      const mount = placed(new THREE.Group(), data.origin).add(link.group);
      (this.links.get(data.parent)?.group ?? this.root).add(mount);
      this.links.set(data.name, link);
      if (data.joint) this.joints.set(data.joint.name, link);
    }
  }

  #layers({ visuals, collisions, box, changed }, meshes, size) {
    const visual = (shape) => {
      const material = new THREE.MeshStandardMaterial({ roughness: 0.5, metalness: 0.1 });
      const mesh = placed(new THREE.Mesh(shapeGeometry(shape, meshes), material), shape);
      mesh.userData.color = shape.color;
      return mesh;
    };
    const collision = (shape) =>
      placed(outlined(shapeGeometry(shape, meshes), shape.pad ? COLORS.pad : COLORS.collisions), shape);
    const inertia = box
      ? [outlined(new THREE.BoxGeometry(...box.size), COLORS.inertia), marker(new THREE.SphereGeometry(size / 260), 0x123a75)]
      : [];
    const frames = AXES.map(([color, turn]) => {
      const rod = new THREE.CylinderGeometry(size / 700, size / 700, size / 20, 8).translate(0, size / 40, 0);
      const axis = marker(rod, color);
      axis.rotation.set(...turn);
      return axis;
    });
    const layers = {
      visuals: visuals.map(visual),
      collisions: collisions.map(collision),
      inertia: inertia.map((object) => placed(object, box)),
      frames,
      // For a changed link that has nothing else to show, such as a TCP.
      changed: changed.length ? [marker(new THREE.SphereGeometry(size / 70), 0xffffff)] : [],
    };
    for (const object of Object.values(layers).flat()) object.userData.hex = stripable(object.material).color.getHex();
    return layers;
  }

  // `shown` says which layers are on. The ghost of a `newer` robot has one colour, and only the links that differ.
  // Beside the `selected` link, all others fade.
  dress(shown, newer, selected) {
    const ghost = Boolean(newer);
    for (const link of this.links.values()) {
      const [chosen, marked] = [link.name === selected, shown.changed && link.changed.length > 0];
      const on = { ...shown, collisions: shown.collisions || (marked && link.changed.includes("collision shapes")) };
      const seen = ["visuals", "collisions", "inertia"].some((layer) => on[layer] && link.layers[layer].length);
      Object.assign(on, { changed: marked && !seen, frames: shown.frames || (chosen && !seen) });
      const twin = !link.changed.length && newer?.links.get(link.name)?.group.matrixWorld.equals(link.group.matrixWorld);
      const faint = on.collisions || on.inertia || (selected && !chosen);
      for (const [layer, objects] of Object.entries(link.layers)) {
        for (const object of objects) {
          const { material, userData } = object;
          object.visible = on[layer] && !twin;
          const tint = ghost ? COLORS.old : chosen && layer !== "frames" ? COLORS.selected : null;
          for (const part of [object, ...object.children]) part.material.color.setHex(tint ?? userData.hex);
          material.userData.striped.value = marked && tint === null && layer !== "frames";
          Object.assign(material, { polygonOffset: ghost, polygonOffsetFactor: 2, polygonOffsetUnits: 2 });
          if (layer === "collisions" || layer === "inertia") material.opacity = material.userData.striped.value ? 0.7 : 0.35;
          if (layer !== "visuals") continue;
          const [red, green, blue, alpha] = userData.color;
          if (tint === null) material.color.setRGB(red, green, blue, THREE.SRGBColorSpace);
          material.opacity = chosen && !ghost ? 1 : faint ? 0.2 : ghost ? 0.45 : alpha;
          material.transparent = material.opacity < 1;
          material.depthWrite = !material.transparent;
          material.needsUpdate = true;
        }
      }
    }
  }

  // Where a link's centre of mass is in the world, or its origin if it has no mass.
  centre(link) {
    return link.group.localToWorld(new THREE.Vector3(...(link.box?.position ?? [0, 0, 0])));
  }

  // A joint that `positions` does not name stays at home.
  #position(joint, positions) {
    if (!joint.mimic) return positions.get(joint.name) ?? joint.home;
    const { leader, multiplier, offset } = joint.mimic;
    return multiplier * this.#position(this.joints.get(leader).joint, positions) + offset;
  }

  pose(positions) {
    for (const { joint, group } of this.joints.values()) {
      const axis = new THREE.Vector3(...joint.axis);
      if (joint.slides) group.position.copy(axis).multiplyScalar(this.#position(joint, positions));
      else group.quaternion.setFromAxisAngle(axis, this.#position(joint, positions));
    }
    this.root.updateMatrixWorld(true);
  }

  // What holds each joint, with those that mimic it: τ = −a · Σ m (c − p) × g, or −a · Σ m g on a slide.
  gravityEfforts() {
    const efforts = new Map([...this.joints.keys()].map((name) => [name, 0]));
    for (const body of this.links.values()) {
      if (!body.box) continue;
      const centre = this.centre(body);
      const weight = GRAVITY.clone().multiplyScalar(body.mass);
      for (let link = body; link; link = this.links.get(link.parent)) {
        let { joint } = link;
        if (!joint) continue;
        const lever = centre.clone().sub(link.group.getWorldPosition(new THREE.Vector3()));
        const axis = new THREE.Vector3(...joint.axis).transformDirection(link.group.matrixWorld);
        let effort = -axis.dot(joint.slides ? weight : lever.cross(weight));
        for (; joint.mimic; joint = this.joints.get(joint.mimic.leader).joint) effort *= joint.mimic.multiplier;
        efforts.set(joint.name, efforts.get(joint.name) + effort);
      }
    }
    return efforts;
  }
}
