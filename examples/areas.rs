//! Builds a point-and-click scene in code, and walks to an exit before and after a door shuts.

use clearway::{AreaPlan, Areas, Query};

fn main() -> clearway::Result<()> {
    let mut plan = AreaPlan::new();
    plan.add_rectangle("hall", [0, 0], [400, 200])
        .add_rectangle("cellar", [0, 200], [400, 500])
        .add_rectangle("yard", [400, 0], [900, 500])
        .add_named_gate("door", ["hall", "yard"], [[400, 50], [400, 150]])
        .add_gate(["hall", "cellar"], [[50, 200], [150, 200]])
        .add_gate(["cellar", "yard"], [[400, 350], [400, 450]])
        .add_exit("street", &[[900, 100], [1000, 100], [1000, 300], [900, 300]], [880, 200]);
    let mut areas = Areas::new(&plan)?;

    let (player, click) = ([100.0, 100.0], [950.0, 150.0]);
    for is_open in [true, false] {
        areas.set_open("door", is_open)?;
        let path = areas.path(player, click, &Query::new().radius(10.0))?;
        println!("{:.0} px through {:?} to the exit {:?}", path.length(), path.gates(), path.exit());
    }
    Ok(())
}
