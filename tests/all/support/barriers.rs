//! Whether two points are connected, from the obstacles alone.

/// Obstacles too close to pass between form barriers. Two points are apart exactly when a closed barrier
/// crosses the segment between them an odd number of times.
///
/// `crossings` gives how often the link between two obstacles crosses it, if they are too close to pass between.
pub fn are_connected(obstacles: usize, crossings: impl Fn(usize, usize) -> Option<usize>) -> bool {
    let mut parities = vec![None; obstacles];
    for first in 0..obstacles {
        let mut pending = vec![first];
        parities[first] = parities[first].or(Some(false));
        while let Some(index) = pending.pop() {
            for (other, count) in (0..obstacles).filter_map(|other| Some((other, crossings(index, other)?))) {
                let parity = parities[index].map(|parity| parity ^ (count % 2 == 1));
                match std::mem::replace(&mut parities[other], parity) {
                    None => pending.push(other),
                    known if known != parity => return false,
                    _ => {}
                }
            }
        }
    }
    true
}
