//! Lowers each kind of statement once, and stamps out the others of its kind with their own registers.
//!
//! Statements are of one kind if they differ only in the numbers of operands that the vendor says may vary, and those
//! are of the same class. Like names, kinds are told apart by 64-bit hashes. With debug assertions every other statement
//! is lowered all the same, and has to equal its stamp.

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use foldhash::quality::FixedState;
use gpuasm_analysis::{Access, Extent, Instr, MarkKind, Program, Regs, Sync};
use gpuasm_syntax::Shape;
use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;

const MAX_STATEMENT_BYTES: usize = 256;
/// The cache starts afresh at this size, so that typing for hours does not grow it.
const MAX_STENCILS: usize = 8192;
/// One more than a statement may have operands. Accesses that follow no operand are given the last.
const LANES: usize = 16;

/// What the text of an operand that varies comes to.
#[derive(Clone, Copy, Default)]
pub struct Value {
    /// All that lowering makes of it, but for the rest of these fields.
    pub class: u64,
    /// From its first register, with which its accesses move, to where they must end to be of this class.
    pub room: Regs,
    /// The bits that it sets in `Instr::detail`.
    pub detail: u64,
}

pub trait OperandReader {
    type Role;

    fn read(&self, role: Self::Role, text: &str) -> Option<Value>;
}

/// The columns of each operand that may vary, and how the vendor reads it. With no role, its numbers mean nothing.
pub type Operands<R> = SmallVec<[(Range<u16>, Option<R>); 8]>;

/// Where the statements of one shape differ. All columns here are those of the shape.
#[derive(PartialEq)]
struct Layout<R> {
    operands: Vec<(Range<u16>, R)>,
    /// The numbers and components that are in no operand, and so have to be the same.
    fixed: Vec<u16>,
}

/// An instruction whose operands all have their first register at 0. Registers wrap.
struct Stencil {
    instr: Instr,
    /// Each with the operand that it follows.
    accesses: Box<[(Access, u8)]>,
    /// Where the accesses of each operand end.
    reach: Box<[u16]>,
    syncs: Box<[Sync]>,
    target: Option<Range<u16>>,
}

/// The values of a statement's operands.
#[derive(Default)]
struct Values {
    rooms: [Regs; LANES],
    detail: u64,
}

/// A statement's shape, with its first word as it is.
struct Outline {
    word_len: usize,
    shape: Shape,
    hash: u64,
}

impl Outline {
    #[inline]
    fn trace(&mut self, statement: &[u8]) {
        self.word_len = memchr::memchr2(b' ', b'\t', statement).unwrap_or(statement.len()).min(Shape::MAX_KEPT);
        self.shape.fold(statement, self.word_len);
        let mut hasher = FixedState::default().build_hasher();
        hasher.write(self.shape.bytes());
        self.hash = hasher.finish();
    }

    #[inline]
    fn span(&self, columns: &Range<u16>) -> Range<usize> {
        self.shape.column(columns.start).into()..self.shape.column(columns.end).into()
    }

    fn in_shape(&self, columns: Range<u16>) -> Option<Range<u16>> {
        let column = |column: u16| Some(self.shape.columns().binary_search(&column).ok()? as u16);
        Some(column(columns.start)?..column(columns.end)?)
    }

    fn layout<R>(&self, operands: Operands<R>) -> Option<Layout<R>> {
        let placed = operands.into_iter().map(|(columns, role)| Some((self.in_shape(columns)?, role)));
        let operands: Operands<R> = placed.collect::<Option<_>>()?;
        let is_fixed = |&(column, &byte): &(u16, &u8)| match operands.iter().find(|(it, _)| it.contains(&column)) {
            Some((_, Some(_))) => false,
            Some((_, None)) => self.shape.is_component(byte),
            None => byte == b'0' || self.shape.is_component(byte),
        };
        let fixed =
            (0..).zip(self.shape.bytes()).skip(self.word_len).filter(is_fixed).map(|(column, _)| column).collect();
        let operands: Vec<_> = operands.into_iter().filter_map(|(columns, role)| Some((columns, role?))).collect();
        (operands.len() < LANES).then_some(Layout { operands, fixed })
    }

    /// Fills in the values, and returns the hash of the statement's kind.
    #[inline(always)]
    fn read<R: Copy>(
        &self,
        layout: &Layout<R>,
        (statement, context): (&str, u64),
        reader: &impl OperandReader<Role = R>,
        values: &mut Values,
    ) -> Option<u64> {
        let mut kind = FxHasher::default();
        kind.write_u64(self.hash);
        kind.write_u64(context);
        for (place, (columns, role)) in values.rooms.iter_mut().zip(&layout.operands) {
            let Value { class, room, detail } = reader.read(*role, statement.get(self.span(columns))?)?;
            kind.write_u64(class);
            (*place, values.detail) = (room, values.detail | detail);
        }
        for &column in &layout.fixed {
            kind.write(&statement.as_bytes()[self.span(&(column..column + 1))]);
        }
        Some(kind.finish())
    }
}

/// `R` is the vendor's choice of ways to read an operand.
pub struct Stencils<R> {
    outline: Outline,
    layouts: FxHashMap<u64, Layout<R>>,
    stencils: FxHashMap<u64, Stencil>,
    verifies: bool,
    /// What would have been stamped for the statement that is being verified.
    withheld: Option<Program>,
}

/// A statement that has no stencil yet, and that has to be lowered.
pub struct Unstamped<'a> {
    statement: &'a str,
    context: u64,
    from: Extent,
}

impl<R: Copy + PartialEq> Stencils<R> {
    /// `with_components` lets the letters `w` to `z` vary in an operand, as its numbers do.
    pub fn new(with_components: bool) -> Self {
        let outline = Outline { word_len: 0, shape: Shape::new(with_components), hash: 0 };
        Self { outline, layouts: FxHashMap::default(), stencils: FxHashMap::default(), verifies: false, withheld: None }
    }

    /// Pushes the statement's instruction, with the origin and address of `blank`. `context` holds all that lowering
    /// depends on besides the text and `blank`, in 40 bits. After an error, lower it and call `learn`.
    #[inline(always)]
    pub fn stamp<'a>(
        &mut self,
        statement: &'a str,
        context: u64,
        blank: &Instr,
        reader: &impl OperandReader<Role = R>,
        out: &mut Program,
    ) -> Result<(), Unstamped<'a>> {
        let context = context << 24 | u64::from(blank.flags.bits()) << 16 | u64::from(blank.chip.0);
        self.verifies = cfg!(debug_assertions) && !self.verifies;
        if cfg!(debug_assertions) && self.verifies {
            let mut withheld = Program::default();
            self.withheld = self.try_stamp(statement, context, blank, reader, &mut withheld).map(|()| withheld);
        } else if self.try_stamp(statement, context, blank, reader, out).is_some() {
            return Ok(());
        }
        Err(Unstamped { statement, context, from: out.extent() })
    }

    #[inline(always)]
    fn try_stamp(
        &mut self,
        statement: &str,
        context: u64,
        blank: &Instr,
        reader: &impl OperandReader<Role = R>,
        out: &mut Program,
    ) -> Option<()> {
        self.outline.trace(Some(statement.as_bytes()).filter(|it| it.len() <= MAX_STATEMENT_BYTES)?);
        let (outline, mut values) = (&self.outline, Values::default());
        let kind = outline.read(self.layouts.get(&outline.hash)?, (statement, context), reader, &mut values)?;
        let stencil = self.stencils.get(&kind)?;
        stencil.reach.iter().zip(&values.rooms).all(|(&reach, room)| reach <= room.len()).then_some(())?;
        if let Some(name) = stencil.target.as_ref().map(|columns| outline.span(columns)) {
            out.mark(blank.origin.part(name.clone()), MarkKind::Target, &statement[name]);
        }
        let mut instr = stencil.instr.clone();
        (instr.origin, instr.address, instr.detail) = (blank.origin, blank.address, instr.detail | values.detail);
        let placed = |&(access, lane): &(Access, u8)| Access {
            regs: moved(access.regs, values.rooms[usize::from(lane) % LANES].start),
            start: outline.shape.column(access.start),
            end: outline.shape.column(access.end),
            ..access
        };
        out.push(instr, stencil.accesses.iter().map(placed), &stencil.syncs);
        Some(())
    }

    /// Makes a stencil of what lowering has pushed. `operands` is `None` if lowering depended on more than `stamp`
    /// was given, or did more than push.
    #[inline(never)]
    pub fn learn(
        &mut self,
        lowered: Unstamped,
        operands: Option<Operands<R>>,
        reader: &impl OperandReader<Role = R>,
        out: &Program,
    ) {
        if let Some(withheld) = self.withheld.take() {
            let lowering = operands.and_then(|_| effects(out, lowered.from));
            assert_eq!(effects(&withheld, Extent::default()), lowering, "the stencil of {}", lowered.statement);
        } else if let Some(operands) = operands.filter(|_| lowered.statement.len() <= MAX_STATEMENT_BYTES) {
            self.cut(lowered, operands, reader, out);
        }
    }

    fn cut(
        &mut self,
        Unstamped { statement, context, from }: Unstamped,
        mut operands: Operands<R>,
        reader: &impl OperandReader<Role = R>,
        out: &Program,
    ) -> Option<()> {
        let (outline, (instr, marks)) = (&self.outline, out.only_since(from)?);
        let target = match marks {
            [] => None,
            [mark] if mark.kind == MarkKind::Target && !mark.origin.is_expanded() => {
                let name = mark.origin.start - instr.origin.start..mark.origin.end - instr.origin.start;
                // A number that is out of range may pass for a name, but others of its shape would not.
                let is_name = mark.name.chars().find(char::is_ascii_alphanumeric)?.is_ascii_alphabetic();
                (is_name && statement.get(name.start.into()..name.end.into())? == mark.name).then_some(())?;
                operands.push((name.clone(), None));
                Some(outline.in_shape(name)?)
            }
            _ => return None,
        };
        if self.stencils.len().max(self.layouts.len()) >= MAX_STENCILS {
            self.layouts.clear();
            self.stencils.clear();
        }
        let layout = outline.layout(operands)?;
        let (mut values, mut reach) = (Values::default(), [0; LANES]);
        let kind = outline.read(&layout, (statement, context), reader, &mut values)?;
        let unplaced = |access: &Access| {
            let Range { start, end } = outline.in_shape(access.start..access.end)?;
            let is_inside = |(_, (it, _)): &(usize, &(Range<u16>, R))| start <= it.start && it.end <= end;
            let mut inside = layout.operands.iter().enumerate().filter(is_inside);
            let lane = inside.next().map_or(LANES - 1, |(lane, _)| lane);
            let regs = moved(access.regs, values.rooms[lane].start.wrapping_neg());
            reach[lane] = reach[lane].max(regs.end);
            // An access that fills its room may have been cut short by it.
            let is_whole = (lane == LANES - 1 || regs.end < values.rooms[lane].len()) && inside.next().is_none();
            is_whole.then_some((Access { regs, start, end, ..*access }, lane as u8))
        };
        let accesses = out.accesses(instr).iter().map(unplaced).collect::<Option<_>>()?;
        let reach = reach[..layout.operands.len()].into();
        let mut stencil = Stencil { instr: instr.clone(), accesses, reach, syncs: out.syncs(instr).into(), target };
        stencil.instr.detail &= !values.detail;
        if self.layouts.get(&outline.hash).is_none_or(|known| *known == layout) {
            self.layouts.insert(outline.hash, layout);
            self.stencils.insert(kind, stencil);
        }
        Some(())
    }
}

/// All of the one instruction that was added since `from`, but for its place in the program.
fn effects(program: &Program, from: Extent) -> Option<String> {
    let (instr, marks) = program.only_since(from)?;
    let Instr { origin, address, chip, flow, flags, opcode, class, detail, .. } = instr;
    let marks: Vec<_> = marks.iter().map(|mark| (mark.origin, mark.kind, &mark.name)).collect();
    let fields = (origin, address, chip, flow, flags, opcode, class, detail);
    Some(format!("{fields:?} {:?} {:?} {marks:?}", program.accesses(instr), program.syncs(instr)))
}

#[inline]
fn moved(regs: Regs, by: u16) -> Regs {
    Regs { start: regs.start.wrapping_add(by), end: regs.end.wrapping_add(by) }
}
