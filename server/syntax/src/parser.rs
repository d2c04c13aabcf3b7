//! Parses single lines with tree-sitter, once per shape.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use rustc_hash::FxHashMap;
use tree_sitter::{Language, Parser};
use tree_sitter_language::LanguageFn;

use crate::shape::Shape;

pub const MAX_LINE_BYTES: usize = 60_000;
/// How deep a line's syntax tree may be, so that walking it by recursion is safe.
pub const MAX_NESTING: usize = 500;
/// The cache starts afresh at this size, so that typing for hours does not grow it.
const MAX_CACHE_BYTES: usize = 4 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ParseError {
    TooLong,
    TooDeep,
    /// The columns of the first text that the grammar rejects; empty where something is missing.
    Invalid(Range<usize>),
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooLong => write!(f, "this statement is longer than the limit of {MAX_LINE_BYTES} bytes"),
            Self::TooDeep => write!(f, "this statement nests deeper than the limit of {MAX_NESTING} levels"),
            Self::Invalid(columns) if columns.is_empty() => write!(f, "this statement is incomplete"),
            Self::Invalid(_) => write!(f, "this is not valid syntax"),
        }
    }
}

/// A node in preorder, with columns in the shape.
#[derive(Clone, Copy)]
struct Flat<K> {
    kind: K,
    start: u16,
    end: u16,
    descendants: u32,
}

/// `K` is an enum of the node kinds that the caller wants, parsed from their names in the grammar
/// (anonymous tokens such as `+` too). Other nodes are left out, and their children take their place.
pub struct LineParser<K> {
    parser: Parser,
    kinds: Vec<Option<K>>,
    shape: Shape,
    nodes: Vec<Flat<K>>,
    cache: FxHashMap<Box<[u8]>, Result<Range<usize>, ParseError>>,
    cached_bytes: usize,
}

impl<K: Copy + FromStr> LineParser<K> {
    pub fn new(grammar: LanguageFn) -> Self {
        let language = Language::new(grammar);
        let mut parser = Parser::new();
        parser.set_language(&language).expect("the committed parsers match the tree-sitter library");
        let kind = |id| language.node_kind_for_id(id as u16)?.parse().ok();
        let kinds = (0..language.node_kind_count()).map(kind).collect();
        Self {
            parser,
            kinds,
            shape: Shape::new(false),
            nodes: Vec::new(),
            cache: FxHashMap::default(),
            cached_bytes: 0,
        }
    }

    /// The top nodes of `line`, which has no line ending. The grammar is given the line's shape and a newline.
    pub fn parse<'a>(&'a mut self, line: &'a str) -> Result<Children<'a, K>, ParseError> {
        if line.len() > MAX_LINE_BYTES {
            return Err(ParseError::TooLong);
        }
        self.shape.fold(line.as_bytes(), 0);
        let parsed = match self.cache.get(self.shape.bytes()) {
            Some(parsed) => parsed.clone(),
            None => self.parse_new_shape(),
        };
        let columns = self.shape.columns();
        match parsed {
            Ok(nodes) => Ok(Children { nodes: &self.nodes[nodes], line, columns }),
            Err(ParseError::Invalid(at)) => Err(ParseError::Invalid(columns[at.start].into()..columns[at.end].into())),
            Err(error) => Err(error),
        }
    }

    #[cold]
    fn parse_new_shape(&mut self) -> Result<Range<usize>, ParseError> {
        if self.cached_bytes + size_of_val(&self.nodes[..]) > MAX_CACHE_BYTES {
            self.cache.clear();
            self.nodes.clear();
            self.cached_bytes = 0;
        }
        let text = [self.shape.bytes(), b"\n"].concat();
        let tree = self.parser.parse(&text, None).expect("the parser has a language and no timeout");
        let (root, first) = (tree.root_node(), self.nodes.len());
        let parsed = if root.has_error() {
            let fault = first_fault(root).byte_range();
            Err(ParseError::Invalid(fault.start.min(text.len() - 1)..fault.end.min(text.len() - 1)))
        } else {
            self.flatten_children(&mut root.walk(), 0).map(|()| first..self.nodes.len())
        };
        self.cached_bytes += text.len() + 64;
        self.cache.insert(self.shape.bytes().into(), parsed.clone());
        parsed
    }

    fn flatten_children(&mut self, cursor: &mut tree_sitter::TreeCursor, depth: usize) -> Result<(), ParseError> {
        if depth > MAX_NESTING {
            return Err(ParseError::TooDeep);
        }
        if !cursor.goto_first_child() {
            return Ok(());
        }
        loop {
            let (node, index) = (cursor.node(), self.nodes.len());
            let kind = self.kinds.get(usize::from(node.kind_id())).copied().flatten();
            if let Some(kind) = kind {
                let column = |byte: usize| byte.min(self.shape.bytes().len()) as u16;
                let (start, end) = (column(node.start_byte()), column(node.end_byte()));
                self.nodes.push(Flat { kind, start, end, descendants: 0 });
            }
            self.flatten_children(cursor, depth + 1)?;
            if kind.is_some() {
                self.nodes[index].descendants = (self.nodes.len() - index - 1) as u32;
            }
            if !cursor.goto_next_sibling() {
                cursor.goto_parent();
                return Ok(());
            }
        }
    }
}

fn first_fault(mut node: tree_sitter::Node) -> tree_sitter::Node {
    while !node.is_error()
        && let Some(child) = node.children(&mut node.walk()).find(tree_sitter::Node::has_error)
    {
        node = child;
    }
    node
}

#[derive(Clone, Copy)]
pub struct Node<'a, K> {
    flat: &'a Flat<K>,
    children: Children<'a, K>,
}

impl<'a, K: Copy> Node<'a, K> {
    #[inline]
    pub fn kind(&self) -> K {
        self.flat.kind
    }

    /// Byte columns in the text that was parsed.
    #[inline]
    pub fn range(&self) -> Range<usize> {
        let column = |in_shape: u16| usize::from(self.children.columns[usize::from(in_shape)]);
        column(self.flat.start)..column(self.flat.end)
    }

    #[inline]
    pub fn text(&self) -> &'a str {
        self.children.line.get(self.range()).unwrap_or_default()
    }

    #[inline]
    pub fn children(&self) -> Children<'a, K> {
        self.children
    }

    /// The first child of this kind.
    #[inline]
    pub fn child(&self, kind: K) -> Option<Self>
    where
        K: PartialEq,
    {
        self.children().find(|child| child.kind() == kind)
    }
}

/// Sibling nodes, in text order.
#[derive(Clone, Copy)]
pub struct Children<'a, K> {
    nodes: &'a [Flat<K>],
    line: &'a str,
    columns: &'a [u16],
}

impl<'a, K: Copy> Iterator for Children<'a, K> {
    type Item = Node<'a, K>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (flat, rest) = self.nodes.split_first()?;
        let (descendants, siblings) = rest.split_at(flat.descendants as usize);
        self.nodes = siblings;
        Some(Node { flat, children: Children { nodes: descendants, ..*self } })
    }
}
