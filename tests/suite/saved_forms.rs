//! A file as people really save it gives the clean file's findings, and `fix` keeps the form.

use crate::command::{FAULTY, Folder};

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(to_bytes).collect()
}

type Save = fn(&str) -> Vec<u8>;

const FORMS: [(&str, Save); 9] = [
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("CR", |text| text.replace('\n', "\r").into()),
    ("BOM", |text| format!("\u{feff}{text}").into()),
    ("UTF-16LE", |text| utf16(&text.replace("NOTE", "é😀"), u16::to_le_bytes)),
    ("UTF-16BE", |text| utf16(text, u16::to_be_bytes)),
    ("Latin-1", |text| text.replace("NOTE", "Grüße, é ï¿").chars().map(|c| c as u8).collect()),
    ("no final newline", |text| text.trim_end().into()),
    ("spaces", |text| text.replace('\t', "    ").replace(", ", " ,  ").into()),
    ("no spaces", |text| text.replace('\t', "").replace(", ", ",").into()),
];

#[test]
fn each_form_of_each_vendor() {
    for (target, name, text) in FAULTY {
        let folder = Folder::new();
        folder.write(name, text).run(&format!("fix -t {target} {name}"));
        let fixed = String::from_utf8(folder.read(name)).unwrap();
        assert_ne!(fixed, text);
        for (form, save) in FORMS {
            let ran = folder.write(name, save(text)).run(&format!("check --format json -t {target} {name}"));
            assert_eq!(ran.findings(), ["3 error missing-wait"], "{target} {form}");
            assert_eq!(folder.run(&format!("fix -t {target} {name}")).status, 0, "{target} {form}");
            assert_eq!(folder.read(name), save(&fixed), "{target} {form}");
        }
    }
}

#[test]
fn the_examples_are_recognised_in_each_form() {
    for path in crate::common::files_in("examples") {
        let (folder, text) = (Folder::new(), std::fs::read_to_string(&path).unwrap());
        let verdict = |bytes: Vec<u8>| {
            let ran = folder.write("k", bytes).run("check --format json k");
            (ran.json()["files"][0]["target"].clone(), ran.findings())
        };
        let expected = verdict(text.clone().into());
        assert!(expected.0.is_string() && expected.1.len() == 1, "{expected:?}");
        for (form, save) in FORMS {
            assert_eq!(verdict(save(&text)), expected, "{} {form}", path.display());
        }
    }
}

#[test]
fn colour_codes_are_named() {
    for (target, name, text) in FAULTY {
        let coloured = text.replacen(", ", ", \x1b[31m", 1);
        let ran = Folder::new().write(name, coloured).run(&format!("check -t {target} {name}"));
        assert!(ran.text().contains("terminal colour codes") && !ran.text().contains('\x1b'), "{}", ran.text());
    }
}

#[cfg(unix)]
mod writing {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Stdio;

    use super::*;

    const AMD: &str = FAULTY[0].2;

    #[test]
    fn permissions_and_symlinks_survive() {
        for (target, name, text) in FAULTY {
            let folder = Folder::new();
            fs::set_permissions(folder.write(name, text).path(name), fs::Permissions::from_mode(0o750)).unwrap();
            symlink(name, folder.path("link")).unwrap();
            assert_eq!(folder.run(&format!("fix -t {target} link")).status, 0);
            assert!(folder.path("link").is_symlink() && folder.read(name) != text.as_bytes());
            assert_eq!(fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777, 0o750);
        }
    }

    #[test]
    fn a_read_only_file_is_left_alone() {
        let folder = Folder::new();
        fs::set_permissions(folder.write("k.s", AMD).path("k.s"), fs::Permissions::from_mode(0o444)).unwrap();
        let ran = folder.run("fix -t gfx942 k.s");
        assert!(ran.status == 2 && ran.stderr.contains("read-only"), "{ran:?}");
        assert_eq!(folder.read("k.s"), AMD.as_bytes());
    }

    /// A file size limit fails a write half-way, as a full disk does, and kills the writer unless it is ignored.
    #[test]
    fn a_write_that_fails_or_is_killed_changes_nothing() {
        let (folder, text) = (Folder::new(), AMD.repeat(100));
        let failed = folder.write("k.s", &text).run_after("trap '' XFSZ; ulimit -f 1", "fix -t gfx942 k.s");
        assert!(failed.status == 2 && failed.stderr.contains("so it is as it was"), "{failed:?}");
        assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
        assert_eq!(folder.run_after("ulimit -c 0; ulimit -f 1", "fix -t gfx942 k.s").status, -1);
        assert_eq!(folder.read("k.s"), text.as_bytes());
    }

    #[test]
    fn a_closed_pipe_changes_only_the_output() {
        let folder = Folder::new();
        folder.write("k.gfx942.s", AMD.repeat(1000));
        for (args, status) in [("check", 1), ("check --format json", 1), ("fix --diff", 0), ("report", 1)] {
            let (reader, writer) = std::io::pipe().unwrap();
            drop(reader);
            let ran =
                folder.command(&format!("{args} k.gfx942.s")).stdout(writer).stderr(Stdio::piped()).output().unwrap();
            assert_eq!(ran.status.code(), Some(status), "{args}: {}", String::from_utf8_lossy(&ran.stderr));
        }
    }
}
