// Stage 4: the site nearest to each floor's corner 0, by jump flooding (Rong and Tan, 2006).
//
// Jumps follow runs and a seed is accepted only if it can be walked to, so none leaks between storeys.

// Each floor's runs: from west to east, and from south to north. The second is named by its first floor.
@group(0) @binding(1) var<storage, read_write> x_runs: array<u32>;
@group(0) @binding(2) var<storage, read_write> y_runs: array<u32>;
@group(0) @binding(3) var<storage, read_write> seeds: array<u32>;
@group(0) @binding(4) var<storage, read_write> next_seeds: array<u32>;

// A squared distance and a site. Ties go to the lower site, so every adapter agrees.
alias Claim = vec2<u32>;

fn beats(a: Claim, b: Claim) -> bool {
    return a.x < b.x || (a.x == b.x && a.y < b.y);
}

fn claim_at(position: vec2<u32>, site_position: vec2<u32>, site: u32) -> Claim {
    let offset: vec2<i32> = vec2<i32>(site_position) - vec2<i32>(position);
    return Claim(u32(dot(offset, offset)), site);
}

// Runs while `x_runs` still holds first floors. Starting from the ends of both runs leaves no floor unseeded.
@compute @workgroup_size(GROUP_SIZE)
fn plant_seeds(@builtin(global_invocation_id) thread: vec3<u32>) {
    let cell: u32 = cell_of(thread);
    if cell == NONE { return; }
    let position: vec2<u32> = unpack(positions[cell]);
    var best: Claim = Claim(NONE);
    for (var index: u32 = 0u; index < 6u && best.x != 0u; index++) {
        var owner: u32 = cell;
        if index == 4u { owner = x_runs[cell]; }
        if index == 5u { owner = y_runs[cell]; }
        let corner: u32 = select(0u, index, index < 4u);
        let site: u32 = site_at(owner, corner);
        let offset: vec2<u32> = vec2<u32>(u32(corner == 1u || corner == 2u), corner / 2u);
        let claim: Claim = claim_at(position, unpack(positions[owner]) + offset, site);
        if site != NONE && beats(claim, best) { best = claim; }
    }
    seeds[cell] = best.y;
}

// The floor at a position that shares a run with `cell`, or NONE.
fn along_x(cell: u32, position: vec2<u32>) -> u32 {
    let column: vec2<u32> = floors_in(position);
    for (var other: u32 = column.x; other < column.y; other++) {
        if x_runs[other] == x_runs[cell] { return other; }
    }
    return NONE;
}

fn along_y(cell: u32, position: vec2<u32>) -> u32 {
    let column: vec2<u32> = floors_in(position);
    for (var other: u32 = column.x; other < column.y; other++) {
        if y_runs[other] == y_runs[cell] { return other; }
    }
    return NONE;
}

// Whether walking along y and then along x leads to a site. It does for the nearest one,
// because that walk stays inside the empty disc that touches it.
fn reaches(cell: u32, position: vec2<u32>, site: u32) -> bool {
    let goal: vec2<u32> = unpack(sites[site].position);
    let beyond: vec2<u32> = vec2<u32>(goal > position);
    let turning: u32 = along_y(cell, vec2<u32>(position.x, goal.y - beyond.y));
    return turning != NONE && x_runs[turning] == fans[site][select(beyond.x, 3u - beyond.x, beyond.y == 1u)];
}

// Takes the length of the jump.
@compute @workgroup_size(GROUP_SIZE)
fn flood(@builtin(global_invocation_id) thread: vec3<u32>) {
    let cell: u32 = cell_of(thread);
    if cell == NONE { return; }
    let position: vec2<u32> = unpack(positions[cell]);
    let jump: u32 = params.arguments.x;
    var best: Claim = claim_at(position, unpack(sites[seeds[cell]].position), seeds[cell]);
    // A floor sits out the jumps that are much longer than the way to the seed it has.
    let half: u32 = max(jump / 2u, 1u);
    let rows: u32 = select(0u, 3u, half * half <= best.x);
    for (var row: u32 = 0u; row < rows; row++) {
        let y: u32 = position.y + row * jump - jump;
        let turning: u32 = along_y(cell, vec2<u32>(position.x, y));
        for (var column: u32 = 0u; column < 3u && turning != NONE; column++) {
            let other: u32 = along_x(turning, vec2<u32>(position.x + column * jump - jump, y));
            if other == NONE { continue; }
            let claim: Claim = claim_at(position, unpack(sites[seeds[other]].position), seeds[other]);
            if beats(claim, best) && reaches(cell, position, claim.y) { best = claim; }
        }
    }
    next_seeds[cell] = best.y;
}
