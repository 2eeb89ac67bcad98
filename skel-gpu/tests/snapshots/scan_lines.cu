// `run` of spans_through_tiles.cl on 1 blocks of 256 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, float operand1, GLOBAL float* operand2, Span span2, u64 operand3, u64 operand4, u64 operand5, u64 operand6
#define ARGUMENTS , operand0, span0, operand1, operand2, span2, operand3, operand4, operand5, operand6
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span2)
#define INPUT_TYPE float
#define INITIAL_TYPE float
#define INITIAL operand1
#define COMBINE_TYPE float
#define OUTPUT_TYPE float
#define CELL(row, col) 
#define LINES ((idx)operand3)
#define OVER_LINES(n) divide(n, operand3)
#define LENGTH ((idx)operand4)
#define OVER_LENGTH(n) divide(n, operand4)
#define SPAN ((idx)operand5)
#define OVER_SPAN(n) divide(n, operand5)
#define SPANS ((idx)operand6)
#define OVER_SPANS(n) divide(n, operand6)
#define ALONG_ROWS 1
#define IS_ONE_FOLD 0
#define GIVES_TOTALS 1
#define HAS_CARRIES 0
#define THREADS 256
#define CHUNK 16

FUNCTION float input_at(Fault* fault, u32 i_ PARAMETERS) {
    return operand0[(i32)i_ - (i32)span0.first];
}

FUNCTION float kernel_fn(float a_, float b_) {
    return a_ + b_;
}

FUNCTION float combine(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn(argument_, argument_2);
}

FUNCTION void store_output(Fault* fault, u32 i_, float value_ PARAMETERS) {
    operand2[(i32)i_ - (i32)span2.first] = value_;
}

// `run` of spans_in_threads.cl on 10 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, float operand1, GLOBAL float* operand2, Span span2, u64 operand3, u64 operand4, u64 operand5, u64 operand6
#define ARGUMENTS , operand0, span0, operand1, operand2, span2, operand3, operand4, operand5, operand6
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span2)
#define INPUT_TYPE float
#define INITIAL_TYPE float
#define INITIAL operand1
#define COMBINE_TYPE float
#define OUTPUT_TYPE float
#define CELL(row, col) 
#define LINES ((idx)operand3)
#define OVER_LINES(n) divide(n, operand3)
#define LENGTH ((idx)operand4)
#define OVER_LENGTH(n) divide(n, operand4)
#define SPAN ((idx)operand5)
#define OVER_SPAN(n) divide(n, operand5)
#define SPANS ((idx)operand6)
#define OVER_SPANS(n) divide(n, operand6)
#define ALONG_ROWS 1
#define IS_ONE_FOLD 1
#define GIVES_TOTALS 0
#define HAS_CARRIES 0
#define IN_FLIGHT 1

FUNCTION float input_at(Fault* fault, u32 i_ PARAMETERS) {
    return operand0[(i32)i_ - (i32)span0.first];
}

FUNCTION float kernel_fn(float a_, float b_) {
    return a_ + b_;
}

FUNCTION float combine(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn(argument_, argument_2);
}

FUNCTION void store_output(Fault* fault, u32 i_, float value_ PARAMETERS) {
    operand2[(i32)i_ - (i32)span2.first] = value_;
}

// `run` of spans_through_tiles.cl on 1 blocks of 256 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, float operand1, GLOBAL float* operand2, Span span2, GLOBAL float* operand3, Span span3, u64 operand4, u64 operand5, u64 operand6, u64 operand7
#define ARGUMENTS , operand0, span0, operand1, operand2, span2, operand3, span3, operand4, operand5, operand6, operand7
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span2) || inherit(faults, slot, span3)
#define INPUT_TYPE float
#define INITIAL_TYPE float
#define INITIAL operand1
#define COMBINE_TYPE float
#define CARRIES_TYPE float
#define CARRIES_AT(i) operand2[(i) - span2.first]
#define OUTPUT_TYPE float
#define CELL(row, col) 
#define LINES ((idx)operand4)
#define OVER_LINES(n) divide(n, operand4)
#define LENGTH ((idx)operand5)
#define OVER_LENGTH(n) divide(n, operand5)
#define SPAN ((idx)operand6)
#define OVER_SPAN(n) divide(n, operand6)
#define SPANS ((idx)operand7)
#define OVER_SPANS(n) divide(n, operand7)
#define ALONG_ROWS 1
#define IS_ONE_FOLD 0
#define GIVES_TOTALS 0
#define HAS_CARRIES 1
#define THREADS 256
#define CHUNK 16

FUNCTION float input_at(Fault* fault, u32 i_ PARAMETERS) {
    return operand0[(i32)i_ - (i32)span0.first];
}

FUNCTION float kernel_fn(float a_, float b_) {
    return a_ + b_;
}

FUNCTION float combine(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn(argument_, argument_2);
}

FUNCTION void store_output(Fault* fault, u32 i_, float value_ PARAMETERS) {
    operand3[(i32)i_ - (i32)span3.first] = value_;
}

