// Draws upright boxes and cylinders, the ground, and debug lines.

struct Camera {
    transform: mat4x4<f32>,
    // The ground's size, and how far every box is widened.
    ground: vec2<f32>,
    margin: f32,
}

@group(0) @binding(0) var<uniform> camera: Camera;
@group(1) @binding(0) var distances: texture_2d<f32>;

struct Instance {
    // Centre and size in plan view.
    @location(0) footprint: vec4<f32>,
    // Height, turn, and how many sides it has.
    @location(1) shape: vec3<f32>,
    @location(2) colour: vec3<f32>,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) world: vec3<f32>,
    @location(1) colour: vec3<f32>,
}

fn turned(point: vec2<f32>, angle: f32) -> vec2<f32> {
    return vec2<f32>(point.x * cos(angle) - point.y * sin(angle), point.x * sin(angle) + point.y * cos(angle));
}

// Nine vertices to a side: two triangles of wall and a slice of the top.
@vertex
fn prism(@builtin(vertex_index) vertex: u32, instance: Instance) -> Fragment {
    let sides: f32 = instance.shape.z;
    let corner: u32 = vertex % 9u;
    let is_top: bool = corner != 0u && corner != 1u && corner != 3u;
    let is_next: bool = corner == 1u || corner == 2u || corner == 4u || corner == 7u;
    let angle: f32 = (f32(vertex / 9u + u32(is_next)) + 0.5) * 6.2831853 / sides;
    let reach: f32 = select(select(0.5, 0.70710678, sides == 4.0), 0.0, corner == 8u);
    let local: vec2<f32> = turned(vec2<f32>(reach, 0.0), angle) * (instance.footprint.zw + 2.0 * camera.margin);
    let plan: vec2<f32> = instance.footprint.xy + turned(local, instance.shape.y);
    let world: vec3<f32> = vec3<f32>(plan.x, select(-0.5, instance.shape.x, is_top), plan.y);
    return Fragment(camera.transform * vec4<f32>(world, 1.0), world, instance.colour);
}

@fragment
fn shade(fragment: Fragment) -> @location(0) vec4<f32> {
    let normal: vec3<f32> = normalize(cross(dpdy(fragment.world), dpdx(fragment.world)));
    var light: f32 = 0.45 + 0.55 * max(dot(normal, normalize(vec3<f32>(-0.5, 0.8, 0.3))), 0.0);
    if fragment.world.y < 0.01 {
        // The baker's distance field darkens the ground near walls.
        let texel: vec2<f32> = fragment.world.xz / camera.ground * vec2<f32>(textureDimensions(distances));
        light *= 0.5 + 0.5 * smoothstep(0.0, 2.5, textureLoad(distances, vec2<u32>(texel), 0).x);
    }
    return vec4<f32>(fragment.colour * light, 1.0);
}

@vertex
fn line(@location(0) position: vec3<f32>, @location(1) colour: vec4<f32>) -> Fragment {
    return Fragment(camera.transform * vec4<f32>(position + vec3<f32>(0.0, 0.08, 0.0), 1.0), position, colour.rgb);
}

@fragment
fn unlit(fragment: Fragment) -> @location(0) vec4<f32> {
    return vec4<f32>(pow(fragment.colour, vec3<f32>(2.2)), 1.0);
}
