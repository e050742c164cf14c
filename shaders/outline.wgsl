// Compacts what the CPU needs: sites along the borders, and the floors as runs and changes of level.

// A change of level within a run: 15 bits of column under the run's low 17, and 24 of height under its next 8.
alias Level = vec2<u32>;

@group(0) @binding(1) var<storage, read_write> first_runs: array<u32>;
@group(0) @binding(2) var<storage, read_write> first_levels: array<u32>;
// Each floor's run from west to east: its first floor until `number_runs`, then its number.
@group(0) @binding(3) var<storage, read_write> x_runs: array<u32>;
@group(0) @binding(4) var<storage, read_write> runs: array<Run>;
@group(0) @binding(5) var<storage, read_write> levels: array<Level>;

@compute @workgroup_size(GROUP_SIZE)
fn count_outline(@builtin(global_invocation_id) thread: vec3<u32>) {
    let cell: u32 = cell_of(thread);
    if cell == NONE { return; }
    let west: u32 = across(cell, WEST);
    first_sites[cell] = borders_before(cell, 4u);
    first_runs[cell] = u32(west == NONE);
    first_levels[cell] = u32(west != NONE && heights[west] != heights[cell]);
}

@compute @workgroup_size(GROUP_SIZE)
fn number_runs(@builtin(global_invocation_id) thread: vec3<u32>) {
    let cell: u32 = cell_of(thread);
    if cell == NONE { return; }
    x_runs[cell] = first_runs[x_runs[cell]];
}

// Whether two separate stretches of border touch a floor. A stretch has one more site than it has borders.
fn is_cramped(cell: u32) -> bool {
    var touching: u32 = 0u;
    for (var corner: u32 = 0u; corner < 4u; corner++) {
        touching += u32(site_at(cell, corner) != NONE);
    }
    return touching > borders_before(cell, 4u) + 1u;
}

// Takes 1 to mark the sites that are cramped.
@compute @workgroup_size(GROUP_SIZE)
fn list_sites(@builtin(global_invocation_id) thread: vec3<u32>) {
    let cell: u32 = cell_of(thread);
    if cell == NONE || first_sites[cell] == first_sites[cell + 1u] { return; }
    for (var side: u32 = 0u; side < 4u; side++) {
        if link_of(cell, side) != BORDER { continue; }
        let corner: vec2<u32> = unpack(positions[cell]) + vec2<u32>(u32(side == 1u || side == 2u), side / 2u);
        var site: Site = Site(pack(corner + vec2<u32>(0u, params.first_row)), site_at(cell, (side + 1u) % 4u), heights[cell]);
        var fan: vec4<u32> = vec4<u32>(NONE);
        var member: u32 = cell;
        for (var turns: u32 = 0u; turns < 4u && member != NONE; turns++) {
            let here: u32 = (side + turns) % 4u;
            fan = select(fan, vec4<u32>(x_runs[member]), vec4<u32>(0u, 1u, 2u, 3u) == vec4<u32>(here));
            site.packed |= 1u << (24u + here);
            if params.arguments.x == 1u && is_cramped(member) { site.packed |= CRAMPED; }
            member = across(member, (here + 3u) % 4u);
        }
        let number: u32 = first_sites[cell] + borders_before(cell, side);
        sites[number] = site;
        fans[number] = fan;
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn list_runs(@builtin(global_invocation_id) thread: vec3<u32>) {
    let cell: u32 = cell_of(thread);
    if cell == NONE { return; }
    let run: u32 = x_runs[cell];
    let x: u32 = unpack(positions[cell]).x;
    if link_of(cell, WEST) == BORDER {
        runs[run].start = positions[cell] + (params.first_row << 16u);
        runs[run].west_site = (first_sites[cell] + borders_before(cell, WEST)) | ((heights[cell] >> 17u) << 25u);
        atomicOr(&runs[run].end, heights[cell] << 15u);
    }
    if link_of(cell, EAST) == BORDER { atomicOr(&runs[run].end, x + 1u); }
    if first_levels[cell] != first_levels[cell + 1u] {
        levels[first_levels[cell]] = Level(x | (run << 15u), heights[cell] | ((run >> 17u) << 24u));
    }
}
