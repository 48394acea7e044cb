//! Programs that read, transform, write and remove files.

use super::row::FileOperation::*;
use super::row::Opt::{self, *};
use super::row::Purpose::{self, File, Transform};
use super::row::Transform::*;
use super::row::{Row, row};

const SELECTS_BY_SCRIPT: Purpose = Transform(Select { script: true });
const FORMATS: Purpose = File(Format {
    only_when_told: false,
});
const FORMATS_WHEN_TOLD: Purpose = File(Format {
    only_when_told: true,
});
const COMPRESSION: &[(&str, Opt)] = &[
    ("-c --stdout --to-stdout", ToStdout),
    ("-k --keep", KeepSource),
    ("-o", Output),
    ("-l -t --list --test", Inert),
];

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row("cat tac bat batcat less more pv uniq", Transform(Concatenate), &[]),
    row("sort shuf", Transform(Concatenate), &[("-o --output", Output), ("-k -t -S -T", Value)]),
    row("base64", Transform(Encode), &[
        ("-d -D --decode", DecodeBase64), ("-w --wrap -b", Value), ("-o --output", Output),
    ]),
    row("base32 basenc xxd od hexdump hd uuencode strings rev nl fold fmt pr tr paste column \
         expand iconv envsubst diff comm join zcat bzcat xzcat zstdcat dos2unix \
         json.tool", Transform(Encode), &[]),
    row("head tail", Transform(Select { script: false }), &[("-n -c --lines --bytes", Value)]),
    row("cut", Transform(Select { script: false }), &[("-d -f -c -b", Value)]),
    row("openssl age", Transform(Encode), &[
        ("-in", Input), ("-out -o", Output),
        ("-k -K -pass -passin -passout -kfile -key -keyout -inkey -signkey -CAkey -iv -r -R -i \
          --identity", Value),
        ("-pubout -noout", Inert),
        ("-pbkdf2 -salt -nosalt -base64 -encrypt -decrypt -pubin -aes-256-cbc -aes256", Flag),
    ]),
    row("sha1sum sha224sum sha256sum sha384sum sha512sum shasum md5sum md5 b2sum cksum wc stat \
         file du ls openssl+dgst openssl+sha256 openssl+x509 openssl+req \
         ssh-keygen", Transform(Digest), &[]),
    row("grep egrep fgrep zgrep", SELECTS_BY_SCRIPT, &[
        ("-e --regexp", Code), ("-f --file", ScriptFile),
        ("-m -A -B -C --include --exclude --exclude-dir", Value),
        ("-r -R --recursive", Recursive),
        ("-c --count -q --quiet -l -L --files-with-matches", NoContent),
    ]),
    row("rg ag", SELECTS_BY_SCRIPT, &[
        ("-e --regexp", Code), ("-m -A -B -C -g --glob -t --type", Value),
        ("-c --count -q -l", NoContent),
    ]),
    row("sed gsed", SELECTS_BY_SCRIPT, &[
        ("-e --expression", Code), ("-f --file", ScriptFile), ("-i --in-place", InPlace),
    ]),
    row("awk gawk mawk nawk", SELECTS_BY_SCRIPT, &[
        ("-f", ScriptFile), ("-F", Value), ("-v", Data), ("-i", InPlace),
    ]),
    row("jq gojq jaq", SELECTS_BY_SCRIPT, &[
        ("--arg --argjson", NamedData), ("--rawfile --slurpfile", NamedInput),
        ("-f", ScriptFile), ("--indent", Value),
    ]),
    row("yq dasel", SELECTS_BY_SCRIPT, &[("-i --inplace --in-place", InPlace), ("-o -p", Value)]),
    row("gzip gunzip pigz", Transform(Compress { suffix: ".gz" }), COMPRESSION),
    row("bzip2 bunzip2", Transform(Compress { suffix: ".bz2" }), COMPRESSION),
    row("xz unxz", Transform(Compress { suffix: ".xz" }), COMPRESSION),
    row("zstd unzstd", Transform(Compress { suffix: ".zst" }), COMPRESSION),
    row("gpg gpg2", Transform(Compress { suffix: ".gpg" }), &[
        ("-o --output", Output), ("-d --decrypt", ToStdout),
        ("-r --recipient -u --passphrase --passphrase-file", Value), ("--verify --import", Inert),
    ]),
    row("tee sponge", Transform(Tee), &[("-a --append", Append)]),
    row("dd gdd dcfldd dc3dd", Transform(Dd), &[]),
    row("tar gtar bsdtar", Transform(Tar), &[
        ("-f --file", Output), ("-C --directory", Chdir), ("--exclude", Exclude),
        ("-T --files-from", Input), ("-X -I", Value), ("-x --extract --get -t --list", Extract),
        ("-O --to-stdout", ToStdout), ("--remove-files", RemoveSource),
    ]),
    row("zip 7z+a 7za+a rar+a", Transform(Zip), &[
        ("-P", Value), ("-x --exclude", Exclude), ("--move", RemoveSource),
    ]),
    row("rm grm unlink srm safe-rm", File(Remove), &[
        ("-r -R --recursive --recur --rec", Recursive),
    ]),
    row("rimraf del-cli trash trash-put rmtrash gio+trash", File(Trash), &[]),
    row("shred wipe", File(Shred), &[("-n --iterations -s --size", Value)]),
    row("cp gcp ditto", File(Copy), &[
        ("-r -R -a --recursive --archive", Recursive), ("-t --target-directory", OutputDirectory),
    ]),
    row("install ln", File(Copy), &[
        ("-m --mode -o -g", Value), ("-t --target-directory", OutputDirectory), ("-d", Inert),
    ]),
    row("mv gmv", File(Move), &[("-t --target-directory", OutputDirectory)]),
    row("truncate fallocate", File(Overwrite), &[("-s --size -r -l -o", Value)]),
    row("vi vim nvim nano ed ex emacs sudoedit patch", File(Overwrite), &[
        ("-c -i", Value), ("-R --dry-run", Inert),
    ]),
    row("chmod", File(Chmod), &[("-R --recursive", Recursive)]),
    row("chown chgrp chattr setfacl", File(Chown), &[("-R --recursive", Recursive)]),
    row("mke2fs mkfs.ext2 mkfs.ext3 mkfs.ext4", FORMATS, &[
        ("-L -t -T -O -E -b -m", Value), ("-n -V", Inert),
    ]),
    row("mkfs.xfs newfs newfs_*", FORMATS, &[("-L -v", Value), ("-N -V", Inert)]),
    row("lvremove vgremove lvreduce lvm+lvremove lvm+vgremove zfs+destroy zpool+destroy \
         diskutil+apfs+deleteVolume diskutil+apfs+deleteContainer diskutil+apfs+eraseVolume \
         diskutil+cs+delete diskutil+appleRAID+delete", File(DestroyVolume), &[
        ("-L --size -l --extents -S --select -name", Value), ("-t --test -n", Inert),
    ]),
    row("mkfs mkfs.* mkswap mkdosfs mkntfs blkdiscard pvcreate pvremove \
         cfdisk nwipe scrub cryptsetup+luksFormat cryptsetup+erase cryptsetup+luksErase \
         cryptsetup+luksRemoveKey cryptsetup+luksKillSlot cryptsetup+reencrypt \
         cryptsetup+luksHeaderRestore mkexfatfs cgdisk gpt+destroy gpart+destroy \
         nvme+write-zeroes diskutil+splitPartition diskutil+mergePartitions \
         nvme+format nvme+sanitize zpool+create zpool+labelclear diskutil+eraseDisk \
         diskutil+eraseVolume diskutil+zeroDisk diskutil+randomDisk diskutil+secureErase \
         diskutil+partitionDisk diskutil+reformat", FORMATS, &[
        ("-L", Value), ("-V --dry-run", Inert),
    ]),
    row("fdisk gdisk", FORMATS, &[("-l --list -x --list-details -s", Inert)]),
    row("sfdisk", FORMATS, &[
        ("-l --list -d --dump -J --json -s --show-size -F --list-free -V --verify -g -n \
          --no-act", Inert),
    ]),
    row("wipefs", FORMATS_WHEN_TOLD, &[
        ("-a --all -o --offset", Destructive), ("-n --no-act", Inert),
    ]),
    row("sgdisk", FORMATS_WHEN_TOLD, &[
        ("-z -Z --zap --zap-all -o --clear -n --new -N -d --delete -g -t --typecode -G \
          --load-backup", Destructive),
        ("-b --backup", Value), ("-P --pretend", Inert),
    ]),
    row("parted", FORMATS_WHEN_TOLD, &[
        ("mklabel mktable mkpart mkpartfs mkfs rm resizepart resize set toggle name disk_set \
          type", Destructive),
    ]),
    row("badblocks", FORMATS_WHEN_TOLD, &[("-w", Destructive)]),
    row("hdparm", FORMATS_WHEN_TOLD, &[
        ("--security-erase --security-erase-enhanced --trim-sector-ranges", Destructive),
    ]),
    row("mdadm", FORMATS_WHEN_TOLD, &[("--zero-superblock --create -C", Destructive)]),
    row("asr+restore", FORMATS_WHEN_TOLD, &[
        ("--erase", Destructive), ("--source -s --file -f", Value),
    ]),
    row("ddrescue", File(Copy), &[]),
];
