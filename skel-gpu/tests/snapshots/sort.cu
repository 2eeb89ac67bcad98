// `run` of sort_tiles.cl on 2 blocks of 256 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, GLOBAL float* operand1, Span span1, GLOBAL float* operand2, Span span2, u64 operand3, u64 operand4, u64 operand5
#define ARGUMENTS , operand0, span0, operand1, span1, operand2, span2, operand3, operand4, operand5
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1) || inherit(faults, slot, span2)
#define INPUT_TYPE float
#define INPUT_AT(i) operand0[(i) - span0.first]
#define PRECEDES_TYPE u8
#define NEW_EVENS_TYPE float
#define NEW_EVENS_AT(i) operand1[(i) - span1.first]
#define NEW_ODDS_TYPE float
#define NEW_ODDS_AT(i) operand2[(i) - span2.first]
#define CELL(row, col) 
#define LENGTH ((idx)operand3)
#define OVER_LENGTH(n) divide(n, operand3)
#define TILE ((idx)operand4)
#define OVER_TILE(n) divide(n, operand4)
#define NEW_RUN ((idx)operand5)
#define OVER_NEW_RUN(n) divide(n, operand5)
#define LONGEST 2304
#define MERGED 9
#define THREADS 256
#define DISORDER 1

FUNCTION i32 ordinal_fn(i32 bits_) {
    return bits_ ^ ((bits_ >> ((u32)(u64)(32u - 1u) & 31u)) & 2147483647);
}

FUNCTION i8 cmp_fn(i32 a_, i32 b_) {
    return a_ < b_ ? -1 : b_ < a_ ? 1 : 0;
}

FUNCTION i8 total_cmp_fn(float a_, float b_) {
    i32 t1;
    i32 t2;
    t1 = ordinal_fn(F32_TO_BITS(a_));
    t2 = ordinal_fn(F32_TO_BITS(b_));
    return cmp_fn(t1, t2);
}

FUNCTION i8 kernel_fn(float a_, float b_) {
    return total_cmp_fn(a_, b_);
}

FUNCTION u8 is_among_fn(i8 order_) {
    i8 value_;
    i8 value_2;
    i8 value_3;
    value_ = -1;
    value_2 = -1;
    value_3 = order_;
    return value_ <= value_3 && value_3 <= value_2;
}

FUNCTION u8 kernel_fn2(float a_, float b_) {
    i8 t1;
    t1 = kernel_fn(a_, b_);
    return is_among_fn(t1);
}

FUNCTION u8 precedes(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn2(argument_, argument_2);
}

// `run` of split_runs.cl on 3 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, GLOBAL float* operand1, Span span1, GLOBAL u64* operand2, Span span2, u64 operand3, u64 operand4, u64 operand5
#define ARGUMENTS , operand0, span0, operand1, span1, operand2, span2, operand3, operand4, operand5
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1) || inherit(faults, slot, span2)
#define EVENS_TYPE float
#define EVENS_AT(i) operand0[(i) - span0.first]
#define ODDS_TYPE float
#define ODDS_AT(i) operand1[(i) - span1.first]
#define PRECEDES_TYPE u8
#define SPLITS_TYPE u64
#define SPLITS_AT(i) operand2[(i) - span2.first]
#define CELL(row, col) 
#define LENGTH ((idx)operand3)
#define OVER_LENGTH(n) divide(n, operand3)
#define TILE ((idx)operand4)
#define OVER_TILE(n) divide(n, operand4)
#define RUN ((idx)operand5)
#define OVER_RUN(n) divide(n, operand5)
#define IS_NEAR 0

FUNCTION i32 ordinal_fn(i32 bits_) {
    return bits_ ^ ((bits_ >> ((u32)(u64)(32u - 1u) & 31u)) & 2147483647);
}

FUNCTION i8 cmp_fn(i32 a_, i32 b_) {
    return a_ < b_ ? -1 : b_ < a_ ? 1 : 0;
}

FUNCTION i8 total_cmp_fn(float a_, float b_) {
    i32 t1;
    i32 t2;
    t1 = ordinal_fn(F32_TO_BITS(a_));
    t2 = ordinal_fn(F32_TO_BITS(b_));
    return cmp_fn(t1, t2);
}

FUNCTION i8 kernel_fn(float a_, float b_) {
    return total_cmp_fn(a_, b_);
}

FUNCTION u8 is_among_fn(i8 order_) {
    i8 value_;
    i8 value_2;
    i8 value_3;
    value_ = -1;
    value_2 = -1;
    value_3 = order_;
    return value_ <= value_3 && value_3 <= value_2;
}

FUNCTION u8 kernel_fn2(float a_, float b_) {
    i8 t1;
    t1 = kernel_fn(a_, b_);
    return is_among_fn(t1);
}

FUNCTION u8 precedes(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn2(argument_, argument_2);
}

// `run` of merge_runs.cl on 2 blocks of 256 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, GLOBAL float* operand1, Span span1, GLOBAL u64* operand2, Span span2, GLOBAL float* operand3, Span span3, GLOBAL float* operand4, Span span4, u64 operand5, u64 operand6, u64 operand7
#define ARGUMENTS , operand0, span0, operand1, span1, operand2, span2, operand3, span3, operand4, span4, operand5, operand6, operand7
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1) || inherit(faults, slot, span2) || inherit(faults, slot, span3) || inherit(faults, slot, span4)
#define EVENS_TYPE float
#define EVENS_AT(i) operand0[(i) - span0.first]
#define ODDS_TYPE float
#define ODDS_AT(i) operand1[(i) - span1.first]
#define SPLITS_TYPE u64
#define SPLITS_AT(i) operand2[(i) - span2.first]
#define PRECEDES_TYPE u8
#define NEW_EVENS_TYPE float
#define NEW_EVENS_AT(i) operand3[(i) - span3.first]
#define NEW_ODDS_TYPE float
#define NEW_ODDS_AT(i) operand4[(i) - span4.first]
#define CELL(row, col) 
#define LENGTH ((idx)operand5)
#define OVER_LENGTH(n) divide(n, operand5)
#define TILE ((idx)operand6)
#define OVER_TILE(n) divide(n, operand6)
#define NEW_RUN ((idx)operand7)
#define OVER_NEW_RUN(n) divide(n, operand7)
#define LONGEST 2304
#define MERGED 9
#define THREADS 256
#define DISORDER 1

FUNCTION i32 ordinal_fn(i32 bits_) {
    return bits_ ^ ((bits_ >> ((u32)(u64)(32u - 1u) & 31u)) & 2147483647);
}

FUNCTION i8 cmp_fn(i32 a_, i32 b_) {
    return a_ < b_ ? -1 : b_ < a_ ? 1 : 0;
}

FUNCTION i8 total_cmp_fn(float a_, float b_) {
    i32 t1;
    i32 t2;
    t1 = ordinal_fn(F32_TO_BITS(a_));
    t2 = ordinal_fn(F32_TO_BITS(b_));
    return cmp_fn(t1, t2);
}

FUNCTION i8 kernel_fn(float a_, float b_) {
    return total_cmp_fn(a_, b_);
}

FUNCTION u8 is_among_fn(i8 order_) {
    i8 value_;
    i8 value_2;
    i8 value_3;
    value_ = -1;
    value_2 = -1;
    value_3 = order_;
    return value_ <= value_3 && value_3 <= value_2;
}

FUNCTION u8 kernel_fn2(float a_, float b_) {
    i8 t1;
    t1 = kernel_fn(a_, b_);
    return is_among_fn(t1);
}

FUNCTION u8 precedes(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn2(argument_, argument_2);
}

