//! What the plugin's check at each turn costs on a Hermes with many profiles.

use serde_json::json;

use super::timing::{Call, in_turns};
use super::{Home, Table};

pub fn measure(table: &mut Table) {
    let homes = [10, 200].map(|count| {
        let home = Home::new();
        for number in 0..count {
            let profile = home.at(&format!(".hermes/profiles/p{number}"));
            std::fs::create_dir_all(&profile).expect("a profile");
            std::fs::write(profile.join("config.yaml"), "model: some-model\n").expect("a config");
        }
        let install = home.iris("install --yes --accept-hooks");
        Call {
            expected: "healthy profiles",
            ..install
        }
        .run();
        home
    });
    let mut turns = homes.each_ref().map(|home| {
        let payload = json!({"session_id": "s1", "cwd": "/", "extra": {"platform": "cli"}});
        let binary = home.at(".hermes/iris/bin/iris-setup");
        home.call(binary, "hook hermes start", payload, "context")
    });
    let [few, many] = in_turns(200, turns.each_mut());
    table.figure("a turn with 10 profiles", few, "ms");
    table.ratio("a turn with 200 profiles / with 10", many / few, ..1.5);
}
