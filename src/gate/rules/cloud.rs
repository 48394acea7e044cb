//! Destroying infrastructure.

use super::{Context, Words};
use crate::gate::effect::Effect;
use crate::i18n::t;

pub fn check(effect: &Effect, _: &Context) -> Option<String> {
    let words = Words::of(effect)?;
    let destroys = match words.program {
        "terraform" | "tofu" | "terragrunt" => !words.has("plan") && words.has("destroy -destroy"),
        "pulumi" | "cdk" | "fly" | "flyctl" | "heroku" => words.has("destroy down apps:destroy"),
        "kubectl" | "oc" => {
            words.has("delete")
                && words.has("namespace namespaces ns pv pvc node nodes crd deployment statefulset --all -A")
        }
        "helm" => words.has("uninstall delete"),
        "aws" => {
            let operation = |arg: &String| ["delete-", "terminate-"].iter().any(|verb| arg.starts_with(verb));
            words.args.iter().any(operation)
                || (words.has("s3") && (words.has("rb") || (words.has("rm") && words.has("--recursive"))))
        }
        "gcloud" | "az" | "doctl" | "eksctl" => words.has("delete"),
        "gsutil" => words.has("rb") || (words.has("rm") && words.has_letter('r')),
        _ => false,
    };
    (destroys && !words.has("--dry-run --dryrun --help help")).then(|| t!("trigger-cloud", command = words.shown()))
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
        "#;
        let passed = r#"
            terraform plan -destroy
            kubectl delete pod web-1
            aws s3 rm s3://b/one.txt
        "#;
        Bench::new("").expect(RuleId::Cloud, "", blocked);
        bench.expect(RuleId::Cloud, blocked, passed);
    }
}
