fn main() -> std::process::ExitCode {
    egao::cli::main()
}
