// Finds the first floor of each floor's run along one axis, by pointer jumping.

const HOPS: u32 = 16u;

// Threads read pointers that others are advancing. Any value they see leads to the same end.
@group(0) @binding(1) var<storage, read_write> pointers: array<atomic<u32>>;

// Takes the side to point across.
@compute @workgroup_size(GROUP_SIZE)
fn point_back(@builtin(global_invocation_id) thread: vec3<u32>) {
    let cell: u32 = cell_of(thread);
    if cell == NONE { return; }
    atomicStore(&pointers[cell], min(across(cell, params.arguments.x), cell));
}

@compute @workgroup_size(GROUP_SIZE)
fn jump_pointers(@builtin(global_invocation_id) thread: vec3<u32>) {
    let cell: u32 = cell_of(thread);
    if cell == NONE { return; }
    var reached: u32 = cell;
    for (var hop: u32 = 0u; hop < HOPS; hop++) {
        let next: u32 = atomicLoad(&pointers[reached]);
        if next == reached { break; }
        reached = next;
    }
    atomicStore(&pointers[cell], reached);
}
