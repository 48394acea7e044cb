//! Programs that run other programs.

use super::row::Opt::*;
use super::row::Purpose::{self, *};
use super::row::{Row, row};

const RUNS: Purpose = Wrapper { skip: 0 };
const RUNS_AFTER_ONE: Purpose = Wrapper { skip: 1 };

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row("sudo doas run0", RUNS, &[
        ("-u --user -g --group -h --host -p --prompt -C --close-from -r --role -t --type -T -U \
          -R", Value),
        ("-D --chdir", Chdir), ("-s -i --shell --login", FromStdin), ("-l --list", Inert),
    ]),
    row("env", RUNS, &[
        ("-u --unset -a --argv0 -P", Value), ("-C --chdir", Chdir), ("-S --split-string", Code),
    ]),
    row("command builtin", Builtin, &[("-v -V", Inert)]),
    row("exec", RUNS, &[("-a", Value)]),
    row("nohup setsid busybox toybox unbuffer chronic fakeroot eatmydata torsocks torify nocache \
         noglob sudo-rs systemd-inhibit firejail valgrind catchsegv rtk rtk+proxy", RUNS, &[]),
    row("nice ionice", RUNS, &[("-n --adjustment -c --class --classdata -p", Value)]),
    row("stdbuf", RUNS, &[("-i -o -e", Value)]),
    row("time caffeinate proxychains proxychains4", RUNS, &[
        ("-f --format -o --output -t -w", Value),
    ]),
    row("strace ltrace", RUNS, &[("-e -o -p -s -u -E -P", Value)]),
    row("pkexec", RUNS, &[("--user", Value)]),
    row("sshpass", RUNS, &[("-p -f -d -P", Value)]),
    row("unshare nsenter systemd-run setpriv", RUNS, &[
        ("-t --target -S -G --unit --property --uid --reuid --regid", Value),
    ]),
    row("timeout gtimeout", RUNS_AFTER_ONE, &[("-s --signal -k --kill-after", Value)]),
    row("flock", RUNS_AFTER_ONE, &[("-w --timeout -E", Value), ("-c --command", Code)]),
    row("chroot taskset chrt gosu su-exec setarch direnv+exec", RUNS_AFTER_ONE, &[]),
    row("runuser", RUNS, &[("-u --user -g -s", Value), ("-c --command", Code)]),
    row("uv+run uvx poetry+run pipenv+run pdm+run pipx+run bundle+exec conda+run npx npm+exec \
         pnpm+exec pnpm+dlx yarn+dlx yarn+exec bunx bun+x pnpx dotenv", RUNS, &[
        ("--with --from --python -p --project --env-file -n --name --package -e", Value),
        ("--directory", Chdir),
    ]),
    row("su sg script", ShellByOption, &[("-c --command", Code), ("-s --shell -g", Value)]),
    row("at batch", ShellByOption, &[("-l -d -r", Inert)]),
    row("hyperfine", ShellText, &[("-w --warmup -r --runs -n --export-json", Value)]),
    row("watch", ShellText, &[("-n --interval", Value)]),
    row("tmux+new tmux+new-session tmux+new-window tmux+split-window tmux+send-keys tmux+send \
         screen", ShellText, &[
        ("-s -t -n -c -x -y -S", Value),
    ]),
    row("sh bash zsh dash ksh ash mksh csh tcsh fish rbash yash", Shell, &[
        ("-o -O --rcfile --init-file", Value), ("-c --command", CodeOperand), ("-s", FromStdin),
        ("-n", Inert),
    ]),
    row("python pypy ipython", Interpreter, &[
        ("-c", Code), ("-m", Module), ("-W -X", Value), ("-V", Inert),
    ]),
    row("node nodejs bun bun+run deno+run tsx ts-node", Interpreter, &[
        ("-e --eval -p --print", Code), ("-pe", Code),
        ("-r --require --import --input-type", Value), ("-c --check -v", Inert),
    ]),
    row("perl ruby", Interpreter, &[
        ("-e -E", Code), ("-I -M -m -r -F", Value), ("-i", InPlace), ("-c", Inert),
    ]),
    row("php", Interpreter, &[
        ("-r -R", Code), ("-d -c", Value), ("-l -v", Inert), ("-S", Listen), ("-t", Chdir),
    ]),
    row("lua luajit Rscript osascript julia tclsh", Interpreter, &[("-e", Code)]),
    row("pwsh powershell", Interpreter, &[
        ("-c -Command -command", Code), ("-NoProfile -NonInteractive", Flag),
    ]),
    row("cmd", WindowsShell, &[]),
    row("xargs gxargs", Xargs, &[
        ("-n --max-args -P --max-procs -L -s --max-chars -E -R -S -d --delimiter \
          --process-slot-var", Value),
        ("-I -J", Placeholder), ("--replace", MaybePlaceholder), ("-a --arg-file", Input),
        ("-0 --null", WholeLines),
    ]),
    row("parallel", Xargs, &[
        ("-n --max-args -N -P --max-procs -L -s -E -j --jobs -d --delimiter --results --joblog \
          --timeout --retries --delay --halt --colsep --tagstring --tmpdir --workdir --wd --load \
          --memfree --nice --env --header", Value),
        ("-I", Placeholder), ("-a --arg-file", Input), ("-0 --null", WholeLines),
        ("--dry-run --dryrun", Inert),
    ]),
    row("git", Git, &[
        ("-C -c --git-dir --work-tree -b --branch --depth -o --origin -m --message \
          --filter --reference", Value),
    ]),
    row("gh+repo+clone glab+repo+clone", CloneRepository, &[]),
    row("docker podman nerdctl docker-compose podman-compose kubectl oc", Container, &[]),
    row("ps", Processes, &[("-o -O -p -u -U -C -g -G -t --sort --format --pid --user", Value)]),
    row("http.server SimpleHTTPServer uploadserver RangeHTTPServer updog", Serve, &[
        ("-d --directory", Chdir), ("-b --bind -p --protocol --port --password", Value),
    ]),
    row("serve http-server live-server sirv miniserve darkhttpd dufs simple-http-server \
         ngrok+http rclone+serve+http rclone+serve+webdav tailscale+serve \
         tailscale+funnel", Serve, &[
        ("-l --listen -p --port -a --addr --auth -b --bind -i --interfaces --host -c -C -K \
          --cert --key --ssl-cert --ssl-key --tls-cert --tls-key --config", Value),
    ]),
    row("busybox+httpd", Serve, &[("-h", Chdir), ("-p -c -u -r", Value)]),
    row("caddy+file-server", Serve, &[("-r --root", Chdir), ("-l --listen -d --domain", Value)]),
    row("crontab", Crontab, &[("-u", Value), ("-l", Inert)]),
    row("find gfind", Find, &[]),
    row("gh+auth+token glab+auth+token gcloud+auth+print-access-token \
         gcloud+auth+print-identity-token gcloud+auth+application-default+print-access-token \
         gcloud+secrets+versions+access az+account+get-access-token az+keyvault+secret+show \
         aws+configure+export-credentials aws+configure+get+aws_secret_access_key \
         aws+secretsmanager+get-secret-value aws+sts+get-session-token aws+ecr+get-login-password \
         kubectl+get+secret kubectl+get+secrets kubectl+config+view+--raw vault+kv+get vault+read \
         vault+print+token op+read op+item+get pass+show security+find-generic-password \
         security+find-internet-password security+dump-keychain secret-tool+lookup \
         heroku+auth:token git+credential+fill gpg+--export-secret-keys gpg+--export-secret-key \
         gopass+show bw+get+password bw+get+item bw+export lpass+show doppler+secrets+get \
         doppler+secrets+download infisical+export fly+auth+token security+export \
         systemctl+show-environment getent+shadow sops+-d sops+--decrypt", PrintsSecret, &[]),
];
