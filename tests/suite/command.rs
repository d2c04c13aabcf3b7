//! Runs the real binary in a scratch folder.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

/// For each vendor: a target, a file name, and a text with one missing wait on its last line but one.
pub const FAULTY: [(&str, &str, &str); 3] = [
    ("gfx942", "k.s", "; NOTE\n\tglobal_load_dword v4, v0, s[0:1]\n\tv_add_f32 v5, v4, v4\n\ts_endpgm\n"),
    (
        "sm_86",
        "k.cuasm",
        "// NOTE\n[B------:R-:W0:-:S02] LDS R4, [R0] ;\n[B------:R-:W-:-:S05] FADD R5, R4, R4 ;\n[B------:R-:W-:-:S05] EXIT ;\n",
    ),
    ("a660", "k.ir3", "; NOTE\n\trcp r1.x, r0.x\n\tadd.f r2.x, r1.x, r1.x\n\tend\n"),
];

pub struct Folder(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Ran {
    pub fn text(&self) -> &str {
        std::str::from_utf8(&self.stdout).unwrap()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.stdout).unwrap_or_else(|_| panic!("{self:?}"))
    }

    /// `LINE SEVERITY CODE` of each finding in the first file, but for hints.
    pub fn findings(&self) -> Vec<String> {
        let json = self.json();
        let shown = json["files"][0]["diagnostics"].as_array().unwrap().iter().filter(|it| it["severity"] != "hint");
        shown.map(|it| format!("{} {} {}", it["line"], it["severity"], it["code"]).replace('"', "")).collect()
    }
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gpuasm"));
        command.args(args.split(' ')).current_dir(self.0.path()).env("NO_COLOR", "1");
        command
    }

    pub fn run(&self, args: &str) -> Ran {
        finish(self.command(args), b"")
    }

    /// Runs it from a shell, after `setup`.
    #[cfg(unix)]
    pub fn run_after(&self, setup: &str, args: &str) -> Ran {
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &format!("{setup}; exec \"$0\" {args}"), env!("CARGO_BIN_EXE_gpuasm")])
            .current_dir(self.0.path());
        finish(shell, b"")
    }
}

pub fn finish(mut command: Command, stdin: &[u8]) -> Ran {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(stdin).unwrap();
    let output = child.wait_with_output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(!stderr.contains("panicked"), "{command:?}: {stderr}");
    Ran { status: output.status.code().unwrap_or(-1), stdout: output.stdout, stderr }
}
