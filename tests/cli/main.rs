//! The built program, run as people and hosts run it, in throw-away homes. The real hosts are in
//! `tests/hosts`.

mod architecture;
mod audit;
mod claude;
mod conformance;
mod doctor;
mod faults;
mod gate;
mod guards;
mod handoff;
mod home;
mod hosts;
mod install;
mod korean;
mod options;
mod policy;
mod published;
mod readme;
mod scopes;
mod screens;
mod terminal;
mod transcript;
mod uninstall;
mod upgrade;
mod wizard;
mod yaml;
