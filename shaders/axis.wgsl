// Stage 5: the medial axis. Where three seeds meet is the centre of a disc that touches all three.
// Each seed stands for its node on the straight walls, so that only the discs which those need are listed.

@group(0) @binding(1) var<storage, read_write> seeds: array<u32>;
@group(0) @binding(2) var<storage, read_write> first_discs: array<u32>;
@group(0) @binding(3) var<storage, read_write> discs: array<array<u32, 3>>;
@group(0) @binding(6) var<storage, read_write> nodes: array<u32>;

// A corner is either a site itself, or corner 0 of the floor `owner`.
fn seed_at(cell: u32, corner: u32, owner: u32) -> u32 {
    if owner != NONE { return seeds[owner]; }
    return site_at(cell, corner);
}

fn corner_seeds(cell: u32) -> vec4<u32> {
    let east: u32 = across(cell, EAST);
    let north: u32 = across(cell, NORTH);
    var diagonal: u32 = NONE;
    if east != NONE { diagonal = across(east, NORTH); }
    return vec4<u32>(seeds[cell], seed_at(cell, 1u, east), seed_at(cell, 2u, diagonal), seed_at(cell, 3u, north));
}

fn corner_nodes(cell: u32) -> vec4<u32> {
    let near: vec4<u32> = corner_seeds(cell);
    return vec4<u32>(nodes[near.x], nodes[near.y], nodes[near.z], nodes[near.w]);
}

fn all_differ(three: vec3<u32>) -> bool {
    return all(three != three.yzx);
}

@compute @workgroup_size(GROUP_SIZE)
fn count_discs(@builtin(global_invocation_id) thread: vec3<u32>) {
    let cell: u32 = cell_of(thread);
    if cell == NONE { return; }
    let corners: vec4<u32> = corner_nodes(cell);
    first_discs[cell] = u32(all_differ(corners.xyz)) + u32(all_differ(corners.xzw));
}

@compute @workgroup_size(GROUP_SIZE)
fn list_discs(@builtin(global_invocation_id) thread: vec3<u32>) {
    let cell: u32 = cell_of(thread);
    if cell == NONE || first_discs[cell] == first_discs[cell + 1u] { return; }
    let corners: vec4<u32> = corner_nodes(cell);
    if all_differ(corners.xyz) { discs[first_discs[cell]] = array<u32, 3>(corners.x, corners.y, corners.z); }
    if all_differ(corners.xzw) { discs[first_discs[cell + 1u] - 1u] = array<u32, 3>(corners.x, corners.z, corners.w); }
}
