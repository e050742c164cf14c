// Put after axis.wgsl: writes each column's highest floor to textures that a host can sample, in world units.

const LOWEST_FLOAT: f32 = -0x1.fffffep+127;

@group(0) @binding(4) var height_field: texture_storage_2d<r32float, write>;
@group(0) @binding(5) var distance_field: texture_storage_2d<r32float, write>;

// From a cell's centre.
fn way_to(site: u32, position: vec2<u32>) -> f32 {
    return distance(vec2<f32>(unpack(sites[site].position)), vec2<f32>(position) + 0.5);
}

// Takes 1 if the textures' rows run the other way from the grid's, and then two floats:
// the world height of the grid's zero, and a cell's side.
@compute @workgroup_size(GROUP_SIZE)
fn publish(@builtin(global_invocation_id) thread: vec3<u32>) {
    let column: u32 = item_of(thread);
    if column == NONE { return; }
    let position: vec2<u32> = vec2<u32>(column % params.columns, column / params.columns);
    let floors: vec2<u32> = floors_in(position);
    var height: f32 = LOWEST_FLOAT;
    var clearance: f32 = 0.0;
    if floors.x < floors.y {
        let side: f32 = bitcast<f32>(params.arguments.z);
        let near: vec4<u32> = corner_seeds(floors.y - 1u);
        height = bitcast<f32>(params.arguments.y) + f32(heights[floors.y - 1u]) / 256.0 * side;
        clearance = side * min(min(way_to(near.x, position), way_to(near.y, position)), min(way_to(near.z, position), way_to(near.w, position)));
    }
    let texel: vec2<u32> = vec2<u32>(position.x, select(position.y, params.rows - 1u - position.y, params.arguments.x == 1u));
    textureStore(height_field, texel, vec4<f32>(height));
    textureStore(distance_field, texel, vec4<f32>(clearance));
}
