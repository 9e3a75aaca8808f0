fn main() -> std::process::ExitCode {
    asktell::cli::run()
}
