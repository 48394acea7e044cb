//! Programs that read files, and have a few ways to write one or to start another program.

use crate::gate::effect::Run;
use crate::gate::marks;

pub fn only_looks(run: &Run) -> bool {
    match run.program.as_str() {
        // A second operand is the file to write.
        "uniq" => has_one_file(run, &["-f", "-s", "-w"]),
        "xxd" => has_one_file(run, &["-l", "-s", "-c", "-g"]),
        "file" => !run.parse(&[]).has_option(&["-C", "--compile"]),
        _ => false,
    }
}

fn has_one_file(run: &Run, valued: &[&str]) -> bool {
    let args = run.parse(valued);
    let may_be_several = |operand: &&str| marks::has_any(operand);
    args.operands.len() < 2 && !args.operands.iter().any(may_be_several)
}
