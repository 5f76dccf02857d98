// The canvas: camera, lights and floor. It draws only when something has changed.

const FIRST_VIEW = [1, -0.75, 0.4];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ZOOM_KEYS = { "+": 0.85, "=": 0.85, "-": 1 / 0.85 };

class Stage {
  // Throws where the browser has no WebGL. `onDraw` is called after each picture.
  constructor(canvas, onDraw) {
    Object.assign(this, { canvas, onDraw });
    const context = canvas.getContext("webgl2", { alpha: true, antialias: true });
    if (!context) throw new Error("This browser gives no WebGL 2, so the robot cannot be drawn.");
    this.renderer = new THREE.WebGLRenderer({ canvas, context, alpha: true });
    this.camera = new THREE.PerspectiveCamera(30);
    this.camera.up.set(0, 0, 1);
    this.robots = new THREE.Group();
    const sky = new THREE.HemisphereLight(0xffffff, 0x707888, 1.5);
    sky.position.set(0, 0, 1);
    const lamp = new THREE.DirectionalLight(0xffffff, 2.2);
    lamp.position.set(-0.6, 0.8, 1);
    this.camera.add(lamp, lamp.target);
    this.scene = new THREE.Scene().add(sky, this.camera, this.robots);

    this.controls = new THREE.OrbitControls(this.camera, canvas);
    this.controls.addEventListener("change", () => this.draw());
    // The wheel scrolls the page until the view is clicked.
    this.controls.enableZoom = false;
    canvas.addEventListener("pointerdown", () => (this.controls.enableZoom = true));
    canvas.addEventListener("mouseleave", () => (this.controls.enableZoom = false));
    canvas.addEventListener("keydown", (event) => this.#key(event));
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  #key(event) {
    const { key, shiftKey } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || !(key in ARROWS || key in ZOOM_KEYS || key === "Home")) return;
    event.preventDefault();
    if (key === "Home") return this.fit(true);
    const { camera, controls } = this;
    const offset = camera.position.clone().sub(controls.target);
    const [right, up] = ARROWS[key] ?? [0, 0];
    const along = (x, y) => new THREE.Vector3(x, y, 0).applyQuaternion(camera.quaternion);
    if (shiftKey) controls.target.addScaledVector(along(right, up), -0.03 * offset.length());
    else {
      // Stopping short of the poles keeps the picture from flipping.
      const polar = offset.angleTo(camera.up);
      const tilt = Math.min(Math.max(polar - 0.15 * up, 0.05), Math.PI - 0.05) - polar;
      offset.applyAxisAngle(along(1, 0), tilt).applyAxisAngle(camera.up, -0.15 * right);
    }
    this.view = [offset.multiplyScalar(ZOOM_KEYS[key] ?? 1).add(controls.target).toArray(), controls.target.toArray()];
  }

  // The camera's position, and the point that it looks at.
  get view() {
    return [this.camera.position.toArray(), this.controls.target.toArray()];
  }

  set view([position, target]) {
    this.camera.position.fromArray(position);
    this.controls.target.fromArray(target);
    this.controls.update();
    this.draw();
  }

  // In the canvas's pixels.
  onScreen(point) {
    const { x, y } = point.clone().project(this.camera);
    return [((1 + x) / 2) * this.canvas.clientWidth, ((1 - y) / 2) * this.canvas.clientHeight];
  }

  show(roots) {
    this.robots.clear().add(...roots);
  }

  // From the side that the user has turned to, unless `anew`.
  fit(anew) {
    const box = new THREE.Box3().setFromObject(this.robots, true);
    const { center, radius } = box.getBoundingSphere(new THREE.Sphere());
    const narrowness = Math.min(1, this.canvas.clientWidth / this.canvas.clientHeight);
    const distance = (1.05 * radius) / Math.sin((this.camera.fov * Math.PI) / 360) / narrowness;
    const from = anew ? new THREE.Vector3(...FIRST_VIEW) : this.camera.position.clone().sub(this.controls.target);
    Object.assign(this.camera, { near: radius / 30, far: radius * 60 });
    Object.assign(this.controls, { minDistance: radius / 15, maxDistance: radius * 30 });
    this.view = [from.setLength(distance).add(center).toArray(), center.toArray()];

    const cell = 10 ** Math.round(Math.log10(radius / 5));
    const cells = 2 * Math.ceil(radius / cell);
    this.floor?.removeFromParent().dispose();
    this.floor = new THREE.GridHelper(cell * cells, cells, 0x8793a6, 0x8793a6).rotateX(Math.PI / 2);
    Object.assign(this.floor.material, { transparent: true, opacity: 0.35 });
    this.floor.position.set(cell * Math.round(center.x / cell), cell * Math.round(center.y / cell), 0);
    this.scene.add(this.floor);
    this.draw();
  }

  // The link under the pointer, if any.
  pick({ offsetX, offsetY }, robot) {
    const { clientWidth, clientHeight } = this.canvas;
    const ray = new THREE.Raycaster();
    ray.setFromCamera(new THREE.Vector2((2 * offsetX) / clientWidth - 1, 1 - (2 * offsetY) / clientHeight), this.camera);
    const objects = [...robot.links.values()].flatMap((link) => Object.values(link.layers).flat());
    return ray.intersectObjects(objects.filter((object) => object.visible), false)[0]?.object.userData.link;
  }

  draw() {
    this.waiting ??= requestAnimationFrame(() => {
      this.waiting = null;
      const { clientWidth, clientHeight } = this.canvas;
      this.renderer.setDrawingBufferSize(clientWidth, clientHeight, Math.min(devicePixelRatio, 2));
      this.camera.aspect = clientWidth / clientHeight;
      this.camera.updateProjectionMatrix();
      this.renderer.render(this.scene, this.camera);
      this.onDraw();
    });
  }
}
