// Put before every other shader: the parameters, and how a thread finds its item.

const NONE: u32 = 0xffffffffu;
const NO_FLOOR: u32 = 0u;
const GROUP_SIZE: u32 = 64u;

struct Params {
    columns: u32,
    rows: u32,
    // A scene too large for one set of buffers is baked in bands of rows.
    first_row: u32,
    headroom: u32,
    step: u32,
    rise: u32,
    climb: u32,
    // How many layers, each as tall as the headroom, cover the scene's heights.
    layers: u32,
    // This dispatch covers the items from `first` up to `end`.
    first: u32,
    end: u32,
    // Each entry point says what it takes.
    arguments: vec4<u32>,
}

// What the passes have counted so far. They stay on the GPU, so a whole bake is one submission.
struct Totals {
    slots: u32,
    floors: u32,
    sites: u32,
    runs: u32,
    levels: u32,
    discs: u32,
    corners: u32,
    storeys: u32,
    // Set when a total is more than its buffers hold. Later passes then do nothing.
    overflowed: u32,
    mark: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(30) var<uniform> totals: Totals;

// The thread's item, or NONE past the end.
fn item_of(thread: vec3<u32>) -> u32 {
    let item: u32 = params.first + thread.x;
    return select(NONE, item, item < params.end && totals.overflowed == 0u);
}

// The thread's floor, or NONE past the last.
fn cell_of(thread: vec3<u32>) -> u32 {
    let item: u32 = item_of(thread);
    return select(NONE, item, item < totals.floors);
}

// Positions are two 16-bit halves of a word.
fn pack(position: vec2<u32>) -> u32 {
    return position.x | (position.y << 16u);
}

fn unpack(word: u32) -> vec2<u32> {
    return vec2<u32>(word & 0xffffu, word >> 16u);
}
