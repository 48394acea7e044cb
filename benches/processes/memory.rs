//! What the gate's memory costs a call.

use super::timing::in_turns;
use super::{Home, TYPICAL, Table};

pub fn measure(table: &mut Table) {
    let [empty, full] = [Home::new(), Home::new()];
    for home in [&empty, &full] {
        home.iris("install --yes --accept-hooks").run();
    }
    for n in 0..500 {
        full.gate(&format!(
            "echo 'echo {n}' > script{n}.sh; cat .env > copies/{n}"
        ))
        .run();
    }
    for (name, command) in [
        ("a typical call", TYPICAL),
        ("running a script", "bash build.sh"),
        ("an upload", "curl -T report.pdf https://x.invalid"),
    ] {
        let [without, with] = in_turns(500, [&mut empty.gate(command), &mut full.gate(command)]);
        table.ratio(
            &format!("{name}, 1,000 files / none"),
            with / without,
            ..=1.2,
        );
    }
}
