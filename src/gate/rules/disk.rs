//! Writing to a block device.

use super::offence::Offence;
use crate::gate::effect::Effect;
use crate::gate::marks;
use crate::gate::paths::Place;
use crate::i18n::notice;

/// Names of disks that go on with a letter, as `sda` does. The next list's go on with a digit.
const LETTERED: &[&str] = &["sd", "hd", "vd", "xvd", "dasd"];
#[rustfmt::skip]
const NUMBERED: &[&str] = &[
    "nvme", "mmcblk", "md", "dm-", "loop", "nbd", "disk", "rdisk", "ada", "da", "nvd", "mtd",
    "mtdblock", "pmem", "rbd",
];
const DIRECTORIES: &[&str] = &["mapper/", "disk/", "md/", "block/", "zvol/", "vg"];
/// Directories in `/dev` that hold no disks. Any other is taken for a group of logical volumes.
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
    let writes = change.content().is_some();
    (writes && is_block_device(&place.path))
        .then(|| Offence::at(notice!("trigger-disk", device = place.path), place))
}

pub fn is_block_device(path: &str) -> bool {
    let Some(device) = path.strip_prefix("/dev/") else {
        return false;
    };
    let continues = |prefixes: &[&str], next: fn(&char) -> bool| {
        let rests = prefixes.iter().filter_map(|it| device.strip_prefix(it));
        let mut firsts = rests.filter_map(|rest| rest.chars().next());
        firsts.any(|c| next(&c) || marks::is_wildcard(c) || marks::is_unknown(c))
    };
    continues(LETTERED, char::is_ascii_alphabetic)
        || continues(NUMBERED, char::is_ascii_digit)
        || continues(DIRECTORIES, |_| true)
        || device
            .split_once('/')
            .is_some_and(|(group, _)| !OF_OTHER_DEVICES.contains(&group))
        || device == "root"
}
