//! Labels, symbols and macros: where they are defined and used, and renaming them.
//!
//! Uses are found in the text, so that those in macro bodies and inactive `.if` arms count too.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use gpuasm_analysis::{Mark, MarkKind, Program};
use gpuasm_syntax::{Source, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::words::{MAX_LINE_BYTES, ends_in_comment, is_word_char, readable, stems, word_at, words};
use super::{Cursor, Place};
use crate::Analysis;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Kernel,
    Label,
    Symbol,
    Macro,
}

impl NameKind {
    /// The kind of name that a mark defines.
    pub(super) fn of(mark: &Mark) -> Option<Self> {
        match mark.kind {
            _ if mark.name.is_empty() => None,
            MarkKind::Kernel => Some(Self::Kernel),
            MarkKind::Label => Some(Self::Label),
            MarkKind::Symbol(_) => Some(Self::Symbol),
            MarkKind::Macro(_) => Some(Self::Macro),
            _ => None,
        }
    }
}

/// A use or a definition of a name.
pub struct Name<'a> {
    pub span: Span,
    pub kind: NameKind,
    /// The definition that is in force there.
    pub(super) mark: &'a Mark,
    /// The lines of the checked file in which the name means this.
    scope: Range<u32>,
}

impl Name<'_> {
    pub fn text(&self) -> &str {
        &self.mark.name
    }
}

/// The names that a file and its includes define.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    analysis: Analysis<'a>,
    program: &'a Program,
}

impl<'a> Names<'a> {
    pub fn new(analysis: Analysis<'a>) -> Self {
        Self { analysis, program: analysis.session().program() }
    }

    /// The names of the `wanted` kinds, those that settings define included.
    pub(super) fn all(self, wanted: impl Fn(NameKind) -> bool) -> FxHashMap<&'a str, NameKind> {
        let defines = self.analysis.document.options().settings.defines.iter();
        let marked = self.program.marks.iter().filter_map(|mark| Some((mark.name.as_str(), NameKind::of(mark)?)));
        defines.map(|(name, _)| (name.as_str(), NameKind::Symbol)).chain(marked).filter(|it| wanted(it.1)).collect()
    }

    /// The same, each once: first those defined nearest to `line`.
    pub(super) fn nearest(
        self,
        wanted: impl Fn(NameKind) -> bool,
        line: u32,
    ) -> impl Iterator<Item = (&'a str, NameKind)> {
        let (before, after) =
            self.program.marks.split_at(self.program.marks.partition_point(|it| it.origin.line < line));
        let (mut before, mut after) = (before.iter().rev().peekable(), after.iter().peekable());
        let marks = std::iter::from_fn(move || {
            let distance = |mark: Option<&&Mark>| mark.map_or(u32::MAX, |mark| mark.origin.line.abs_diff(line));
            if distance(before.peek()) <= distance(after.peek()) { before.next() } else { after.next() }
        });
        let defines = self.analysis.document.options().settings.defines.iter();
        let marked = marks.filter_map(|mark| Some((mark.name.as_str(), NameKind::of(mark)?)));
        let mut seen = FxHashSet::default();
        let all = marked.chain(defines.map(|(name, _)| (name.as_str(), NameKind::Symbol)));
        all.filter(move |&(name, kind)| wanted(kind) && seen.insert(name))
    }

    /// The parameters of a macro, as its definition spells them.
    pub(super) fn parameters(self, name: &Name) -> Option<Vec<String>> {
        let Place { file, span } = self.definition(name);
        self.with_source(file.as_deref(), |source| {
            let rest = source.line(span.line).get(span.end as usize..).unwrap_or_default();
            let list = rest.split([';', '/']).next().unwrap_or_default();
            let separator = if list.trim_start_matches([',', ' ', '\t']).contains([',', '=']) { ',' } else { ' ' };
            list.split([separator, '\t']).map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned).collect()
        })
    }

    /// The name at the cursor in `source`, which is the checked file or one that it includes.
    pub fn at(self, source: &Source, cursor: Cursor) -> Option<Name<'a>> {
        let text = readable(source, cursor.line);
        let columns = word_at(text, cursor.column as usize);
        let line = if std::ptr::eq(source, self.analysis.document.source()) { cursor.line } else { u32::MAX - 1 };
        stems(&text[columns.clone()]).filter(|stem| is_identifier(stem)).find_map(|stem| {
            let defines = |mark: &&Mark| mark.name == stem && NameKind::of(mark).is_some();
            let marks: Vec<&Mark> = self.program.marks.iter().filter(defines).collect();
            let kind = NameKind::of(marks.first()?)?;
            let scope = if kind == NameKind::Label { self.scope(line) } else { 0..u32::MAX };
            let mut in_scope = marks.into_iter().filter(|mark| scope.contains(&mark.origin.line));
            let mark = in_scope.clone().rfind(|mark| mark.origin.line <= line).or_else(|| in_scope.next())?;
            let span = Span::new(cursor.line, columns.start..columns.start + stem.len());
            self.is_use(source, span, kind).then_some(Name { span, kind, mark, scope })
        })
    }

    fn scope(self, line: u32) -> Range<u32> {
        let starts = self.program.marks.iter().filter(|it| it.kind == MarkKind::Scope).map(|it| it.origin.line);
        let start = starts.clone().filter(|&start| start <= line).max();
        start.unwrap_or(0)..starts.filter(|&start| start > line).min().unwrap_or(u32::MAX)
    }

    /// Whether a word that is spelled like a name stands for it.
    pub(super) fn is_use(self, source: &Source, span: Span, kind: NameKind) -> bool {
        let text = source.line(span.line);
        let (before, after) = (&text[..span.start as usize], &text[span.end as usize..]);
        let is_parameter = before.ends_with('\\');
        let in_brackets = before.rfind('[') > before.rfind(']');
        let is_modifier = kind == NameKind::Symbol && after.starts_with(':') && !in_brackets;
        let leader = self.analysis.target().isa.comment_leader(self.analysis.document.source());
        !is_parameter && !is_modifier && !ends_in_comment(before, leader)
    }

    fn with_source<T>(self, file: Option<&Path>, read: impl FnOnce(&Source) -> T) -> Option<T> {
        match file {
            None => Some(read(self.analysis.document.source())),
            Some(path) => self.analysis.document.options().settings.files.read(path).ok().map(|it| read(&it)),
        }
    }

    /// Where a mark's name is written, be that in a macro's body or in an include.
    pub(super) fn place(self, mark: &Mark) -> Place {
        let origin = mark.origin;
        let Some(expansion) = self.program.expansion(origin) else {
            return Span::new(origin.line, origin.start.into()..origin.end.into()).into();
        };
        let (file, line) = (expansion.frame.as_ref().and_then(|frame| frame.file.clone()), expansion.line);
        let find = |source: &Source| match words(source.line(line)).find(|(_, word)| mark.name == *word) {
            Some((column, word)) => Span::new(line, column..column + word.len()),
            None => source.trimmed(line),
        };
        Place { span: self.with_source(file.as_deref(), find).unwrap_or(Span::new(line, 0..0)), file }
    }

    pub fn definition(self, name: &Name) -> Place {
        self.place(name.mark)
    }

    /// The checked file, as `None`, and its includes.
    fn files(self) -> impl Iterator<Item = Option<Arc<Path>>> {
        let includes = self.program.marks.iter().filter(|mark| mark.kind == MarkKind::Include);
        let mut names: Vec<&str> = includes.map(|mark| mark.name.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        [None].into_iter().chain(names.into_iter().map(|name| Some(Path::new(name).into())))
    }

    /// Every place of a name, in the checked file and its includes.
    pub fn references(self, name: &Name) -> Vec<Place> {
        let mut places = Vec::new();
        for file in self.files() {
            let spans = self
                .with_source(file.as_deref(), |source| self.occurrences(source, name, 0..u32::MAX))
                .unwrap_or_default();
            places.extend(spans.into_iter().map(|span| Place { file: file.clone(), span }));
        }
        places
    }

    /// The places of a name on these lines of the checked file or of one of its includes.
    pub fn occurrences(self, source: &Source, name: &Name, lines: Range<u32>) -> Vec<Span> {
        let scope = if std::ptr::eq(source, self.analysis.document.source()) { &name.scope } else { &(0..u32::MAX) };
        let longer = |mark: &&Mark| mark.name.strip_prefix(name.text()).is_some_and(|rest| rest.starts_with('.'));
        let longer: Vec<&Mark> = self.program.marks.iter().filter(longer).collect();
        let (finder, mut spans) = (memchr::memmem::Finder::new(name.text()), Vec::new());
        let (mut line, end) = (lines.start.max(scope.start), source.line_start(lines.end.min(scope.end)));
        while let Some(offset) =
            source.text().as_bytes().get(source.line_start(line)..end).and_then(|it| finder.find(it))
        {
            line = source.line_at(source.line_start(line) + offset);
            for (column, word) in words(readable(source, line)) {
                let is_it = word.strip_prefix(name.text()).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
                let span = Span::new(line, column..column + name.text().len());
                if is_it && longer.iter().all(|mark| mark.name != word) && self.is_use(source, span, name.kind) {
                    spans.push(span);
                }
            }
            line += 1;
        }
        spans
    }

    /// The places to put `new` in, or why the name cannot be changed to that.
    pub fn rename(self, name: &Name, new: &str) -> Result<Vec<Place>, String> {
        if !is_identifier(new) {
            return Err(format!("`{new}` is not a name: use letters, digits, `_`, `.` and `$`, and no digit first"));
        }
        let defines = |mark: &&Mark| mark.name == new && NameKind::of(mark).is_some();
        if self.program.marks.iter().filter(defines).any(|mark| name.scope.contains(&mark.origin.line)) {
            return Err(format!("`{new}` is already defined"));
        }
        let hides_it = |source: &Source| {
            let mut long =
                (0..source.line_count()).map(|line| source.line(line)).filter(|it| it.len() > MAX_LINE_BYTES);
            long.any(|line| line.contains(name.text()))
        };
        if self.files().any(|file| self.with_source(file.as_deref(), hides_it) == Some(true)) {
            return Err(format!(
                "`{}` may stand on a line of over {MAX_LINE_BYTES} bytes, which is not searched",
                name.text()
            ));
        }
        let (places, definition) = (self.references(name), self.definition(name));
        if !places.iter().any(|it| (&it.file, it.span.line) == (&definition.file, definition.span.line)) {
            return Err(format!("`{}` is put together by a macro; rename it there", name.text()));
        }
        Ok(places)
    }
}

/// Compilers define symbols such as `kernel.num_vgpr` by the dozen, for the assembler alone.
pub(super) fn is_generated(name: &str, kind: NameKind) -> bool {
    kind == NameKind::Symbol && name.trim_start_matches('.').contains('.')
}

fn is_identifier(word: &str) -> bool {
    word.starts_with(|c: char| !c.is_ascii_digit()) && word.chars().all(is_word_char)
}
