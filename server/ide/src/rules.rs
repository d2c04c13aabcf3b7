//! The rules about settings and `gpuasm:` comments.

gpuasm_analysis::rules! {
    UNCERTAIN_TARGET = "uncertain-target", Info;
    UNUSED_ALLOW = "unused-allow", Hint;
}
