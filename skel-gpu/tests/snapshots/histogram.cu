// `run` of map_items.cl on 8 threads
#define PARAMETERS , u64 operand0, u64 operand1, GLOBAL u64* operand2, Span span2
#define ARGUMENTS , operand0, operand1, operand2, span2
#define INHERIT || inherit(faults, slot, span2)
#define INPUT_TYPE u64
#define OUTPUT_TYPE u64
#define CELL(row, col) 

FUNCTION u64 kernel_fn(u64 value_, u64 item_) {
    return value_;
}

FUNCTION u64 input_at(Fault* fault, u32 i_ PARAMETERS) {
    return kernel_fn(operand1, (u64)i_);
}

FUNCTION void store_output(Fault* fault, u32 i_, u64 value_ PARAMETERS) {
    operand2[(i32)i_ - (i32)span2.first] = value_;
}

// `run` of histogram.cl on 3 blocks of 256 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, GLOBAL u64* operand1, Span span1, u64 operand2, u64 operand3
#define ARGUMENTS , operand0, span0, operand1, span1, operand2, operand3
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1)
#define INPUT_TYPE u64
#define INPUT_PACK Pack4_u64_s
#define COUNTS_TYPE u64
#define COUNTS_AT(i) operand1[(i) - span1.first]
#define CELL(row, col) 
#define PACK 4
#define THREADS 256
#define PRIVATE_BINS 4096
#define RUN 16
#define LOW_HALF 0
#define LENGTH ((idx)operand2)
#define OVER_LENGTH(n) divide(n, operand2)
#define RUNS ((idx)operand3)
#define OVER_RUNS(n) divide(n, operand3)
#define BINS 8
#define NO_SUCH_BIN 1

typedef struct ALIGNED(16) {
    u64 items[4];
} Pack4_u64_s;

typedef struct ALIGNED(16) {
    float items[4];
} Pack4_float_s;

FUNCTION u64 kernel_fn(float x_) {
    return x_ != x_ ? (u64)0 : x_ <= 0.0f ? (u64)0 : x_ >= 1.8446744e19f ? (u64)18446744073709551615u : (u64)x_;
}

FUNCTION u64 input_at(Fault* fault, u32 i_ PARAMETERS) {
    return kernel_fn(operand0[(i32)i_ - (i32)span0.first]);
}

FUNCTION u8 input_is_aligned(Fault* fault, u32 i_ PARAMETERS) {
    return (i_ - span0.first) % 4 == 0;
}

FUNCTION u64 input_of(Fault* fault, u32 i_, float item_ PARAMETERS) {
    return kernel_fn(item_);
}

FUNCTION Pack4_u64_s input_pack_at(Fault* fault, u32 i_, i32 k_ PARAMETERS) {
    Pack4_float_s loaded_;
    Pack4_u64_s pack_ = {{0}};
    loaded_ = ((GLOBAL Pack4_float_s*)operand0 + (i_ - span0.first) / 4)[k_];
    pack_.items[0] = input_of(fault, i_ + (k_ * 4 + 0), loaded_.items[0] ARGUMENTS);
    if (fault->site == 0) pack_.items[1] = input_of(fault, i_ + (k_ * 4 + 1), loaded_.items[1] ARGUMENTS);
    if (fault->site == 0) pack_.items[2] = input_of(fault, i_ + (k_ * 4 + 2), loaded_.items[2] ARGUMENTS);
    if (fault->site == 0) pack_.items[3] = input_of(fault, i_ + (k_ * 4 + 3), loaded_.items[3] ARGUMENTS);
    return pack_;
}

