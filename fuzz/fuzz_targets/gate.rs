//! The gate never panics or hangs, and handing a blocked command to another shell never makes it
//! pass.
#![no_main]

use iris_setup::fuzz_gate as blocks;

libfuzzer_sys::fuzz_target!(|command: &str| {
    if let (true, Ok(quoted)) = (blocks(command), shlex::try_quote(command)) {
        assert!(blocks(&format!("bash -c -- {quoted}")));
    }
});
