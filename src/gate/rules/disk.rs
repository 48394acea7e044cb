//! Writing to a block device.

use super::offence::Offence;
use crate::gate::effect::Effect;
use crate::gate::marks;
use crate::gate::paths::Place;
use crate::i18n::notice;

/// Followed by a letter, or in the second list by a digit.
const LETTERED: &[&str] = &["sd", "hd", "vd", "xvd", "dasd"];
#[rustfmt::skip]
const NUMBERED: &[&str] = &[
    "nvme", "mmcblk", "md", "dm-", "loop", "nbd", "disk", "rdisk", "ada", "da", "nvd", "mtd",
    "mtdblock", "pmem", "rbd",
];
const DIRECTORIES: &[&str] = &["mapper/", "disk/", "md/", "block/", "zvol/", "vg"];
/// Any other directory there is a group of logical volumes.
#[rustfmt::skip]
const OF_OTHER_DEVICES: &[&str] = &[
    "fd", "pts", "shm", "mqueue", "hugepages", "input", "snd", "dri", "net", "bus", "usb", "serial",
    "char", "cpu", "v4l", "dvb", "vfio", "tcp", "udp", "null", "stdout", "stderr", "socket",
];

pub fn check(effect: &Effect) -> Option<Offence> {
    if let Effect::EraseVolume { name } = effect {
        let trigger = notice!("trigger-volume", name);
        return Some(if name.starts_with('/') {
            Offence::at(trigger, &Place::exact(name))
        } else {
            Offence::inexact(trigger)
        });
    }
    let Effect::Change { place, change } = effect else {
        return None;
    };
    let device = place.path.strip_prefix("/dev/")?;
    let continues = |prefixes: &[&str], next: fn(&char) -> bool| {
        let first_after = |prefix| {
            device
                .strip_prefix(prefix)
                .and_then(|rest: &str| rest.chars().next())
        };
        prefixes
            .iter()
            .copied()
            .filter_map(first_after)
            .any(|c| next(&c) || marks::is_wildcard(c) || marks::is_unknown(c))
    };
    let is_block_device = continues(LETTERED, char::is_ascii_alphabetic)
        || continues(NUMBERED, char::is_ascii_digit)
        || continues(DIRECTORIES, |_| true)
        || device
            .split_once('/')
            .is_some_and(|(group, _)| !OF_OTHER_DEVICES.contains(&group))
        || device == "root";
    let writes = change.content().is_some();
    (writes && is_block_device)
        .then(|| Offence::at(notice!("trigger-disk", device = place.path), place))
}
