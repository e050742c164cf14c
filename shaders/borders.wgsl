// Stage 2: links between neighbouring floors. Every side without one is a border.

@group(0) @binding(1) var<storage, read_write> ceilings: array<u32>;
@group(0) @binding(2) var<storage, read_write> cut_links: array<u32>;

// At most one floor of a column qualifies, because the headroom is more than the climb.
fn find_link(cell: u32, side: u32) -> u32 {
    let column: vec2<u32> = floors_in(beside(unpack(positions[cell]), side));
    for (var other: u32 = column.x; other < column.y; other++) {
        let higher: u32 = max(heights[cell], heights[other]);
        let lower: u32 = min(heights[cell], heights[other]);
        if higher - lower <= params.climb && min(ceilings[cell], ceilings[other]) >= higher + params.headroom {
            return (other - column.x) << (8u * side);
        }
    }
    return BORDER << (8u * side);
}

@compute @workgroup_size(GROUP_SIZE)
fn link_floors(@builtin(global_invocation_id) thread: vec3<u32>) {
    let cell: u32 = cell_of(thread);
    if cell == NONE { return; }
    links[cell] = find_link(cell, SOUTH) | find_link(cell, EAST) | find_link(cell, NORTH) | find_link(cell, WEST);
}

// Whether more than four floors wind round a corner.
fn is_spiral(start: u32, corner: u32) -> bool {
    var others: u32 = 0u;
    var cell: u32 = start;
    for (var turns: u32 = 0u; turns < 4u; turns++) {
        cell = across(cell, (corner + 4u - turns) % 4u);
        if cell == NONE { break; }
        others++;
    }
    if cell == start { return false; }
    cell = start;
    for (var turns: u32 = 0u; turns < 4u; turns++) {
        cell = across(cell, (corner + 3u + turns) % 4u);
        if cell == NONE { break; }
        others++;
    }
    return others >= 4u;
}

// Cuts the links east of such corners, so that every site has at most a full circle of floor.
@compute @workgroup_size(GROUP_SIZE)
fn cut_spirals(@builtin(global_invocation_id) thread: vec3<u32>) {
    let cell: u32 = cell_of(thread);
    if cell == NONE { return; }
    var word: u32 = links[cell];
    if is_spiral(cell, 0u) { word |= BORDER << (8u * SOUTH); }
    if is_spiral(cell, 3u) { word |= BORDER << (8u * NORTH); }
    cut_links[cell] = word;
}
