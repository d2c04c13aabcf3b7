//! Turns `src/table/instructions.txt` into static data, so that nothing is parsed at start-up.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

const TABLE: &str = "src/table/instructions.txt";

/// Gives each distinct string a number.
#[derive(Default)]
struct Numbering(Vec<String>, BTreeMap<String, usize>);

impl Numbering {
    fn number(&mut self, text: &str) -> usize {
        *self.1.entry(text.into()).or_insert_with(|| {
            self.0.push(text.into());
            self.0.len() - 1
        })
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed={TABLE}");
    let table = std::fs::read_to_string(TABLE)?;
    let mut lines = table.lines().filter(|line| !line.starts_with('#'));
    let chips: Vec<&str> = lines.next().ok_or("the table is empty")?.split(' ').collect();

    let (mut operations, mut slot_lists, mut shapes) = (Numbering::default(), Numbering::default(), Vec::new());
    let mut by_mnemonic = BTreeMap::<&str, Vec<_>>::new();
    for line in lines {
        let [present, encoding, size, schedule, flags, operands, implicit, mnemonics] =
            line.split('|').collect::<Vec<_>>()[..]
        else {
            return Err(format!("malformed row: {line}").into());
        };
        for entry in mnemonics.split(' ') {
            let (mnemonic, operation) = entry.split_once('=').unwrap_or((entry, entry));
            let form = (size.parse::<u8>()?, flags.contains("OP_SEL"), operations.number(operation), shapes.len());
            by_mnemonic.entry(mnemonic).or_default().push(form);
        }
        let named = |prefix: &'static str| implicit.split(' ').filter_map(move |name| name.strip_prefix(prefix));
        shapes.push(format!(
            "Shape {{ chips: {:#x}, encoding: Encoding::{encoding}, size: {size}, schedule: Schedule::{schedule}, \
             flags: {}, slots: {}, reads: {}, writes: {}, tied: {} }}",
            chip_bits(&chips, present).ok_or(format!("unknown chip in {present}"))?,
            union("Traits", flags.split_whitespace()),
            slot_lists.number(operands),
            union("Implicit", named("r:")),
            union("Implicit", named("w:")),
            named("tied:").next().map_or("None".into(), |role| format!("Some(Role::{})", capitalized(role))),
        ));
    }

    let (mut forms, mut lookup) = (Vec::new(), phf_codegen::Map::new());
    for (index, (mnemonic, own)) in by_mnemonic.iter_mut().enumerate() {
        own.sort_unstable(); // The assembler takes the shortest encoding that fits.
        lookup.entry(*mnemonic, format!("({}, {})", forms.len(), forms.len() + own.len()));
        forms.extend(own.iter().map(|(_, _, operation, shape)| format!("[{index}, {operation}, {shape}]")));
    }
    let slots = |list: &String| format!("&[{}]", list.split_whitespace().map(slot).collect::<Vec<_>>().join(", "));

    let mut code = String::new();
    let mut array = |name: &str, item: &str, items: Vec<String>| {
        writeln!(code, "pub(crate) static {name}: [{item}; {}] = [{}];", items.len(), items.join(",\n"))
    };
    array("CHIP_NAMES", "&str", chips.iter().map(|chip| format!("\"gfx{chip}\"")).collect())?;
    array("SHAPES", "Shape", shapes)?;
    array("SLOT_LISTS", "&[Slot]", slot_lists.0.iter().map(slots).collect())?;
    array("FORMS", "[u16; 3]", forms)?;
    // One string and offsets, since an array of strings would cost a relocation each at start-up.
    let mnemonics: Vec<String> = by_mnemonic.keys().map(|name| name.to_string()).collect();
    array("MNEMONIC_OFFSETS", "u32", offsets(&mnemonics))?;
    array("OPERATION_OFFSETS", "u32", offsets(&operations.0))?;
    writeln!(code, "static MNEMONICS: &str = {:?};", mnemonics.concat())?;
    writeln!(code, "static OPERATIONS: &str = {:?};", operations.0.concat())?;
    writeln!(code, "static BY_MNEMONIC: phf::Map<&str, (u16, u16)> = {};", lookup.build())?;
    writeln!(code, "#[allow(dead_code)]\nimpl Op {{")?;
    for (index, name) in operations.0.iter().enumerate() {
        writeln!(code, "pub const {}: Self = Self({index});", name.to_uppercase())?;
    }
    Ok(std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("table.rs"), code + "}")?)
}

fn chip_bits(chips: &[&str], ranges: &str) -> Option<u64> {
    let index = |name| chips.iter().position(|chip| *chip == name);
    ranges.split(',').try_fold(0, |bits, range| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        Some(bits | ((2 << index(last)?) - (1 << index(first)?)))
    })
}

fn union<'a>(flags: &str, names: impl Iterator<Item = &'a str>) -> String {
    names.fold(format!("{flags}::empty()"), |code, name| format!("{code}.union({flags}::{})", name.to_uppercase()))
}

fn capitalized(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

fn offsets(names: &[String]) -> Vec<String> {
    let ends = names.iter().scan(0, |end, name| {
        *end += name.len();
        Some(*end)
    });
    [0].into_iter().chain(ends).map(|offset| offset.to_string()).collect()
}

fn slot(text: &str) -> String {
    let [role, direction, accepted, width] = text.split(':').collect::<Vec<_>>()[..] else {
        panic!("malformed operand: {text}");
    };
    let accepted = accepted.chars().map(|letter| match letter {
        'v' => "vgpr",
        'a' => "agpr",
        's' => "sgpr",
        'c' => "vcc",
        'i' => "constant",
        'l' => "label",
        _ => "off",
    });
    let (width, number) = match (width, width.split_at(width.len() - 1)) {
        ("*", _) => ("Width::Any".into(), "Plain"),
        ("mask", _) => ("Width::LaneMask".into(), "Plain"),
        (_, (dwords, "f")) => (format!("Width::Dwords({dwords})"), "Half"),
        (_, (dwords, "b")) => (format!("Width::Dwords({dwords})"), "Brain"),
        (_, (dwords, "i")) => (format!("Width::Dwords({dwords})"), "Short"),
        (_, (dwords, "p")) => (format!("Width::Dwords({dwords})"), "Pair"),
        (dwords, _) => (format!("Width::Dwords({dwords})"), "Plain"),
    };
    format!(
        "Slot {{ role: Role::{}, read: {}, write: {}, accepts: {}, width: {width}, number: Number::{number} }}",
        capitalized(role),
        direction.contains('r'),
        direction.contains('w'),
        union("Accepts", accepted),
    )
}
