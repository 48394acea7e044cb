//! What is known of programs that have no row.

use super::row::listed;

/// They talk about commands, install them, or have subcommands of the same names, or else what
/// they run is not on this machine.
const WRAP_NOTHING: &str = "man tldr info help whatis apropos whereis type hash alias unalias \
    complete compgen cheat cht.sh navi eg explain explainshell howdoi shellcheck shfmt say logger \
    notify-send cowsay figlet banner yes pgrep pkill killall pidof lsof ldd touch mkdir rmdir tree \
    code open xdg-open apt apt-get apt-cache aptitude dpkg dnf yum rpm zypper pacman yay paru apk \
    brew port snap pip pip3 gem cargo go make just svn hg bzr jj yadm dvc cvs fossil p4 gh glab \
    aws az gcloud gsutil s3cmd mc rclone hdfs hadoop ipfs dbxcli databricks dbfs adb fastboot \
    mpremote ampy rshell vagrant multipass lxc incus machinectl virsh guestfish debugfs etcdctl \
    zkcli smbclient systemctl service journalctl helm terraform tofu llm aichat sgpt ollama codex \
    gemini aider opencode iris-setup psql mysql sqlite3 redis-cli";

/// Programs whose names are as likely to be a subcommand or a plain argument.
const EVERYDAY_WORDS: &str = "install env time watch script host file join fetch http https mail \
    at batch patch sort head tail less more gist command exec screen column fold fmt pr paste \
    expand diff comm stat ls du nice rev link unlink trash wipe scrub truncate serve ping dig \
    drill zip age parallel ed ex GET cut strings dotenv lua julia fish cmd sync console migrate \
    mix kind sail";

pub fn wraps_nothing(name: &str) -> bool {
    listed(WRAP_NOTHING, name)
}

pub fn is_everyday_word(name: &str) -> bool {
    listed(EVERYDAY_WORDS, name)
}
