//! Destroying infrastructure.

use super::context::RuleContext;
use super::offence::Offence;
use crate::gate::effect::Effect;
use crate::gate::programs::Args;
use crate::i18n::t;

const LASTING_RESOURCES: &[&str] = &[
    "namespace",
    "namespaces",
    "ns",
    "pv",
    "pvc",
    "node",
    "nodes",
    "crd",
    "deployment",
    "statefulset",
];

pub fn check(effect: &Effect, _: &RuleContext) -> Option<Offence> {
    let Effect::Run(run) = effect else {
        return None;
    };
    let (valued, destroys): (&[&str], fn(&Args) -> bool) = match run.program.as_str() {
        "terraform" | "tofu" | "terragrunt" => (&["-var", "-target"], terraform),
        "pulumi" | "cdk" | "fly" | "flyctl" | "heroku" => (&[], |args| {
            args.has_operand(&["destroy", "down", "apps:destroy"])
        }),
        "kubectl" | "oc" => (
            &["-n", "--namespace", "-l", "--selector", "-f", "--context"],
            kubectl,
        ),
        "helm" => (&["-n", "--namespace"], |args| {
            args.has_operand(&["uninstall", "delete"])
        }),
        "aws" => (&["--profile"], aws),
        "gcloud" | "az" | "doctl" | "eksctl" => (&[], |args| args.has_operand(&["delete"])),
        "gsutil" => (&["-o", "-h", "-u"], |args| empties_bucket(args, "-r")),
        _ => return None,
    };
    let args = run.parse(valued);
    let inert =
        args.has_option(&["--dry-run", "--dryrun", "--help"]) || args.has_operand(&["help"]);
    (destroys(&args) && !inert)
        .then(|| Offence::by(run, |command| t!("trigger-cloud", command = command)))
}

fn terraform(args: &Args) -> bool {
    !args.has_operand(&["plan"])
        && (args.has_operand(&["destroy"]) || args.has_option(&["-destroy"]))
}

fn kubectl(args: &Args) -> bool {
    args.has_operand(&["delete"])
        && (args.has_operand(LASTING_RESOURCES) || args.has_option(&["--all", "-A"]))
}

fn aws(args: &Args) -> bool {
    let destroys = |word: &&str| word.starts_with("delete-") || word.starts_with("terminate-");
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
