//! Completion and signature help.

use gpuasm_ide::features::completion::{self, Item, ItemKind};
use gpuasm_ide::features::names::NameKind;
use gpuasm_ide::features::signature;
use tower_lsp::lsp_types::*;

use crate::view::View;

pub fn completion(view: View, position: Position) -> Option<CompletionResponse> {
    let found = completion::complete(view.buffer.analysis()?, view.names()?, view.cursor(position));
    let range = view.range(found.span);
    let item = |(rank, Item { text, kind, detail }): (usize, Item)| CompletionItem {
        kind: Some(match kind {
            ItemKind::NeededCount | ItemKind::Count => CompletionItemKind::VALUE,
            ItemKind::Mnemonic => CompletionItemKind::KEYWORD,
            ItemKind::Modifier => CompletionItemKind::PROPERTY,
            ItemKind::Name(NameKind::Kernel | NameKind::Macro) => CompletionItemKind::FUNCTION,
            ItemKind::Name(NameKind::Label) => CompletionItemKind::REFERENCE,
            ItemKind::Name(NameKind::Symbol) => CompletionItemKind::CONSTANT,
        }),
        detail,
        preselect: (kind == ItemKind::NeededCount).then_some(true),
        sort_text: Some(format!("{rank:03}")),
        text_edit: Some(TextEdit::new(range, text.clone()).into()),
        label: text,
        ..Default::default()
    };
    let items = found.items.into_iter().enumerate().map(item).collect();
    Some(CompletionList { is_incomplete: true, items }.into())
}

pub fn signature_help(view: View, position: Position) -> Option<SignatureHelp> {
    let found = signature::signature(view.buffer.analysis()?, view.names()?, view.cursor(position))?;
    let (mut label, mut parameters) = (found.mnemonic, Vec::new());
    for operand in &found.operands {
        let (operand, kinds) = operand.split_once(": ").map_or((&**operand, None), |(name, it)| (name, Some(it)));
        let documentation = kinds.map(|kinds| Documentation::String(kinds.to_owned()));
        label += if parameters.is_empty() { " " } else { ", " };
        let offsets = [label.len() as u32, (label.len() + operand.len()) as u32];
        parameters.push(ParameterInformation { label: ParameterLabel::LabelOffsets(offsets), documentation });
        label += operand;
    }
    let active_parameter = Some(found.active as u32);
    let signature = SignatureInformation { label, documentation: None, parameters: Some(parameters), active_parameter };
    Some(SignatureHelp { signatures: vec![signature], active_signature: Some(0), active_parameter })
}
