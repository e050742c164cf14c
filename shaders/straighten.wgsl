// Stage 3: reduces the outline to its corners, and turns staircases into straight walls. `grid/straighten.rs` has the rules.

const RAMP: u32 = 8u;
const PIECE: u32 = 32u;
const PASSES_CRAMPED: u32 = 0x80000000u;
const HOPS: u32 = 16u;
const NOTCHES_PER_PASS: u32 = 1024u;

// A later site, and in the end the next that is kept. Threads read links that others are advancing.
@group(0) @binding(1) var<storage, read_write> ahead: array<atomic<u32>>;
// The kept site before each that is kept.
@group(0) @binding(2) var<storage, read_write> behind: array<u32>;
@group(0) @binding(3) var<storage, read_write> kept: array<u32>;
// At a staircase's first notch, the next one to fill.
@group(0) @binding(4) var<storage, read_write> cursors: array<u32>;
// At the end of a staircase's wall, its start and how often its pattern repeats.
@group(0) @binding(5) var<storage, read_write> stack: array<vec2<u32>>;
@group(0) @binding(6) var<storage, read_write> first_corners: array<u32>;
@group(0) @binding(7) var<storage, read_write> first_nodes: array<u32>;
// The end of a wall's piece that is nearest to each site.
@group(0) @binding(8) var<storage, read_write> nodes: array<u32>;
@group(0) @binding(9) var<storage, read_write> corners: array<Site>;
// The run of the floor to each corner's north-west.
@group(0) @binding(10) var<storage, read_write> corner_runs: array<u32>;
@group(0) @binding(11) var<storage, read_write> runs: array<Run>;

fn site_of(thread: vec3<u32>) -> u32 {
    let item: u32 = item_of(thread);
    return select(NONE, item, item < totals.sites);
}

fn floors_round(site: u32) -> u32 {
    return countOneBits((sites[site].packed >> 24u) & 15u);
}

fn is_cramped(site: u32) -> bool {
    return (sites[site].packed & CRAMPED) != 0u;
}

fn offset(start: u32, end: u32) -> vec2<i32> {
    return vec2<i32>(unpack(sites[end].position)) - vec2<i32>(unpack(sites[start].position));
}

fn borders_between(start: u32, end: u32) -> u32 {
    return u32(dot(abs(offset(start, end)), vec2<i32>(1)));
}

fn pieces(start: u32, end: u32) -> u32 {
    let size: vec2<u32> = vec2<u32>(abs(offset(start, end)));
    return 1u << (32u - countLeadingZeros((max(size.x, size.y) - 1u) / PIECE));
}

fn after(site: u32) -> u32 {
    return atomicLoad(&ahead[site]) % PASSES_CRAMPED;
}

// Takes 1 to keep every corner and nothing else.
@compute @workgroup_size(GROUP_SIZE)
fn point_ahead(@builtin(global_invocation_id) thread: vec3<u32>) {
    let site: u32 = site_of(thread);
    if site == NONE { return; }
    atomicStore(&ahead[site], sites[site].next);
    if params.arguments.x == 1u { kept[site] = u32(floors_round(site) != 2u); }
}

@compute @workgroup_size(GROUP_SIZE)
fn jump_ahead(@builtin(global_invocation_id) thread: vec3<u32>) {
    let site: u32 = site_of(thread);
    if site == NONE { return; }
    var link: u32 = atomicLoad(&ahead[site]);
    for (var hop: u32 = 0u; hop < HOPS && kept[link % PASSES_CRAMPED] == 0u; hop++) {
        let passed: u32 = link % PASSES_CRAMPED;
        link = atomicLoad(&ahead[passed]) | (link & PASSES_CRAMPED) | select(0u, PASSES_CRAMPED, is_cramped(passed));
    }
    atomicStore(&ahead[site], link);
}

@compute @workgroup_size(GROUP_SIZE)
fn point_behind(@builtin(global_invocation_id) thread: vec3<u32>) {
    let site: u32 = site_of(thread);
    if site != NONE && kept[site] == 1u { behind[after(site)] = site; }
}

fn is_step(site: u32) -> bool {
    return floors_round(site) == 1u && min(borders_between(site, behind[site]), borders_between(site, after(site))) == 1u;
}

fn can_fill(site: u32) -> bool {
    if !is_step(site) || is_cramped(site) { return false; }
    let flags: u32 = atomicLoad(&ahead[behind[site]]) | atomicLoad(&ahead[site]);
    let is_recess: bool = is_step(after(site)) && borders_between(site, after(site)) > RAMP;
    return flags < PASSES_CRAMPED && !is_step(behind[site]) && !is_recess;
}

// The notch that carries a staircase on past an outer corner, or NONE.
fn beyond(between: u32, other: u32) -> u32 {
    return select(NONE, other, floors_round(between) == 3u && !is_cramped(between) && can_fill(other));
}

fn earlier_notch(notch: u32) -> u32 {
    return beyond(behind[notch], behind[behind[notch]]);
}

fn later_notch(notch: u32) -> u32 {
    return beyond(after(notch), after(after(notch)));
}

fn ends_ramp(site: u32, corner: u32) -> bool {
    return borders_between(site, corner) == RAMP && can_fill(corner) && earlier_notch(corner) == NONE && later_notch(corner) == NONE;
}

@compute @workgroup_size(GROUP_SIZE)
fn find_staircases(@builtin(global_invocation_id) thread: vec3<u32>) {
    let site: u32 = site_of(thread);
    if site == NONE { return; }
    cursors[site] = NONE;
    if floors_round(site) == 2u {
        kept[site] = u32(ends_ramp(site, after(site)) || ends_ramp(site, behind[after(site)]));
    } else if can_fill(site) && earlier_notch(site) == NONE {
        cursors[site] = site;
    }
}

// Fills a bounded stretch of each staircase. Later passes carry on.
@compute @workgroup_size(GROUP_SIZE)
fn fill_notches(@builtin(global_invocation_id) thread: vec3<u32>) {
    let first: u32 = site_of(thread);
    if first == NONE || cursors[first] == NONE { return; }
    var notch: u32 = cursors[first];
    for (var filled: u32 = 0u; filled < NOTCHES_PER_PASS && notch != NONE; filled++) {
        let end: u32 = after(notch);
        var wall: vec2<u32> = vec2<u32>(behind[notch], 1u);
        while wall.x != behind[first] && wall.y == 1u {
            let earlier: vec2<u32> = stack[wall.x];
            let one: vec2<i32> = offset(earlier.x, wall.x);
            let other: vec2<i32> = offset(wall.x, end);
            let turn: i32 = one.x * other.y - one.y * other.x;
            if turn != 0 && turn != i32(earlier.y) { break; }
            kept[wall.x] = 0u;
            wall = vec2<u32>(earlier.x, select(1u, earlier.y + 1u, turn == 0));
        }
        stack[end] = wall;
        kept[notch] = 0u;
        notch = later_notch(notch);
    }
    cursors[first] = notch;
}

@compute @workgroup_size(GROUP_SIZE)
fn count_corners(@builtin(global_invocation_id) thread: vec3<u32>) {
    let site: u32 = site_of(thread);
    if site == NONE || kept[site] == 0u { return; }
    first_corners[site] = 1u;
    first_nodes[site] = pieces(site, after(site));
}

@compute @workgroup_size(GROUP_SIZE)
fn list_corners(@builtin(global_invocation_id) thread: vec3<u32>) {
    let site: u32 = site_of(thread);
    if site == NONE || kept[site] == 0u { return; }
    corners[first_corners[site]] = Site(sites[site].position, first_corners[after(site)], sites[site].packed);
    corner_runs[first_corners[site]] = fans[site].y;
}

@compute @workgroup_size(GROUP_SIZE)
fn find_nodes(@builtin(global_invocation_id) thread: vec3<u32>) {
    let site: u32 = site_of(thread);
    if site == NONE { return; }
    let end: u32 = after(site);
    let start: u32 = behind[end];
    let count: u32 = pieces(start, end);
    let whole: u32 = borders_between(start, end);
    let piece: u32 = (2u * borders_between(start, site) * count + whole) / (2u * whole);
    nodes[site] = select(first_nodes[start] + piece, first_nodes[end], piece == count);
}

@compute @workgroup_size(GROUP_SIZE)
fn rename_west_sites(@builtin(global_invocation_id) thread: vec3<u32>) {
    let run: u32 = item_of(thread);
    if run >= totals.runs { return; }
    let site: u32 = runs[run].west_site % SITE_LIMIT;
    runs[run].west_site += first_corners[behind[after(site)]] - site;
}
