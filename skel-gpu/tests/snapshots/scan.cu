// `run` of scan_segments.cl on 2 blocks of threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, GLOBAL float* operand1, Span span1, GLOBAL float* operand2, Span span2, u64 operand3, u64 operand4, u64 operand5
#define ARGUMENTS , operand0, span0, operand1, span1, operand2, span2, operand3, operand4, operand5
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1) || inherit(faults, slot, span2)
#define INPUT_TYPE float
#define COMBINE_TYPE float
#define OUTPUT_TYPE float
#define OUTPUT_AT(i) operand1[(i) - span1.first]
#define TOTALS_TYPE float
#define TOTALS_AT(i) operand2[(i) - span2.first]
#define LENGTH_TYPE u64
#define LENGTH operand3
#define SEGMENT_TYPE u64
#define SEGMENT operand4
#define EXCLUSIVE_TYPE u64
#define EXCLUSIVE operand5
#define ROWS 32
#define CHUNK 32

FUNCTION float input_at(Fault* fault, u64 i_ PARAMETERS) {
    return operand0[i_ - span0.first];
}

FUNCTION float kernel_fn(float a_, float b_) {
    return a_ + b_;
}

FUNCTION float combine(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn(argument_, argument_2);
}

// `run` of scan_totals.cl on 1 blocks of threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, float operand1, u64 operand2
#define ARGUMENTS , operand0, span0, operand1, operand2
#define INHERIT || inherit(faults, slot, span0)
#define COMBINE_TYPE float
#define TOTALS_TYPE float
#define TOTALS_AT(i) operand0[(i) - span0.first]
#define INITIAL_TYPE float
#define INITIAL operand1
#define SEGMENTS_TYPE u64
#define SEGMENTS operand2
#define ROWS 32
#define CHUNK 32

FUNCTION float kernel_fn(float a_, float b_) {
    return a_ + b_;
}

FUNCTION float combine(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn(argument_, argument_2);
}

// `run` of scan_carries.cl on 10000 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, GLOBAL float* operand1, Span span1, u64 operand2, u64 operand3
#define ARGUMENTS , operand0, span0, operand1, span1, operand2, operand3
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1)
#define COMBINE_TYPE float
#define OUTPUT_TYPE float
#define OUTPUT_AT(i) operand0[(i) - span0.first]
#define CARRIES_TYPE float
#define CARRIES_AT(i) operand1[(i) - span1.first]
#define SEGMENT_TYPE u64
#define SEGMENT operand2
#define EXCLUSIVE_TYPE u64
#define EXCLUSIVE operand3

FUNCTION float kernel_fn(float a_, float b_) {
    return a_ + b_;
}

FUNCTION float combine(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn(argument_, argument_2);
}

