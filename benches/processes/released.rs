//! Each hook beside the same hook of the latest release.

use super::timing::in_turns;
use super::{Home, Table, history, variable};

/// `docs/contributing/benchmarks.md` says what the difference is spent on. The rest is for noise.
const BOUND: f64 = 1.15;

pub fn measure(table: &mut Table) {
    let Some(released) = variable("RELEASED") else {
        println!("Not compared with the latest release: name its binary in RELEASED.");
        return;
    };
    let [then, now] = [Home::with(released), Home::new()].map(history::installed);
    let pairs = history::hooks(&then).into_iter().zip(history::hooks(&now));
    for ((name, mut then), (_, mut now)) in pairs {
        let [then, now] = in_turns(1_000, [&mut then, &mut now]);
        table.ratio(&format!("{name} / latest release"), now / then, ..BOUND);
    }
}
