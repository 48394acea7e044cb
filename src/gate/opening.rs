//! How a reason starts. People's own scripts write and look for these words, so they are a
//! protocol, which the catalogues and the launcher have to keep to.

pub const BLOCK_OPENINGS: [&str; 2] = ["Iris security gate blocked — ", "Iris 보안 게이트 차단 — "];
pub const ASK_OPENINGS: [&str; 2] = ["Iris security gate — ", "Iris 보안 게이트 — "];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_reason_starts_so() {
        let catalogues = [
            include_str!("../../locales/en/gate.ftl"),
            include_str!("../../locales/ko/gate.ftl"),
        ];
        for (index, catalogue) in catalogues.into_iter().enumerate() {
            assert!(catalogue.contains(&format!("block-reason = {}", BLOCK_OPENINGS[index])));
            assert!(catalogue.contains(&format!("ask-reason = {}", ASK_OPENINGS[index])));
        }
        let launcher_reply = crate::assets::GATE_LAUNCHER
            .split('\'')
            .find_map(|quoted| serde_json::from_str::<serde_json::Value>(quoted).ok())
            .unwrap();
        let reason = launcher_reply["reason"].as_str().unwrap();
        assert!(reason.starts_with(BLOCK_OPENINGS[0]));
    }
}
