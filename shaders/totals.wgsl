// Writes the totals that every other pass reads.

const OVERFLOWED: u32 = 8u;
const MARK: u32 = 9u;

@group(0) @binding(1) var<storage, read_write> values: array<u32>;
// The buffer that the others know as `totals`.
@group(0) @binding(2) var<storage, read_write> tally: array<u32>;

// Takes which total it is, where in `values` it lies, and the most that its buffers hold.
@compute @workgroup_size(1)
fn note_total() {
    if tally[OVERFLOWED] != 0u { return; }
    let total: u32 = values[params.arguments.y];
    tally[params.arguments.x] = total;
    tally[OVERFLOWED] = u32(total > params.arguments.z);
}

// Runs last before each read-back, so that work cut short by a watchdog is not taken for a result.
@compute @workgroup_size(1)
fn mark_complete() {
    tally[MARK] = params.arguments.x;
}
