// `run` of unfold.cl on 40 threads
#define PARAMETERS , GLOBAL u32* operand0, Span span0, GLOBAL u8* operand1, Span span1, Tuple_s operand2, u64 operand3, u64 operand4, u64 operand5
#define ARGUMENTS , operand0, span0, operand1, span1, operand2, operand3, operand4, operand5
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1)
#define STATES_TYPE u32
#define STATES_AT(i) operand0[(i) - span0.first]
#define OUTPUT_TYPE u8
#define OUTPUT_AT(i) operand1[(i) - span1.first]
#define INDEX_TYPE Tuple_s
#define ADVANCE_TYPE u8
#define CELL(row, col) 
#define STEPS ((idx)operand3)
#define OVER_STEPS(n) divide(n, operand3)
#define WIDTH ((idx)operand4)
#define OVER_WIDTH(n) divide(n, operand4)

typedef struct {
    u64 f_0;
    u64 f_1;
} Tuple_s;

FUNCTION Tuple_s index_at(Fault* fault, u32 i_ PARAMETERS) {
    u32 t1;
    Tuple_s t2 = {0};
    t1 = divide(i_, operand5);
    t2.f_0 = (u64)t1;
    t2.f_1 = (u64)(i_ - t1 * (u32)operand5);
    return t2;
}

FUNCTION u8 kernel_fn(u32* state_, Tuple_s index_, u64 step_) {
    *state_ = *state_ * 1664525u + (u32)step_;
    return (u8)(*state_ >> 24);
}

FUNCTION u8 advance(Fault* fault, u32* argument_, Tuple_s argument_2, u64 argument_3 PARAMETERS) {
    return kernel_fn(argument_, argument_2, argument_3);
}

