// `run` of bins.cl on 2 blocks of 32 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, u64 operand1, float operand2, GLOBAL float* operand3, Span span3, u64 operand4, u64 operand5, u64 operand6
#define ARGUMENTS , operand0, span0, operand1, operand2, operand3, span3, operand4, operand5, operand6
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span3)
#define INPUT_TYPE Tuple_s
#define INITIAL_TYPE float
#define INITIAL operand2
#define COMBINE_TYPE float
#define TABLES_TYPE float
#define TABLES_AT(i) operand3[(i) - span3.first]
#define CELL(row, col) 
#define THREADS 32
#define OWN_BINS 32
#define GROUPS 256
#define LENGTH ((idx)operand4)
#define OVER_LENGTH(n) divide(n, operand4)
#define BINS ((idx)operand5)
#define OVER_BINS(n) divide(n, operand5)
#define CHUNK ((idx)operand6)
#define OVER_CHUNK(n) divide(n, operand6)

typedef struct {
    u32 f_0;
    float f_1;
} Tuple_s;

typedef struct {
    u8 f_0;
    u8 padding1[3];
    float f_1;
} Tuple_s2;

typedef struct {
    u64 f_0;
    float f_1;
    u8 padding2[4];
} Tuple_s3;

FUNCTION Tuple_s2 kernel_fn(float x_) {
    u8 t1;
    Tuple_s2 t2 = {0};
    t1 = x_ != x_ ? 0 : x_ <= 0.0f ? 0 : x_ >= 256.0f ? 255 : (u8)x_;
    t2.f_0 = t1;
    t2.f_1 = x_;
    return t2;
}

FUNCTION u64 kernel_fn2(Fault* fault, u64 len_, u8 index_) {
    u64 nothing_ = 0;
    if (!((u64)index_ < len_)) {
        if (1) { fail(fault, 1, (u64)index_, len_); goto faulted; }
    }
    return (u64)index_;
    faulted:;
    return nothing_;
}

FUNCTION Tuple_s3 kernel_fn3(Fault* fault, u64 number_len_, u8 place_, float value_) {
    u64 t1;
    Tuple_s3 t2 = {0};
    Tuple_s3 nothing_ = {0};
    t1 = kernel_fn2(fault, number_len_, place_);
    if (fault->site) goto faulted;
    t2.f_0 = t1;
    t2.f_1 = value_;
    return t2;
    faulted:;
    return nothing_;
}

FUNCTION Tuple_s kernel_fn4(u64 bin_, float value_) {
    Tuple_s t1 = {0};
    t1.f_0 = (u32)bin_;
    t1.f_1 = value_;
    return t1;
}

FUNCTION Tuple_s input_at(Fault* fault, u32 i_ PARAMETERS) {
    Tuple_s2 t1;
    Tuple_s3 t2;
    Tuple_s nothing_ = {0};
    t1 = kernel_fn(operand0[(i32)i_ - (i32)span0.first]);
    t2 = kernel_fn3(fault, operand1, t1.f_0, t1.f_1);
    if (fault->site) goto faulted;
    return kernel_fn4(t2.f_0, t2.f_1);
    faulted:;
    return nothing_;
}

FUNCTION float kernel_fn5(float a_, float b_) {
    return a_ + b_;
}

FUNCTION float combine(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn5(argument_, argument_2);
}

// `run` of segments_in_threads.cl on 8 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, float operand1, GLOBAL float* operand2, Span span2, u64 operand3, u64 operand4, u64 operand5
#define ARGUMENTS , operand0, span0, operand1, operand2, span2, operand3, operand4, operand5
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span2)
#define INPUT_TYPE float
#define INPUT_PACK Pack1_float_s
#define INITIAL_TYPE float
#define INITIAL operand1
#define COMBINE_TYPE float
#define OUTPUT_TYPE float
#define CELL(row, col) 
#define PACK 1
#define LINES ((idx)operand5)
#define OVER_LINES(n) divide(n, operand5)
#define LENGTH ((idx)operand3)
#define OVER_LENGTH(n) divide(n, operand3)
#define SEGMENT ((idx)operand4)
#define OVER_SEGMENT(n) divide(n, operand4)
#define ACROSS 1
#define ALONG ((idx)operand5)
#define OVER_ALONG(n) divide(n, operand5)
#define ALONG_ROWS 0
#define SUM 0
#define ACCUMULATORS 1
#define IN_FLIGHT 1

typedef struct ALIGNED(4) {
    float items[1];
} Pack1_float_s;

FUNCTION float input_at(Fault* fault, u32 i_ PARAMETERS) {
    return operand0[(i32)i_ - (i32)span0.first];
}

FUNCTION u8 input_is_aligned(Fault* fault, u32 i_ PARAMETERS) {
    return (i_ - span0.first) % 1 == 0;
}

FUNCTION float input_of(Fault* fault, u32 i_, float item_ PARAMETERS) {
    return item_;
}

FUNCTION Pack1_float_s input_pack_at(Fault* fault, u32 i_, i32 k_ PARAMETERS) {
    Pack1_float_s loaded_;
    Pack1_float_s pack_;
    loaded_ = ((GLOBAL Pack1_float_s*)operand0 + (i_ - span0.first) / 1)[k_];
    pack_.items[0] = input_of(fault, i_ + (k_ * 1 + 0), loaded_.items[0] ARGUMENTS);
    return pack_;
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

FUNCTION u8 output_is_aligned(Fault* fault, u32 i_ PARAMETERS) {
    return (i_ - span2.first) % 1 == 0;
}

FUNCTION void store_output_pack(Fault* fault, u32 i_, i32 k_, Pack1_float_s pack_ PARAMETERS) {
    Pack1_float_s stored_;
    stored_.items[0] = pack_.items[0];
    ((GLOBAL Pack1_float_s*)operand2 + (i_ - span2.first) / 1)[k_] = stored_;
}

