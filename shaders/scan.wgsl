// An exclusive prefix sum in place: sum each block, scan those sums, and spread them back.

const BLOCK: u32 = 32u;

@group(0) @binding(1) var<storage, read_write> values: array<u32>;
@group(0) @binding(2) var<storage, read_write> sums: array<u32>;

// A total that overflows stays at the maximum, where the host refuses it.
fn saturating_add(a: u32, b: u32) -> u32 {
    return a + min(b, NONE - a);
}

@compute @workgroup_size(GROUP_SIZE)
fn sum_blocks(@builtin(global_invocation_id) thread: vec3<u32>) {
    let block: u32 = item_of(thread);
    if block == NONE { return; }
    var sum: u32 = 0u;
    for (var index: u32 = block * BLOCK; index < min((block + 1u) * BLOCK, params.argument); index++) {
        sum = saturating_add(sum, values[index]);
    }
    sums[block] = sum;
}

@compute @workgroup_size(GROUP_SIZE)
fn spread_sums(@builtin(global_invocation_id) thread: vec3<u32>) {
    let block: u32 = item_of(thread);
    if block == NONE { return; }
    var sum: u32 = sums[block];
    for (var index: u32 = block * BLOCK; index < min((block + 1u) * BLOCK, params.argument); index++) {
        let value: u32 = values[index];
        values[index] = sum;
        sum = saturating_add(sum, value);
    }
}

// Runs last in each submission, so that work cut short by a watchdog is not taken for a result.
@compute @workgroup_size(GROUP_SIZE)
fn mark_complete(@builtin(global_invocation_id) thread: vec3<u32>) {
    if item_of(thread) != NONE { values[0] = params.argument; }
}
