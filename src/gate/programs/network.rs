//! Programs that talk to other machines.

use super::row::Network::*;
use super::row::Opt::*;
use super::row::Purpose::Network;
use super::row::{Row, row};

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row("curl curlie", Network(Http { saves: false }), &[
        ("-d --data --data-binary --data-ascii --data-urlencode --json -F --form \
          --url-query", DataOrFile),
        ("--data-raw --form-string -A --user-agent -e --referer -X --request \
          --request-target", Data),
        ("-T --upload-file", Upload), ("-H --header --proxy-header", Header), ("--url", Url),
        ("-u --user -U --proxy-user --oauth2-bearer -b --cookie --pass", Credential),
        ("-o --output", Output), ("--output-dir", OutputDirectory),
        ("-O --remote-name --remote-name-all", RemoteName),
        ("-E --cert --key --cacert --capath --cert-type --key-type --pubkey --netrc-file -K \
          --config -c --cookie-jar -D --dump-header -w --write-out -x --proxy -m --max-time \
          --connect-timeout --retry --retry-delay --retry-max-time --max-redirs --resolve \
          --connect-to --proto --proto-redir --limit-rate -r --range -C --continue-at -z \
          --time-cond --unix-socket --interface --aws-sigv4 --mail-from --mail-rcpt --socks5 \
          --socks5-hostname --noproxy --stderr --trace --trace-ascii -y -Y -Q", Value),
        ("-V", Inert),
    ]),
    row("wget wget2", Network(Http { saves: true }), &[
        ("--post-data --body-data -U --user-agent --referer", Data),
        ("--post-file --body-file -i --input-file", Upload), ("--header", Header),
        ("--user --password --http-user --http-password", Credential),
        ("-O --output-document", Output), ("-P --directory-prefix", OutputDirectory),
        ("-nv -nc -nd -np -nH", Flag),
        ("-o -a -t --tries -T --timeout -w -e -l -A -R -X --method --certificate --private-key \
          --ca-certificate --load-cookies --save-cookies", Value),
    ]),
    row("aria2c axel", Network(Http { saves: true }), &[
        ("-o --out --output", Output), ("-d --dir", OutputDirectory), ("-x -s -n -j", Value),
    ]),
    row("fetch", Network(Http { saves: true }), &[("-o", Output)]),
    row("lynx w3m GET lwp-request", Network(Http { saves: false }), &[]),
    row("http https xh xhs httpie", Network(Httpie), &[
        ("-a --auth", Credential), ("--raw", Data), ("-o --output", Output),
        ("-d --download", RemoteName),
        ("-A --auth-type --cert --cert-key --verify --session -p --print --timeout --proxy \
          --pretty", Value),
        ("--offline", Inert),
    ]),
    row("nc ncat netcat nc.openbsd nc.traditional", Network(Socket), &[
        ("-e -c --exec --sh-exec", Code), ("-p -q -w -s -i -x -X --ssl-key --ssl-cert", Value),
    ]),
    row("websocat wscat", Network(Socket), &[
        ("-c --connect", Url), ("-H --header", Header), ("--auth --basic-auth", Credential),
        ("-x --execute", Data),
    ]),
    row("telnet gnutls-cli ftp lftp sftp tftp", Network(Socket), &[
        ("-i -P -o -F -b -u", Value),
    ]),
    row("openssl+s_client", Network(Socket), &[
        ("-connect", Url), ("-key -cert -CAfile -servername -pass", Value),
    ]),
    row("socat", Network(Socat), &[]),
    row("ssh autossh mosh", Network(Ssh), &[
        ("-i -p -l -o -F -J -L -R -D -b -c -E -e -m -O -S -W -w -M", Value),
    ]),
    row("scp", Network(Transfer), &[("-i -P -o -F -J -c -l -S", Value)]),
    row("rsync", Network(Transfer), &[
        ("-e --rsh --include --exclude-from --include-from --files-from -f --filter \
          --password-file --port --chmod --chown --rsync-path --bwlimit --link-dest --log-file \
          --timeout", Value),
        ("--exclude", Exclude), ("--remove-source-files", RemoveSource),
        ("-n --dry-run --list-only", Inert),
        ("--delete --del --delete-before --delete-during --delete-after --delete-delay \
          --delete-excluded", Mirror),
    ]),
    row("aws+s3+cp aws+s3+sync aws+s3+mv gsutil+cp gsutil+rsync gcloud+storage+cp rclone+copy \
         rclone+copyto rclone+sync rclone+move s3cmd+put azcopy+copy", Network(Transfer), &[
        ("--profile --region --acl --endpoint-url --include --config --content-type \
          --storage-class --sse", Value),
        ("--exclude", Exclude), ("--dryrun --dry-run", Inert),
    ]),
    row("gh+gist+create gh+gist+new gh+release+upload gh+release+create glab+snippet+create gist \
         gist-paste pastebinit wgetpaste haste ffsend+upload croc+send wormhole+send \
         rclone+rcat", Network(Publish), &[
        ("-d --desc -t --title -n --notes", Data), ("-f --filename -R --repo", Value),
    ]),
    row("gh+gist+edit", Network(Publish), &[
        ("-a --add", Upload), ("-f --filename -r --remove", Value),
    ]),
    row("gh+issue gh+pr", Network(Lookup), &[
        ("-b --body -t --title", Data), ("-F --body-file", Upload),
    ]),
    row("gh+api", Network(Lookup), &[
        ("-f --raw-field", Data), ("-F --field", DataOrFile), ("--input", Upload),
        ("-H --header", Header), ("-X --method -q --jq", Value),
    ]),
    row("docker+login podman+login nerdctl+login buildah+login skopeo+login oras+login \
         helm+registry+login", Network(Login), &[
        ("-p --password", Credential), ("-u --username --authfile", Value),
    ]),
    row("mail mailx sendmail mutt msmtp s-nail", Network(Message), &[
        ("-s --subject", Data), ("-a -A --attach", Upload),
    ]),
    row("dig nslookup host drill ping ping6 whois traceroute", Network(Lookup), &[("-p", Data)]),
];
