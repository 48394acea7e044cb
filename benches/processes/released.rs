//! Each hook beside the same hook of the latest release.

use super::timing::in_turns;
use super::{Home, Table, history, variable};

/// How the kernel happens to cache a copy of a binary moves its time by up to a tenth, so each side
/// is installed this often, and its fastest copy counts.
const COPIES: usize = 4;
/// No hook may be slower. A binary beside itself measures up to 1.01.
const BOUND: f64 = 1.02;

pub fn measure(table: &mut Table) {
    let Some(released) = variable("RELEASED") else {
        println!("Not compared with the latest release: name its binary in RELEASED.");
        return;
    };
    let homes: [Home; 2 * COPIES] = std::array::from_fn(|index| {
        history::installed(if index % 2 == 0 {
            Home::with(released.clone())
        } else {
            Home::new()
        })
    });
    let mut hooks = homes.each_ref().map(history::hooks);
    for hook in 0..hooks[0].len() {
        let name = hooks[0][hook].0;
        let times = in_turns(250, hooks.each_mut().map(|hooks| &mut hooks[hook].1));
        let fastest = |side| {
            times
                .into_iter()
                .skip(side)
                .step_by(2)
                .fold(f64::MAX, f64::min)
        };
        table.ratio(
            &format!("{name} / latest release"),
            fastest(1) / fastest(0),
            ..BOUND,
        );
    }
}
