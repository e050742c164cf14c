// Put before stages 2 to 5: how to walk from floor to floor. A floor's index is called a cell.
//
// Corners are numbered counter-clockwise from the lowest x and y; side n runs from corner n to the next.

const SOUTH: u32 = 0u;
const EAST: u32 = 1u;
const NORTH: u32 = 2u;
const WEST: u32 = 3u;
const BORDER: u32 = 0xffu;

struct Site {
    position: u32,
    next: u32,
    // A height, and above its 24 bits one for each corner n that a floor has here, and CRAMPED.
    packed: u32,
}

const CRAMPED: u32 = 1u << 28u;

// Its first height has 17 bits above the 15 of `end`, and 7 above the 25 of `west_site`.
struct Run {
    start: u32,
    end: atomic<u32>,
    west_site: u32,
}

const SITE_LIMIT: u32 = 1u << 25u;

@group(0) @binding(20) var<storage, read_write> column_starts: array<u32>;
@group(0) @binding(21) var<storage, read_write> positions: array<u32>;
@group(0) @binding(22) var<storage, read_write> heights: array<u32>;
// A byte for each side: which of the next column's floors it leads to, counting from the bottom.
@group(0) @binding(23) var<storage, read_write> links: array<u32>;
@group(0) @binding(24) var<storage, read_write> first_sites: array<u32>;
@group(0) @binding(25) var<storage, read_write> sites: array<Site>;
// For each site, the run of the floor that has its corner n there, or NONE.
@group(0) @binding(26) var<storage, read_write> fans: array<vec4<u32>>;

fn link_of(cell: u32, side: u32) -> u32 {
    return (links[cell] >> (8u * side)) & 0xffu;
}

// The position across a side. Off the west or south of the grid it wraps to a huge value.
fn beside(position: vec2<u32>, side: u32) -> vec2<u32> {
    return position + vec2<u32>(u32(side == EAST), u32(side == NORTH)) - vec2<u32>(u32(side == WEST), u32(side == SOUTH));
}

// A column's first floor and the one after its last.
fn floors_in(position: vec2<u32>) -> vec2<u32> {
    if position.x >= params.columns || position.y >= params.rows { return vec2<u32>(0u); }
    let column: u32 = position.y * params.columns + position.x;
    return vec2<u32>(column_starts[column], column_starts[column + 1u]);
}

// The floor linked across a side, or NONE.
fn across(cell: u32, side: u32) -> u32 {
    let storey: u32 = link_of(cell, side);
    if storey == BORDER { return NONE; }
    let position: vec2<u32> = beside(unpack(positions[cell]), side);
    return column_starts[position.y * params.columns + position.x] + storey;
}

fn borders_before(cell: u32, side: u32) -> u32 {
    let word: u32 = links[cell];
    let bytes: vec4<u32> = (vec4<u32>(word) >> vec4<u32>(0u, 8u, 16u, 24u)) & vec4<u32>(0xffu);
    return dot(vec4<u32>(bytes == vec4<u32>(BORDER)), vec4<u32>(vec4<u32>(0u, 1u, 2u, 3u) < vec4<u32>(side)));
}

// The site at a floor's corner, or NONE if the corner is surrounded by floor.
fn site_at(start: u32, start_corner: u32) -> u32 {
    var cell: u32 = start;
    for (var turns: u32 = 0u; turns < 4u; turns++) {
        let corner: u32 = (start_corner + 4u - turns) % 4u;
        let next: u32 = across(cell, corner);
        if next == NONE { return first_sites[cell] + borders_before(cell, corner); }
        cell = next;
    }
    return NONE;
}
