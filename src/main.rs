fn main() -> std::process::ExitCode {
    beamstep::cli::main()
}
