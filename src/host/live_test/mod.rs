//! Running the real host against the scripted model, for `doctor --live`.

pub mod run;
pub mod sandbox;
