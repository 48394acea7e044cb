fn main() -> std::process::ExitCode {
    iris_setup::run()
}

/// The only two functions of the system's libm that we need, for indicatif and bytesize. With them
/// built in, no hook has to load that library.
#[cfg(all(
    target_os = "linux",
    target_env = "gnu",
    not(target_feature = "crt-static")
))]
#[allow(unsafe_code, reason = "for the exported names alone")]
mod built_in_libm {
    #[unsafe(no_mangle)]
    extern "C" fn pow(base: f64, exponent: f64) -> f64 {
        libm::pow(base, exponent)
    }

    #[unsafe(no_mangle)]
    extern "C" fn log(value: f64) -> f64 {
        libm::log(value)
    }
}
