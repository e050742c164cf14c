//! The Rust half of `overhead.py`. For each line of input it times one pass of that line's queries.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use clearway::{Query, World};

fn main() -> Result<(), Box<dyn Error>> {
    let world = World::load(std::env::args().nth(1).ok_or("give a .nav file")?)?;
    for line in std::io::stdin().lines() {
        let numbers: Vec<f64> = line?.split(' ').map(str::parse).collect::<Result<_, _>>()?;
        let (query, pairs) = (Query::new().radius(numbers[0]), numbers[1..].as_chunks::<3>().0);
        let started = Instant::now();
        for &[start, goal] in pairs.as_chunks().0 {
            black_box(world.path(start, goal, &query)?);
        }
        println!("{}", started.elapsed().as_secs_f64());
    }
    Ok(())
}
