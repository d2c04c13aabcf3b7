/// It asks the system for huge pages. With small ones, page faults take a quarter of a check's time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    gpuasm::main()
}
