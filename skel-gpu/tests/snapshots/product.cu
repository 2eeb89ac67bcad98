// `run` of product_tiles.cl on 2 × 2 blocks of 256 threads
#define PARAMETERS , GLOBAL i32* operand0, Span span0, GLOBAL i32* operand1, Span span1, i32 operand2, GLOBAL i32* operand3, Span span3, u64 operand4, u64 operand5, u64 operand6, u64 operand7, u64 operand8, u64 operand9, u64 operand10, u64 operand11
#define ARGUMENTS , operand0, span0, operand1, span1, operand2, operand3, span3, operand4, operand5, operand6, operand7, operand8, operand9, operand10, operand11
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1) || inherit(faults, slot, span3)
#define LEFT_TYPE i32
#define LEFT_AT(i) operand0[(i) - span0.first]
#define RIGHT_TYPE i32
#define RIGHT_AT(i) operand1[(i) - span1.first]
#define INITIAL_TYPE i32
#define INITIAL operand2
#define ACCUMULATE_TYPE i32
#define OUTPUT_TYPE i32
#define OUTPUT_AT(i) operand3[(i) - span3.first]
#define CELL(row, col) 
#define COLS ((idx)operand4)
#define OVER_COLS(n) divide(n, operand4)
#define CONTINUES ((idx)operand5)
#define OVER_CONTINUES(n) divide(n, operand5)
#define LEFT_FIRST ((idx)operand6)
#define OVER_LEFT_FIRST(n) divide(n, operand6)
#define LEFT_ACROSS ((idx)operand7)
#define OVER_LEFT_ACROSS(n) divide(n, operand7)
#define LEFT_ALONG ((idx)operand8)
#define OVER_LEFT_ALONG(n) divide(n, operand8)
#define RIGHT_FIRST ((idx)operand9)
#define OVER_RIGHT_FIRST(n) divide(n, operand9)
#define RIGHT_ACROSS ((idx)operand10)
#define OVER_RIGHT_ACROSS(n) divide(n, operand10)
#define RIGHT_ALONG ((idx)operand11)
#define OVER_RIGHT_ALONG(n) divide(n, operand11)
#define THREADS 256
#define LEFT_THREADS 16
#define LEFT_OWN 2
#define LEFT_IS_COMPACT 1
#define RIGHT_THREADS 16
#define RIGHT_OWN 2
#define RIGHT_IS_COMPACT 1
#define LONGEST_RUN 4
#define DEPTH 32
#define UNROLLED 32

FUNCTION i32 wrapping_mul_add_fn(i32 a_, i32 b_, i32 c_) {
    return (i32)((u32)a_ * (u32)b_ + (u32)c_);
}

FUNCTION i32 kernel_fn(i32 total_, i32 a_, i32 b_) {
    return wrapping_mul_add_fn(a_, b_, total_);
}

FUNCTION i32 accumulate(Fault* fault, i32 argument_, i32 argument_2, i32 argument_3 PARAMETERS) {
    return kernel_fn(argument_, argument_2, argument_3);
}

// `run` of product_items.cl on 40 threads
#define PARAMETERS , GLOBAL i32* operand0, Span span0, GLOBAL i32* operand1, Span span1, i32 operand2, GLOBAL i32* operand3, Span span3, u64 operand4, u64 operand5, u64 operand6, u64 operand7, u64 operand8, u64 operand9, u64 operand10, u64 operand11
#define ARGUMENTS , operand0, span0, operand1, span1, operand2, operand3, span3, operand4, operand5, operand6, operand7, operand8, operand9, operand10, operand11
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1) || inherit(faults, slot, span3)
#define LEFT_TYPE i32
#define LEFT_AT(i) operand0[(i) - span0.first]
#define RIGHT_TYPE i32
#define RIGHT_AT(i) operand1[(i) - span1.first]
#define INITIAL_TYPE i32
#define INITIAL operand2
#define ACCUMULATE_TYPE i32
#define OUTPUT_TYPE i32
#define OUTPUT_AT(i) operand3[(i) - span3.first]
#define CELL(row, col) 
#define COLS ((idx)operand4)
#define OVER_COLS(n) divide(n, operand4)
#define CONTINUES ((idx)operand5)
#define OVER_CONTINUES(n) divide(n, operand5)
#define LEFT_FIRST ((idx)operand6)
#define OVER_LEFT_FIRST(n) divide(n, operand6)
#define LEFT_ACROSS ((idx)operand7)
#define OVER_LEFT_ACROSS(n) divide(n, operand7)
#define LEFT_ALONG ((idx)operand8)
#define OVER_LEFT_ALONG(n) divide(n, operand8)
#define RIGHT_FIRST ((idx)operand9)
#define OVER_RIGHT_FIRST(n) divide(n, operand9)
#define RIGHT_ACROSS ((idx)operand10)
#define OVER_RIGHT_ACROSS(n) divide(n, operand10)
#define RIGHT_ALONG ((idx)operand11)
#define OVER_RIGHT_ALONG(n) divide(n, operand11)

FUNCTION i32 wrapping_mul_add_fn(i32 a_, i32 b_, i32 c_) {
    return (i32)((u32)a_ * (u32)b_ + (u32)c_);
}

FUNCTION i32 kernel_fn(i32 total_, i32 a_, i32 b_) {
    return wrapping_mul_add_fn(a_, b_, total_);
}

FUNCTION i32 accumulate(Fault* fault, i32 argument_, i32 argument_2, i32 argument_3 PARAMETERS) {
    return kernel_fn(argument_, argument_2, argument_3);
}

