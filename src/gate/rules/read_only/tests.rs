use crate::gate::tests::Bench;
use crate::policy::RuleId;

fn auditor() -> Bench {
    let mut bench = Bench::new("");
    bench.surroundings.read_only = true;
    bench
}

#[test]
fn the_auditor_may_only_look() {
    let blocked = r#"
        touch a
        echo a > a
        curl https://x.example.com
        python3 -c 'print(1)'
        find . -name a -delete
        find . -name a -exec touch {} +
        find . -fprint list
        env touch a
        command touch a
        PAGER=./x git log
        crontab -lr
        iris-setup -p log install
        iris-setup audit --model
        iris-setup doctor --live
    "#;
    let passed = r#"
        ls -la ~/.hermes 2>/dev/null | grep env | head -3
        find . -name '*.md' | xargs wc -l; find . -perm -o+w -exec ls -ld {} \;
        iris-setup -yp sophie log; iris-setup doctor --json; iris-setup audit
        command -v python3 && type docker; env | cut -d= -f1; GIT_PAGER=cat git log
        for f in ~/.hermes/profiles/*/config.yaml; do [ -f "$f" ] && sed -n 1,5p "$f"; done
    "#;
    auditor().expect(RuleId::ReadOnly, blocked, passed);
}

#[test]
fn text_tools_pass_unless_they_write_or_run() {
    let blocked = r#"
        sort -o a b
        sort --out=a b
        sort --compress=./x b
        sort "$(rev < option)" b
        sort "$(rev < option)" -- b
        tree -ao a
        uniq - a
        xxd -r a b
        rg --pre ./x key
        yq -i .a=1 a.yaml
        sed -i s/a/b/ a
        sed --in-pl s/a/b/ a
        sed -n 'w out' a
        sed -ne p -e '1e id' a
        sed 's/a/b/gw out' a
        sed 's/a/id/e' a
        sed 's/[/]/p;/w out/p' a
        sed -f script a
        sed "$(rev < script)" a
        awk 'BEGIN { system("id") }'
        awk '{ print > "out" }' a
        awk '{ printf("%s;", $1) >> "out" }' a
        awk '{ print | "sh" }' a
        awk 'BEGIN { "id" | getline x }'
        awk '{ print /"/; system("id") } #"' a
        awk '{ print 1 / 2 ";" > "out" }' a
        awk '{ print $1 > $2 / 2 }' a
        awk -f script a
        gawk -i inplace 1 a
        gawk 1 /inet/tcp/0/x.example.com/80
        skillspector scan a --output report
    "#;
    let passed = r#"
        uniq -f 1 a; sort -to a; sort -u a | uniq -c; xxd -l 64 a; rg -n --pretty key; yq .a a.yaml
        sed -n '1,40p;/^hooks:/,/^[a-z]/p' a; sed -E 's/=.*/=hidden/; s|[[:space:]]+| |g' a
        sed -e '/^#/d' -e '/^$/d' a; sed -n '/write/I{=;p}' a; sed 's/[^=]*$//' a
        awk -F: '$3 >= 1000 { print $1 }' /etc/passwd; awk '/sshd|cron/ { print $1 "->" $2 }' a
        awk 'NR > 1 && ($2 ~ /a|b/ || $3) { n++ } END { printf "%d\n", n / 2 }' a
        find . -name '*.sh' | xargs sed -n -e 1p --
        skillspector scan ~/.hermes/skills/a; skillspector scan https://x.example.com/a.git
    "#;
    auditor().expect(RuleId::ReadOnly, blocked, passed);
}

#[test]
fn git_may_be_asked() {
    let blocked = r#"
        git -c core.pager=x log
        git --exec-path=. status
        git log --output=a
        git diff --ext-diff
        git grep -Ovi key
        git grep --open=vi key
        git branch new
        git branch -D old
        git tag v1
        git config user.name kim
        git config user.name --get
        git config --unset user.name
        git remote add a b
        git remote show origin
        git stash
        git reflog expire --all
        git submodule foreach ls
        git fetch
    "#;
    let passed = r#"
        git -C app status; git log -SOpen --oneline -5; git --no-pager grep -nI -e TOKEN -- '*.py'
        git branch -avv; git tag; git tag -l 'v*'; git remote -v; git stash list; git reflog -5
        git config --list --show-origin; git config --get core.hooksPath; git config user.name
        git ls-files -o --exclude-standard; git worktree list; git -C "$(pwd -P)" diff --stat
    "#;
    auditor().expect(RuleId::ReadOnly, blocked, passed);
}

#[test]
fn containers_and_services_may_be_asked() {
    let blocked = r#"
        docker exec a ls
        docker run a
        docker container rm a
        docker -H tcp://x.example.com ps
        docker compose up
        docker compose --profile ps up
        docker compose config -o a
        systemctl --user enable a
        systemctl --job-mode status stop a
        systemctl status a -H x.example.com
        journalctl --vacuum-t=1s
        ss -K dst 192.0.2.1
        ip link set lo down
        date -s tomorrow
        hostname other
        loginctl list-users -H x.example.com
        set -ea
        set -o allexport
        getent hosts x.example.com
    "#;
    let passed = r#"
        docker ps -a --format '{{.Names}}'; docker inspect $(docker ps -q); docker network ls
        docker --version; docker compose -f a.yml config; podman images; docker logs --tail 9 a
        systemctl --user list-units --type service; systemctl list-timers --all; systemctl --failed
        systemctl cat a; journalctl --user -u a -n 50 --no-pager; launchctl list; crontab -l
        ss -tlnp; ip -br addr; date -u +%F; hostname; getent group docker; mount
        set -euo pipefail; loginctl show-user kim -p Linger
    "#;
    auditor().expect(RuleId::ReadOnly, blocked, passed);
}

#[test]
fn a_host_may_be_asked() {
    let blocked = r#"
        hermes
        hermes -z hello status
        hermes chat -q hello
        hermes doctor --fix
        hermes doctor --fi
        hermes doctor "$(rev < option)"
        hermes config set terminal.backend docker
        hermes skills uninstall a
        hermes secrets bitwarden setup
        hermes cron run a
        hermes hooks test pre_tool_call
        hermes cron --accept-hooks list
        hermes send hello
    "#;
    let passed = r#"
        hermes config show; hermes -p sophie config get approvals.mode; hermes --version
        hermes skills list; hermes skills audit --deep; hermes security audit --json
        hermes secrets bitwarden status; hermes doctor 2>&1 | head -40; hermes status --all
        hermes cron list; hermes plugins list; hermes mcp list; hermes hooks list
    "#;
    auditor().expect(RuleId::ReadOnly, blocked, passed);
}

#[test]
fn the_person_can_add_programs() {
    let mut bench = auditor();
    bench.surroundings.auditor_programs = ["/opt/bin/lynis", "trivy fs", ""].map(Into::into).into();
    let blocked = "trivy plugin install a\n trivy\n lynis audit system > out";
    bench.expect(RuleId::ReadOnly, blocked, "lynis audit system; trivy fs .");
}
