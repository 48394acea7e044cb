//! Programs that read files, and have a few ways to write one or to start another program.

use super::options::{lacks, starts_with_any};
use crate::gate::effect::Run;
use crate::gate::marks;

pub fn only_looks(run: &Run) -> bool {
    match run.program.as_str() {
        "sort" => lacks(
            run,
            &run.parse(&["-k", "-t", "-T", "-S"]),
            &["-o", "--output", "--compress-program"],
        ),
        // A second operand is the file to write.
        "uniq" => has_one_file(run, &["-f", "-s", "-w"]),
        "xxd" => has_one_file(run, &["-l", "-s", "-c", "-g"]),
        "tree" => lacks(run, &run.parse(&["-L", "-I", "-P"]), &["-o", "-R"]),
        "file" => !run.parse(&[]).has_option(&["-C", "--compile"]),
        "base64" => lacks(run, &run.parse(&["-w"]), &["-o", "--output"]),
        "rg" => lacks(
            run,
            &run.parse(&["-e", "-g", "-t"]),
            &["--pre", "--hostname-bin"],
        ),
        "yq" => lacks(
            run,
            &run.parse(&["-o", "-p"]),
            &["-i", "--inplace", "--in-place", "-s", "--split-exp"],
        ),
        // A scanner of agent skills.
        "skillspector" => {
            let args = run.parse(&["-f", "--format"]);
            starts_with_any(&args, &["scan"]) && lacks(run, &args, &["-o", "--output"])
        }
        _ => false,
    }
}

fn has_one_file(run: &Run, valued: &[&str]) -> bool {
    let args = run.parse(valued);
    let may_be_several = |operand: &&str| marks::has_any(operand);
    args.operands.len() < 2 && !args.operands.iter().any(may_be_several)
}
