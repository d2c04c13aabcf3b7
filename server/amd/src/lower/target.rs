//! Marks where a branch goes, and the symbols from which a long jump computes where it goes.

use gpuasm_analysis::{MarkKind, Program};

use super::{Lowered, Node};
use crate::marks::Fact;
use crate::source::Kind;

impl Lowered {
    /// `value` is that of the operand, in dwords from the end of the branch.
    pub(super) fn mark_branch(&self, operand: Node, value: Option<i64>, program: &mut Program) {
        let (kind, name) = match (value, first_symbol(operand)) {
            (Some(dwords), _) => {
                let bytes = i32::from(dwords as i16) * 4;
                let to_address = |address: u32| MarkKind::TargetAddress(address.wrapping_add_signed(bytes + 4));
                (self.site.address.map_or(Fact::BranchOffset.mark(bytes.into()), to_address), "")
            }
            (None, Some(label)) if label.kind() == Kind::LocalLabel => match label.text().strip_suffix('b') {
                Some(name) => (MarkKind::TargetBefore, name),
                None => (MarkKind::TargetAfter, label.text().trim_end_matches('f')),
            },
            (None, Some(label)) if label.text() == "." => (MarkKind::TargetOffset(0), ""),
            (None, label) => (MarkKind::Target, label.unwrap_or(operand).text().trim_matches('"')),
        };
        program.mark(self.place(operand.range()), kind, name);
    }

    pub(super) fn mark_address(&self, operand: Node, program: &mut Program) {
        if let Some(symbol) = first_symbol(operand) {
            let name = symbol.text().split('@').next().unwrap_or_default().trim_matches('"');
            program.mark(self.place(symbol.range()), Fact::AddressOf.mark(0), name);
        }
    }
}

/// In `(far - here) & 0xffffffff`, `far`.
fn first_symbol(node: Node) -> Option<Node> {
    match node.kind() {
        Kind::Identifier | Kind::LocalLabel | Kind::String | Kind::Register => Some(node),
        Kind::Call => node.children().skip(1).find_map(first_symbol),
        _ => node.children().find_map(first_symbol),
    }
}
