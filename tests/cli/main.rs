//! The built program, run as people and hosts run it, in throw-away homes. The real hosts are in
//! `tests/hosts`.

mod audit;
mod claude;
mod conformance;
mod doctor;
mod editors;
mod gate;
mod guards;
mod handoff;
mod hermes_tools;
mod home;
mod hosts;
mod install;
mod korean;
mod published;
mod readme;
mod scopes;
mod screens;
mod spellings;
mod terminal;
mod transcript;
mod uninstall;
mod upgrade;
mod wizard;
mod yaml;
