fn main() -> std::process::ExitCode {
    iris_setup::run()
}
