// Compacts what the CPU needs: sites along the borders, and the floors as runs and changes of level.

struct Run {
    start: u32,
    end: u32,
    west_site: u32,
}

struct Level {
    run: u32,
    x: u32,
    height: u32,
}

@group(0) @binding(1) var<storage, read_write> first_runs: array<u32>;
@group(0) @binding(2) var<storage, read_write> first_levels: array<u32>;
// Each floor's run from west to east: its first floor until `number_runs`, then its number.
@group(0) @binding(3) var<storage, read_write> x_runs: array<u32>;
@group(0) @binding(4) var<storage, read_write> runs: array<Run>;
@group(0) @binding(5) var<storage, read_write> levels: array<Level>;

@compute @workgroup_size(GROUP_SIZE)
fn count_outline(@builtin(global_invocation_id) thread: vec3<u32>) {
    let cell: u32 = item_of(thread);
    if cell == NONE { return; }
    let west: u32 = across(cell, WEST);
    first_sites[cell] = borders_before(cell, 4u);
    first_runs[cell] = u32(west == NONE);
    first_levels[cell] = u32(west == NONE || heights[west] != heights[cell]);
}

@compute @workgroup_size(GROUP_SIZE)
fn number_runs(@builtin(global_invocation_id) thread: vec3<u32>) {
    let cell: u32 = item_of(thread);
    if cell == NONE { return; }
    x_runs[cell] = first_runs[x_runs[cell]];
}

@compute @workgroup_size(GROUP_SIZE)
fn list_sites(@builtin(global_invocation_id) thread: vec3<u32>) {
    let cell: u32 = item_of(thread);
    if cell == NONE || first_sites[cell] == first_sites[cell + 1u] { return; }
    for (var side: u32 = 0u; side < 4u; side++) {
        if link_of(cell, side) != BORDER { continue; }
        let corner: vec2<u32> = unpack(positions[cell]) + vec2<u32>(u32(side == 1u || side == 2u), side / 2u);
        var site: Site = Site(pack(corner), site_at(cell, (side + 1u) % 4u), heights[cell], array<u32, 4>(NONE, NONE, NONE, NONE));
        var member: u32 = cell;
        for (var turns: u32 = 0u; turns < 4u && member != NONE; turns++) {
            site.runs[(side + turns) % 4u] = x_runs[member];
            member = across(member, (side + turns + 3u) % 4u);
        }
        sites[first_sites[cell] + borders_before(cell, side)] = site;
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn list_runs(@builtin(global_invocation_id) thread: vec3<u32>) {
    let cell: u32 = item_of(thread);
    if cell == NONE { return; }
    let run: u32 = x_runs[cell];
    let x: u32 = unpack(positions[cell]).x;
    if link_of(cell, WEST) == BORDER {
        runs[run].start = positions[cell];
        runs[run].west_site = first_sites[cell] + borders_before(cell, WEST);
    }
    if link_of(cell, EAST) == BORDER { runs[run].end = x + 1u; }
    if first_levels[cell] != first_levels[cell + 1u] { levels[first_levels[cell]] = Level(run, x, heights[cell]); }
}
