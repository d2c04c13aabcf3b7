//! The rules that only AMD code has.

gpuasm_analysis::rules! {
    WAIT_STATES = "wait-states", Error;
    PIPELINE_HAZARD = "pipeline-hazard", Error;
    BARRIER_WAIT = "barrier-wait", Warning;
    LDS_DMA_WAIT = "lds-dma-wait", Warning;
    SCALAR_STORE_WAIT = "scalar-store-wait", Warning;
    INCOMPLETE_FENCE = "incomplete-fence", Error;
    CALL_BOUNDARY = "call-boundary", Warning;
    ENDLESS_LOOP = "endless-loop", Warning;
}
