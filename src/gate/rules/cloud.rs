//! Destroying infrastructure.

use super::context::RuleContext;
use super::offence::Offence;
use super::phrases::{self, Phrases};
use crate::gate::effect::{Effect, Run};
use crate::gate::paths;
use crate::gate::programs::Args;
use crate::i18n::t;

#[rustfmt::skip]
const LASTING_RESOURCES: &[&str] = &[
    "namespace", "ns", "pv", "persistentvolume", "pvc", "persistentvolumeclaim", "node", "crd",
    "customresourcedefinition", "deployment", "deploy", "statefulset", "sts", "project",
];

#[rustfmt::skip]
const DESTRUCTIVE: Phrases = &[
    ("docker podman nerdctl", &[
        "volume rm|remove|prune", "system prune --volumes", "system reset",
        "compose down -v|--volumes",
    ]),
    ("docker-compose podman-compose", &["down -v|--volumes"]),
    ("pulumi", &["destroy|down", "stack rm"]),
    ("cdk cdktf", &["destroy"]),
    ("serverless sls sst", &["remove"]),
    ("sam amplify copilot", &["delete"]),
    ("azd", &["down"]),
    ("fly flyctl", &["destroy", "apps|volumes|volume|vol delete|rm|remove"]),
    ("heroku", &["destroy|apps:destroy|apps:delete|addons:destroy|spaces:destroy"]),
    ("gcloud", &["storage rm -r|-R|--recursive"]),
    ("az", &["storage delete-batch", "storage remove --recursive"]),
    ("doctl hcloud linode-cli scw oci civo vultr-cli", &["delete|del|rm|terminate"]),
    ("s3cmd", &["rb", "del|rm -r|--recursive"]),
    ("mc", &["rb", "rm -r|--recursive"]),
    ("rclone", &["purge !-n"]),
    ("gh glab", &["repo|project delete"]),
    ("netlify ntl", &["sites:delete"]),
    ("vercel vc", &["remove|rm !env !alias !dns !certs !domains !blob !secrets"]),
    ("railway", &["delete", "down"]),
    ("supabase neon neonctl", &["projects|branches delete"]),
    ("firebase", &["hosting:disable|hosting:sites:delete|functions:delete"]),
    ("wrangler", &["delete !secret !key !object !bulk"]),
    ("kops kind k3d minikube talosctl", &["delete cluster", "cluster delete|destroy"]),
    ("argocd", &["app delete"]),
    ("helmfile", &["destroy"]),
];

pub fn check(effect: &Effect, _: &RuleContext) -> Option<Offence> {
    let Effect::Run(run) = effect else {
        return None;
    };
    let destroys = phrases::has(DESTRUCTIVE, run) || destroys_by_own_grammar(run);
    (destroys && !phrases::asks_only(run))
        .then(|| Offence::by(run, |command| t!("trigger-cloud", command = command)))
}

pub fn knows(program: &str) -> bool {
    phrases::names(DESTRUCTIVE, program) || own_grammar(program).is_some()
}

fn destroys_by_own_grammar(run: &Run) -> bool {
    own_grammar(&run.program).is_some_and(|(valued, destroys)| {
        let args = run.parse(valued);
        destroys(&args) && !args.has_operand(&["help"])
    })
}

/// The options that take a value, and whether the arguments destroy something.
type Grammar = (&'static [&'static str], fn(&Args) -> bool);

fn own_grammar(program: &str) -> Option<Grammar> {
    let grammar: Grammar = match program {
        "terraform" | "tofu" | "terragrunt" => (&["-var", "-target"], terraform),
        "kubectl" | "oc" => (
            &["-n", "--namespace", "-l", "--selector", "-f", "--context"],
            kubectl,
        ),
        "helm" => (&["-n", "--namespace"], |args| {
            matches!(
                args.operands[..],
                ["uninstall" | "delete" | "del" | "un", ..]
            )
        }),
        "aws" => (&["--profile"], aws),
        "gcloud" | "az" | "eksctl" => (&[], |args| args.has_operand(&["delete"])),
        "gsutil" => (&["-o", "-h", "-u"], |args| empties_bucket(args, "-r")),
        "gh" => (&["-X", "--method"], deletes_repository),
        _ => return None,
    };
    Some(grammar)
}

fn deletes_repository(args: &Args) -> bool {
    let ["api", path] = args.operands[..] else {
        return false;
    };
    matches!(paths::components(path)[..], ["repos", _, _])
        && args
            .options
            .iter()
            .any(|(_, value)| value.eq_ignore_ascii_case("delete"))
}

fn terraform(args: &Args) -> bool {
    !args.has_operand(&["plan"])
        && (args.has_operand(&["destroy"]) || args.has_option(&["-destroy"]))
}

fn kubectl(args: &Args) -> bool {
    let ["delete", targets @ ..] = &args.operands[..] else {
        return false;
    };
    let kinds = targets.iter().take(1).flat_map(|kinds| kinds.split(','));
    let mut kinds = kinds.filter_map(|kind| kind.split(['/', '.']).next());
    let lasts = |kind: &str| {
        LASTING_RESOURCES.contains(&kind) || LASTING_RESOURCES.contains(&kind.trim_end_matches('s'))
    };
    kinds.any(lasts) || args.has_option(&["--all", "-A"])
}

fn aws(args: &Args) -> bool {
    let destroys = |word: &&str| {
        (word.starts_with("delete-") || word.starts_with("terminate-"))
            && !matches!(
                *word,
                "delete-object" | "delete-message" | "delete-item" | "delete-tags"
            )
    };
    args.operands.iter().any(destroys)
        || (args.has_operand(&["s3"]) && empties_bucket(args, "--recursive"))
}

fn empties_bucket(args: &Args, recursive: &str) -> bool {
    args.has_operand(&["rb"]) || (args.has_operand(&["rm"]) && args.has_option(&[recursive]))
}

#[cfg(test)]
mod tests {
    use crate::gate::tests::Bench;
    use crate::policy::RuleId;

    #[test]
    fn when_switched_on() {
        let bench = Bench::new("gate.rules.cloud = true");
        let blocked = r#"
            terraform destroy -auto-approve
            kubectl delete namespace prod
            aws ec2 terminate-instances --instance-ids i-1
            aws s3 rm s3://b --recursive
            kubectl delete pods -Al app=web
            helm -n help uninstall web
            doppler run -- helmfile destroy
            op run --env-file=.env -- hcloud server delete web
            nix-shell --run 'kops delete cluster shop'
            terraform apply -destroy=true -var plan=small
        "#;
        let passed = r#"
            terraform plan -destroy
            kubectl delete pod web-1
            kubectl -n node delete pod web-1 -lApp=web
            aws s3 rm s3://b/one.txt
        "#;
        Bench::new("").expect(RuleId::Cloud, "", blocked);
        bench.expect(RuleId::Cloud, blocked, passed);
    }
}
