// `run` of filter_mark.cl on 157 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, GLOBAL u64* operand1, Span span1, u64 operand2
#define ARGUMENTS , operand0, span0, operand1, span1, operand2
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1)
#define INPUT_TYPE float
#define KEEPS_TYPE u8
#define MASKS_TYPE u64
#define MASKS_AT(i) operand1[(i) - span1.first]
#define LENGTH_TYPE u64
#define LENGTH operand2
#define WORD 64

FUNCTION float input_at(Fault* fault, u64 i_ PARAMETERS) {
    return operand0[i_ - span0.first];
}

FUNCTION u8 kernel_fn(float x_) {
    return x_ > 0.0f && x_ < 9.0f;
}

FUNCTION u8 keeps(Fault* fault, float argument_ PARAMETERS) {
    return kernel_fn(argument_);
}

// `run` of scan_segments.cl on 1 blocks of threads
#define PARAMETERS , GLOBAL u64* operand0, Span span0, GLOBAL u64* operand1, Span span1, GLOBAL u64* operand2, Span span2, u64 operand3, u64 operand4, u64 operand5
#define ARGUMENTS , operand0, span0, operand1, span1, operand2, span2, operand3, operand4, operand5
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1) || inherit(faults, slot, span2)
#define INPUT_TYPE u64
#define COMBINE_TYPE u64
#define OUTPUT_TYPE u64
#define OUTPUT_AT(i) operand1[(i) - span1.first]
#define TOTALS_TYPE u64
#define TOTALS_AT(i) operand2[(i) - span2.first]
#define LENGTH_TYPE u64
#define LENGTH operand3
#define SEGMENT_TYPE u64
#define SEGMENT operand4
#define EXCLUSIVE_TYPE u64
#define EXCLUSIVE operand5
#define ROWS 32
#define CHUNK 32

FUNCTION u64 kernel_fn(u64 mask_) {
    return (u64)(u32)COUNT_ONES_64(mask_);
}

FUNCTION u64 input_at(Fault* fault, u64 i_ PARAMETERS) {
    return kernel_fn(operand0[i_ - span0.first]);
}

FUNCTION u64 kernel_fn2(u64 a_, u64 b_) {
    return a_ + b_;
}

FUNCTION u64 combine(Fault* fault, u64 argument_, u64 argument_2 PARAMETERS) {
    return kernel_fn2(argument_, argument_2);
}

// `run` of scan_totals.cl on 1 blocks of threads
#define PARAMETERS , GLOBAL u64* operand0, Span span0, u64 operand1, u64 operand2
#define ARGUMENTS , operand0, span0, operand1, operand2
#define INHERIT || inherit(faults, slot, span0)
#define COMBINE_TYPE u64
#define TOTALS_TYPE u64
#define TOTALS_AT(i) operand0[(i) - span0.first]
#define INITIAL_TYPE u64
#define INITIAL operand1
#define SEGMENTS_TYPE u64
#define SEGMENTS operand2
#define ROWS 32
#define CHUNK 32

FUNCTION u64 kernel_fn(u64 a_, u64 b_) {
    return a_ + b_;
}

FUNCTION u64 combine(Fault* fault, u64 argument_, u64 argument_2 PARAMETERS) {
    return kernel_fn(argument_, argument_2);
}

// `run` of scan_carries.cl on 157 threads
#define PARAMETERS , GLOBAL u64* operand0, Span span0, GLOBAL u64* operand1, Span span1, u64 operand2, u64 operand3
#define ARGUMENTS , operand0, span0, operand1, span1, operand2, operand3
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1)
#define COMBINE_TYPE u64
#define OUTPUT_TYPE u64
#define OUTPUT_AT(i) operand0[(i) - span0.first]
#define CARRIES_TYPE u64
#define CARRIES_AT(i) operand1[(i) - span1.first]
#define SEGMENT_TYPE u64
#define SEGMENT operand2
#define EXCLUSIVE_TYPE u64
#define EXCLUSIVE operand3

FUNCTION u64 kernel_fn(u64 a_, u64 b_) {
    return a_ + b_;
}

FUNCTION u64 combine(Fault* fault, u64 argument_, u64 argument_2 PARAMETERS) {
    return kernel_fn(argument_, argument_2);
}

// `run` of filter_compact.cl on 10048 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, GLOBAL u64* operand1, Span span1, GLOBAL u64* operand2, Span span2, GLOBAL float* operand3, Span span3
#define ARGUMENTS , operand0, span0, operand1, span1, operand2, span2, operand3, span3
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1) || inherit(faults, slot, span2) || inherit(faults, slot, span3)
#define INPUT_TYPE float
#define MASKS_TYPE u64
#define MASKS_AT(i) operand1[(i) - span1.first]
#define ENDS_TYPE u64
#define ENDS_AT(i) operand2[(i) - span2.first]
#define OUTPUT_TYPE float
#define OUTPUT_AT(i) operand3[(i) - span3.first]
#define WORD 64

FUNCTION float input_at(Fault* fault, u64 i_ PARAMETERS) {
    return operand0[i_ - span0.first];
}

