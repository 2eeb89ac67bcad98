// `run` of map.cl on 4 threads
#define PARAMETERS , u64 operand0, GLOBAL u64* operand1, Span span1
#define ARGUMENTS , operand0, operand1, span1
#define INHERIT || inherit(faults, slot, span1)
#define INPUT_TYPE u64
#define INPUT_PACK Pack_u64_s
#define OUTPUT_TYPE u64
#define PACK 2

typedef struct ALIGNED(16) {
    u64 items[2];
} Pack_u64_s;

FUNCTION u64 kernel_fn(u64 i_) {
    return (u64)0;
}

FUNCTION u64 input_at(Fault* fault, u64 i_ PARAMETERS) {
    return kernel_fn(i_);
}

FUNCTION Pack_u64_s input_pack_at(Fault* fault, u64 i_, u32 n_ PARAMETERS) {
    Pack_u64_s pack_ = {{0}};
    pack_.items[0] = input_at(fault, i_ ARGUMENTS);
    if (1 < n_ && fault->site == 0) pack_.items[1] = input_at(fault, i_ + 1 ARGUMENTS);
    return pack_;
}

FUNCTION void store_output(Fault* fault, u64 i_, u32 n_, Pack_u64_s pack_ PARAMETERS) {
    if (n_ == 2 && (i_ - span1.first) % 2 == 0) {
        ((GLOBAL Pack_u64_s*)operand1)[(i_ - span1.first) / 2] = pack_;
    } else {
        operand1[i_ - span1.first] = pack_.items[0];
        if (1 < n_) operand1[i_ + 1 - span1.first] = pack_.items[1];
    }
}

// `run` of histogram.cl on 3 blocks of threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, GLOBAL u64* operand1, Span span1, u64 operand2, u64 operand3
#define ARGUMENTS , operand0, span0, operand1, span1, operand2, operand3
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1)
#define INPUT_TYPE u64
#define COUNTS_TYPE u64
#define COUNTS_AT(i) operand1[(i) - span1.first]
#define LENGTH_TYPE u64
#define LENGTH operand2
#define BINS_TYPE u64
#define BINS operand3
#define PRIVATE_BINS 4096
#define RUN 16
#define LOW_HALF 0
#define NO_SUCH_BIN 1

FUNCTION u64 kernel_fn(float x_) {
    return x_ != x_ ? (u64)0 : x_ <= 0.0f ? (u64)0 : x_ >= 1.8446744e19f ? (u64)18446744073709551615u : (u64)x_;
}

FUNCTION u64 input_at(Fault* fault, u64 i_ PARAMETERS) {
    return kernel_fn(operand0[i_ - span0.first]);
}

