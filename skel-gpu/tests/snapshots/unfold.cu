// `run` of unfold.cl on 40 threads
#define PARAMETERS , GLOBAL u32* operand0, Span span0, GLOBAL u8* operand1, Span span1, Tuple_s operand2, u64 operand3, u64 operand4
#define ARGUMENTS , operand0, span0, operand1, span1, operand2, operand3, operand4
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1)
#define STATES_TYPE u32
#define STATES_AT(i) operand0[(i) - span0.first]
#define OUTPUT_TYPE u8
#define OUTPUT_AT(i) operand1[(i) - span1.first]
#define INDEX_TYPE Tuple_s
#define ADVANCE_TYPE u8
#define STEPS_TYPE u64
#define STEPS operand3
#define WIDTH_TYPE u64
#define WIDTH operand4

typedef struct {
    u64 f_0;
    u64 f_1;
} Tuple_s;

FUNCTION Tuple_s index_at(Fault* fault, u64 i_ PARAMETERS) {
    Tuple_s t1 = {0};
    t1.f_0 = i_ / operand2.f_1;
    t1.f_1 = i_ % operand2.f_1;
    return t1;
}

FUNCTION u8 kernel_fn(u32* state_, Tuple_s index_, u64 step_) {
    *state_ = *state_ * 1664525u + (u32)step_;
    return (u8)(*state_ >> 24);
}

FUNCTION u8 advance(Fault* fault, u32* argument_, Tuple_s argument_2, u64 argument_3 PARAMETERS) {
    return kernel_fn(argument_, argument_2, argument_3);
}

