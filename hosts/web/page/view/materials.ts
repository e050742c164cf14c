// Materials last as long as the page, because making one compiles a shader.
import * as THREE from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";

/** Whatever is above it is cut away. */
export const cutPlane = new THREE.Plane(new THREE.Vector3(0, -1, 0), Infinity);
/** How far an overlay is drawn towards the camera, since the floor follows the level only to within a few cells. */
export const overlayBias = { value: 0 };

const cut = { clippingPlanes: [cutPlane] };
const lit = { ...cut, flatShading: true, side: THREE.DoubleSide };
const bothSides = { side: THREE.DoubleSide, forceSinglePass: true };
const glass = { transparent: true, depthWrite: false };

/** Moves it along the line of sight, so that only its depth changes. */
function overlay<M extends THREE.Material>(material: M): M {
  material.onBeforeCompile = (shader) => {
    shader.uniforms.overlayBias = overlayBias;
    shader.vertexShader = `uniform float overlayBias;\n${shader.vertexShader}`.replace(
      "#include <project_vertex>",
      `#include <project_vertex>
      gl_Position = projectionMatrix * vec4(mvPosition.xyz * max(0.5, 1.0 - overlayBias / length(mvPosition.xyz)), 1.0);`,
    );
  };
  return material;
}

/** Unlit, so that the level's own shading shows through. */
function floor(parameters: THREE.MeshBasicMaterialParameters): THREE.MeshBasicMaterial {
  return overlay(new THREE.MeshBasicMaterial({ ...cut, ...glass, ...bothSides, opacity: 0.62, ...parameters }));
}

/** A line is drawn twice: faintly everywhere, and in full where nothing hides it. */
function stroke(color: number, linewidth: number): LineMaterial[] {
  const line = { ...glass, color, linewidth };
  return [new LineMaterial({ ...line, opacity: 0.35, depthTest: false }), new LineMaterial(line)];
}

/** Dark to bright across the texture, in bands. */
function distanceBands(): THREE.DataTexture {
  const texels = Array.from({ length: 64 }, (_, band) => {
    const colour = new THREE.Color().setHSL(
      0.66 - Math.min(band / 16, 1) * 0.3,
      0.65,
      0.38 + Math.min(band / 16, 1) * 0.35 + (band % 2) * 0.05,
    );
    return [...colour.toArray().map((part) => 255 * part), 255];
  });
  return Object.assign(new THREE.DataTexture(new Uint8Array(texels.flat()), 64, 1), {
    colorSpace: THREE.SRGBColorSpace,
    needsUpdate: true,
  });
}

const ROUTE = 0xff3d7f;
export const materials = {
  level: new THREE.MeshLambertMaterial({ ...lit, vertexColors: true, color: 0xdadada, clipShadows: true }),
  plain: new THREE.MeshLambertMaterial({ ...lit, color: 0xb4b8c0, clipShadows: true }),
  planWalls: new THREE.MeshLambertMaterial({ ...lit, color: 0xc4aa8c }),
  reached: floor({ color: 0x0088c8 }),
  cutOff: floor({ color: 0xe89010 }),
  painted: floor({ vertexColors: true, opacity: 0.85 }),
  distance: floor({ map: distanceBands(), opacity: 1 }),
  wire: overlay(new THREE.MeshBasicMaterial({ ...cut, ...glass, color: 0x0b2f45, opacity: 0.7, wireframe: true })),
  lines: overlay(new THREE.LineBasicMaterial({ ...cut, ...glass, vertexColors: true })),
  // The stencil keeps the band's pieces from showing darker where they overlap.
  band: overlay(
    new THREE.MeshBasicMaterial({
      ...cut,
      ...glass,
      color: ROUTE,
      opacity: 0.45,
      ...bothSides,
      stencilWrite: true,
      stencilRef: 1,
      stencilFunc: THREE.NotEqualStencilFunc,
      stencilZPass: THREE.ReplaceStencilOp,
    }),
  ),
  route: stroke(ROUTE, 3.5),
  attempt: stroke(0xffffff, 2.5),
  gap: stroke(0xff3020, 4)
    .slice(1)
    .map((material) => Object.assign(material, cut)),
  link: stroke(0xffe14d, 3),
  obstacles: new THREE.MeshLambertMaterial({ ...lit, color: 0xf2762b }),
  zones: new THREE.MeshLambertMaterial({ ...cut, ...glass, color: 0x9a55f0, opacity: 0.45 }),
  agents: new THREE.MeshLambertMaterial(cut),
};
