fn main() -> std::process::ExitCode {
    gpuasm::main()
}
