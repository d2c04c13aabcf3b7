//! The rules that every vendor shares.

gpuasm_analysis::rules! {
    MISSING_WAIT = "missing-wait", Error;
    INVALID_SYNTAX = "invalid-syntax", Error;
    UNKNOWN_LABEL = "unknown-label", Error;
    UNDEFINED_SYMBOL = "undefined-symbol", Error;
    MISSING_INCLUDE = "missing-include", Error;
    LIMIT = "limit", Error;
    UNANALYSED = "unanalysed", Warning;
    NEEDLESS_WAIT = "needless-wait", Hint;
}
