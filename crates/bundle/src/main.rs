//! The command under the name that the project's scripts use.

fn main() -> std::process::ExitCode {
    bundle::main("bundle", None)
}
