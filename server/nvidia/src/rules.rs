//! NVIDIA's own rules.

gpuasm_analysis::rules! {
    SHORT_STALL = "short-stall", Error;
    INVALID_CONTROL = "invalid-control", Error;
    INVALID_YIELD = "invalid-yield", Error;
    AMBIGUOUS_NOTATION = "ambiguous-notation", Warning;
    TRUNCATED_LISTING = "truncated-listing", Warning;
    NO_CONTROL_BITS = "no-control-bits", Info;
}
