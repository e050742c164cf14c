// Put before every other shader: the parameters, and how a thread finds its item.

const NONE: u32 = 0xffffffffu;
const NO_FLOOR: u32 = 0u;
const GROUP_SIZE: u32 = 64u;

struct Params {
    columns: u32,
    rows: u32,
    headroom: u32,
    step: u32,
    rise: u32,
    climb: u32,
    // How many bands, each as tall as the headroom, cover the scene's heights.
    bands: u32,
    // This dispatch covers the items from `first` up to `end`.
    first: u32,
    end: u32,
    // The jump of a flood pass, or the number of the completion mark.
    argument: u32,
}

@group(0) @binding(0) var<uniform> params: Params;

// The thread's item, or NONE past the end.
fn item_of(thread: vec3<u32>) -> u32 {
    let item: u32 = params.first + thread.x;
    return select(NONE, item, item < params.end);
}

// Positions are two 16-bit halves of a word.
fn pack(position: vec2<u32>) -> u32 {
    return position.x | (position.y << 16u);
}

fn unpack(word: u32) -> vec2<u32> {
    return vec2<u32>(word & 0xffffu, word >> 16u);
}
