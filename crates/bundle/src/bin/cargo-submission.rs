//! The command as `cargo submission`.

fn main() -> std::process::ExitCode {
    bundle::main("cargo submission", Some("submission"))
}
