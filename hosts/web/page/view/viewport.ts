// The renderer and its camera. It draws only when something has changed.
import { signal } from "@preact/signals-core";
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

const FIELD_OF_VIEW = 35;
const SLANT = new THREE.Vector3(-0.07, 1.05, 0.8).normalize();
const OVERHEAD = new THREE.Vector3(0, 1, 1e-4);
const SUN = new THREE.Vector3(-0.55, 1, 0.35).normalize();

export class Viewport {
  readonly world = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(FIELD_OF_VIEW);
  readonly controls: OrbitControls;
  /** Counts changes to the camera and the canvas, for whatever is placed on the screen. */
  readonly moves = signal(0);
  readonly bounds = new THREE.Box3(new THREE.Vector3(), new THREE.Vector3(1, 1, 1));
  readonly #renderer: THREE.WebGLRenderer;
  readonly #sun = new THREE.DirectionalLight(0xfff4e6, 1.9);
  #isDue = false;

  constructor(readonly canvas: HTMLCanvasElement) {
    this.#renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true, stencil: true });
    this.#renderer.localClippingEnabled = true;
    Object.assign(this.#renderer.shadowMap, { enabled: true, autoUpdate: false });
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(2048);
    this.world.add(new THREE.HemisphereLight(0xe4eeff, 0x3a4050, 1.4), this.#sun, this.#sun.target);
    this.controls = new OrbitControls(this.camera, canvas);
    Object.assign(this.controls, {
      zoomToCursor: true,
      screenSpacePanning: false,
      keyPanSpeed: 20,
      keyRotateSpeed: 10,
    });
    this.controls.listenToKeyEvents(canvas);
    this.controls.addEventListener("change", () => this.#moved());
    new ResizeObserver(() => this.#resize()).observe(canvas);
    this.#resize();
  }

  redraw(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => {
      this.#isDue = false;
      this.#renderer.render(this.world, this.camera);
    });
  }

  /** Shadows are drawn again only when the level or its cut changes. */
  relight(): void {
    const { center, radius } = this.bounds.getBoundingSphere(new THREE.Sphere());
    this.#sun.position.copy(center).addScaledVector(SUN, 2 * radius);
    this.#sun.target.position.copy(center);
    const { shadow } = this.#sun;
    Object.assign(shadow.camera, {
      left: -radius,
      right: radius,
      top: radius,
      bottom: -radius,
      near: radius / 2,
      far: 3.5 * radius,
    });
    shadow.camera.updateProjectionMatrix();
    shadow.bias = -0.0015;
    this.#renderer.shadowMap.needsUpdate = true;
    this.redraw();
  }

  /** Backs away until every corner of the bounds is in view. */
  fit(isOverhead: boolean): void {
    const [centre, direction] = [this.bounds.getCenter(new THREE.Vector3()), isOverhead ? OVERHEAD : SLANT];
    const toCamera = new THREE.Matrix4().lookAt(direction, new THREE.Vector3(), this.camera.up).invert();
    const slope = (isOverhead ? 0.9 : 0.97) * Math.tan(THREE.MathUtils.degToRad(FIELD_OF_VIEW / 2));
    const { min, max } = this.bounds;
    const distances = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => {
      const corner = new THREE.Vector3((bits & 1 ? min : max).x, (bits & 2 ? min : max).y, (bits & 4 ? min : max).z);
      const { x, y, z } = corner.sub(centre).applyMatrix4(toCamera);
      return z + Math.max(Math.abs(x) / this.camera.aspect, Math.abs(y) * 1.2) / slope;
    });
    const distance = Math.max(...distances);
    Object.assign(this.controls, { minDistance: distance / 2000, maxDistance: distance * 5 });
    this.controls.target.copy(centre);
    this.camera.position.copy(centre).addScaledVector(direction, distance);
    this.controls.update();
    this.#moved();
  }

  zoom(factor: number): void {
    this.camera.position.lerp(this.controls.target, 1 - factor);
    this.controls.update();
  }

  /** In pixels from the canvas's corner, unless it is out of view. */
  toScreen(position: THREE.Vector3): THREE.Vector2 | undefined {
    const { x, y, z } = position.clone().project(this.camera);
    if (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > 1) return undefined;
    return new THREE.Vector2(((1 + x) / 2) * this.canvas.clientWidth, ((1 - y) / 2) * this.canvas.clientHeight);
  }

  rayThrough({ x, y }: THREE.Vector2): THREE.Raycaster {
    const caster = new THREE.Raycaster();
    caster.setFromCamera(
      new THREE.Vector2((2 * x) / this.canvas.clientWidth - 1, 1 - (2 * y) / this.canvas.clientHeight),
      this.camera,
    );
    return caster;
  }

  #resize(): void {
    const [width, height] = [this.canvas.clientWidth || 1, this.canvas.clientHeight || 1];
    this.#renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2));
    this.camera.aspect = width / height;
    this.#moved();
  }

  #moved(): void {
    const distance = this.camera.position.distanceTo(this.controls.target) || 1;
    this.camera.near = distance / 50;
    this.camera.far = 2 * (distance + this.bounds.min.distanceTo(this.bounds.max));
    this.camera.updateProjectionMatrix();
    this.camera.updateMatrixWorld();
    this.moves.value = this.moves.peek() + 1;
    this.redraw();
  }
}
