//! The rules about settings, `gpuasm:` comments and speed.

gpuasm_analysis::rules! {
    UNCERTAIN_TARGET = "uncertain-target", Info;
    EARLY_WAIT = "early-wait", Hint;
    NEEDLESS_PADDING = "needless-padding", Hint;
    UNUSED_ALLOW = "unused-allow", Hint;
    LOOP_STALL = "loop-stall", Info;
}
