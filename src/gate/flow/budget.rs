//! What one call may cost. Past a limit the call is refused; out of fuel or room, the walk only
//! loses detail.

use crate::gate::marks::{self, Marked};
use crate::shell::{self, Limit};

/// Commands walked, plus bytes handled in units of `BYTES_A_STEP`.
const MAX_STEPS: usize = 400_000;
const STEPS_FOR_GIVEN_SCRIPT: usize = 20_000;
const BYTES_A_STEP: usize = 512;
const FIRST_FUEL: usize = 40_000;
/// Each command met for the first time has at least this much, so an earlier one cannot starve it.
const FRESH_FUEL: usize = 300;
const FIRST_ROOM: usize = 24 << 20;
/// A value of this length is kept even when there is no room.
const SHORT_VALUE: usize = 1_024;

#[derive(Clone)]
pub struct Budget {
    pub depth: usize,
    commands: usize,
    pub steps: usize,
    /// Steps left for repeating loop bodies and functions.
    fuel: usize,
    /// Whether the walk has been here before.
    pub repeating: bool,
    /// Bytes that variables and files may still yield.
    room: usize,
    /// The first limit that was passed.
    pub exceeded: Option<Limit>,
}

impl Budget {
    pub const FULL: Budget = Budget {
        depth: 0,
        commands: 0,
        steps: 0,
        fuel: FIRST_FUEL,
        repeating: false,
        room: FIRST_ROOM,
        exceeded: None,
    };

    /// Leaves only what a script that the conversation has not written may take.
    pub fn narrow(&mut self) {
        self.steps = MAX_STEPS - STEPS_FOR_GIVEN_SCRIPT;
    }

    pub fn steps_since_narrowed(&self) -> usize {
        self.steps + STEPS_FOR_GIVEN_SCRIPT - MAX_STEPS
    }

    pub fn exceed(&mut self, limit: Limit) {
        self.exceeded.get_or_insert(limit);
    }

    /// Counts work, and says whether the walk may go on.
    pub fn spend(&mut self, steps: usize, bytes: usize) -> bool {
        let cost = steps + bytes / BYTES_A_STEP;
        self.steps += cost;
        self.fuel = self.fuel.saturating_sub(cost);
        if self.steps > MAX_STEPS {
            self.exceed(Limit::Work);
        }
        self.exceeded.is_none()
    }

    /// A value if there is room for it. Otherwise only where it came from is kept.
    pub fn afford(&mut self, value: Marked) -> Marked {
        self.spend(0, value.len());
        if value.len() > SHORT_VALUE && value.len() > self.room.min(shell::MAX_BYTES) {
            return Marked::new(marks::DROPPED) + &marks::derived_from(&value);
        }
        self.room = self.room.saturating_sub(value.len());
        value
    }

    pub fn count_commands(&mut self, count: usize) {
        if !self.repeating {
            self.commands += count;
        }
        if self.commands > shell::MAX_COMMANDS {
            self.exceed(Limit::Commands);
        }
    }

    pub fn refuel(&mut self) {
        if !self.repeating {
            self.fuel = self.fuel.max(FRESH_FUEL);
        }
    }

    pub fn has_fuel(&self) -> bool {
        self.fuel > 0
    }
}
