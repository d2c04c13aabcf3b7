//! The tree-sitter grammar of NVIDIA SASS.

use tree_sitter_language::LanguageFn;

unsafe extern "C" {
    fn tree_sitter_nvsass() -> *const ();
}

// SAFETY: the function is the one that the tree-sitter CLI generated for this grammar.
pub const LANGUAGE: LanguageFn = unsafe { LanguageFn::from_raw(tree_sitter_nvsass) };
