// The canvas: camera, lights and floor. It draws only when something has changed.

class Stage {
  // Throws where the browser has no WebGL.
  constructor(canvas) {
    this.canvas = canvas;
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
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  show(roots) {
    this.robots.clear().add(...roots);
  }

  fit() {
    const box = new THREE.Box3().setFromObject(this.robots, true);
    const { center, radius } = box.getBoundingSphere(new THREE.Sphere());
    const narrowness = Math.min(1, this.canvas.clientWidth / this.canvas.clientHeight);
    const distance = (1.05 * radius) / Math.sin((this.camera.fov * Math.PI) / 360) / narrowness;
    this.camera.position.set(1, -0.75, 0.4).setLength(distance).add(center);
    Object.assign(this.camera, { near: radius / 30, far: radius * 60 });
    Object.assign(this.controls, { minDistance: radius / 15, maxDistance: radius * 30 });
    this.controls.target.copy(center);
    this.controls.update();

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
    });
  }
}
