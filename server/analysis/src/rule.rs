//! Rules: the kinds of finding.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// On some path the hardware may compute a wrong result or hang, or the text is invalid.
    Error,
    /// Probably wrong but depends on intent, or a line could not be analysed.
    Warning,
    Info,
    Hint,
}

impl Severity {
    /// Errors and warnings: what correct compiler output never gets, and what `fix` repairs.
    pub fn is_alarm(self) -> bool {
        self <= Self::Warning
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
            Self::Hint => "hint",
        }
    }
}

#[derive(Debug)]
pub struct Rule {
    pub code: &'static str,
    pub severity: Severity,
    /// The Markdown of `docs/rules/CODE.md`.
    pub page: &'static str,
}

impl Rule {
    /// The page's first paragraph, on one line.
    pub fn summary(&self) -> String {
        self.page.lines().skip(2).take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.code == other.code
    }
}

/// Declares rules as statics, and `ALL`, the list of them. Each needs its page in `docs/rules`.
#[macro_export]
macro_rules! rules {
    ($($name:ident = $code:literal, $severity:ident;)*) => {
        $(pub static $name: $crate::Rule = $crate::Rule {
            code: $code,
            severity: $crate::Severity::$severity,
            page: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/rules/", $code, ".md")),
        };)*
        pub static ALL: &[&$crate::Rule] = &[$(&$name),*];
    };
}
