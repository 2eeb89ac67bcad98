// `run` of cut.cl on 128 threads
#define PARAMETERS , GLOBAL u32* operand0, Span span0, GLOBAL u64* operand1, Span span1, u64 operand2, u64 operand3, u64 operand4
#define ARGUMENTS , operand0, span0, operand1, span1, operand2, operand3, operand4
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1)
#define OFFSETS_TYPE u32
#define CUTS_TYPE u64
#define CUTS_AT(i) operand1[(i) - span1.first]
#define CELL(row, col) 
#define RUN 256
#define SLOTS 4
#define MARKS 4
#define LENGTH ((idx)operand2)
#define OVER_LENGTH(n) divide(n, operand2)
#define SEGMENTS ((idx)operand3)
#define OVER_SEGMENTS(n) divide(n, operand3)
#define CHECKED ((idx)operand4)
#define OVER_CHECKED(n) divide(n, operand4)
#define MUST_COVER 1
#define TEAM 32
#define FALLING 1
#define OVERRUNNING 2
#define UNCOVERED 3

FUNCTION u32 offsets_at(Fault* fault, u32 i_ PARAMETERS) {
    return operand0[(i32)i_ - (i32)span0.first];
}

// `run` of fold.cl on 3 blocks of 128 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, u64 operand1, float operand2, GLOBAL u32* operand3, Span span3, GLOBAL u64* operand4, Span span4, GLOBAL float* operand5, Span span5, GLOBAL u64* operand6, Span span6, GLOBAL float* operand7, Span span7, GLOBAL float* operand8, Span span8
#define ARGUMENTS , operand0, span0, operand1, operand2, operand3, span3, operand4, span4, operand5, span5, operand6, span6, operand7, span7, operand8, span8
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span3) || inherit(faults, slot, span4) || inherit(faults, slot, span5) || inherit(faults, slot, span6) || inherit(faults, slot, span7) || inherit(faults, slot, span8)
#define INPUT_TYPE float
#define INITIALS_TYPE float
#define OFFSETS_TYPE u32
#define CUTS_TYPE u64
#define CUTS_AT(i) operand4[(i) - span4.first]
#define COMBINE_TYPE float
#define OUTPUT_TYPE float
#define OUTPUT_AT(i) operand5[(i) - span5.first]
#define MARKS_TYPE u64
#define MARKS_AT(i) operand6[(i) - span6.first]
#define HEADS_TYPE float
#define HEADS_AT(i) operand7[(i) - span7.first]
#define TAILS_TYPE float
#define TAILS_AT(i) operand8[(i) - span8.first]
#define CELL(row, col) 
#define RUN 256
#define SLOTS 4
#define MARKS 4
#define THREADS 128
#define CELLS 1320
#define IN_FLIGHT 1
#define IS_SCAN 1
#define HAS_INITIALS 1

FUNCTION float input_at(Fault* fault, u32 i_ PARAMETERS) {
    return operand0[(i32)i_ - (i32)span0.first];
}

FUNCTION float kernel_fn(float value_, u64 item_) {
    return value_;
}

FUNCTION float initials_at(Fault* fault, u32 i_ PARAMETERS) {
    return kernel_fn(operand2, (u64)i_);
}

FUNCTION u32 offsets_at(Fault* fault, u32 i_ PARAMETERS) {
    return operand3[(i32)i_ - (i32)span3.first];
}

FUNCTION float kernel_fn2(float a_, float b_) {
    return a_ + b_;
}

FUNCTION float combine(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn2(argument_, argument_2);
}

// `run` of join_tails.cl on 12 threads
#define PARAMETERS , GLOBAL u64* operand0, Span span0, GLOBAL float* operand1, Span span1, GLOBAL float* operand2, Span span2
#define ARGUMENTS , operand0, span0, operand1, span1, operand2, span2
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1) || inherit(faults, slot, span2)
#define MARKS_TYPE u64
#define MARKS_AT(i) operand0[(i) - span0.first]
#define HEADS_TYPE float
#define HEADS_AT(i) operand1[(i) - span1.first]
#define COMBINE_TYPE float
#define TAILS_TYPE float
#define TAILS_AT(i) operand2[(i) - span2.first]
#define CELL(row, col) 
#define RUN 256
#define SLOTS 4
#define MARKS 4
#define IS_SCAN 1

FUNCTION float kernel_fn(float a_, float b_) {
    return a_ + b_;
}

FUNCTION float combine(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn(argument_, argument_2);
}

// `run` of carry.cl on 3072 threads
#define PARAMETERS , GLOBAL u64* operand0, Span span0, GLOBAL float* operand1, Span span1, GLOBAL float* operand2, Span span2
#define ARGUMENTS , operand0, span0, operand1, span1, operand2, span2
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1) || inherit(faults, slot, span2)
#define MARKS_TYPE u64
#define MARKS_AT(i) operand0[(i) - span0.first]
#define TAILS_TYPE float
#define TAILS_AT(i) operand1[(i) - span1.first]
#define COMBINE_TYPE float
#define OUTPUT_TYPE float
#define OUTPUT_AT(i) operand2[(i) - span2.first]
#define CELL(row, col) 
#define RUN 256
#define SLOTS 4
#define MARKS 4

FUNCTION float kernel_fn(float a_, float b_) {
    return a_ + b_;
}

FUNCTION float combine(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn(argument_, argument_2);
}

