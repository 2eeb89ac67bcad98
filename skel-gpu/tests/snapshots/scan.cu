// `run` of scan_tiles.cl on 2 blocks of 128 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, GLOBAL float* operand1, Span span1, GLOBAL float* operand2, Span span2, u64 operand3
#define ARGUMENTS , operand0, span0, operand1, span1, operand2, span2, operand3
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1) || inherit(faults, slot, span2)
#define INPUT_TYPE float
#define INPUT_PACK Pack4_float_s
#define COMBINE_TYPE float
#define OUTPUT_TYPE float
#define TOTALS_TYPE float
#define TOTALS_AT(i) operand2[(i) - span2.first]
#define CELL(row, col) 
#define PACK 4
#define THREADS 128
#define EXCLUSIVE 0
#define IN_FLIGHT 16
#define LENGTH ((idx)operand3)
#define OVER_LENGTH(n) divide(n, operand3)
#define SEGMENT 240
#define SEGMENTS 32

typedef struct ALIGNED(16) {
    float items[4];
} Pack4_float_s;

FUNCTION float input_at(Fault* fault, u32 i_ PARAMETERS) {
    return operand0[(i32)i_ - (i32)span0.first];
}

FUNCTION u8 input_is_aligned(Fault* fault, u32 i_ PARAMETERS) {
    return (i_ - span0.first) % 4 == 0;
}

FUNCTION float input_of(Fault* fault, u32 i_, float item_ PARAMETERS) {
    return item_;
}

FUNCTION Pack4_float_s input_pack_at(Fault* fault, u32 i_, i32 k_ PARAMETERS) {
    Pack4_float_s loaded_;
    Pack4_float_s pack_ = {{0}};
    loaded_ = ((GLOBAL Pack4_float_s*)operand0 + (i_ - span0.first) / 4)[k_];
    pack_.items[0] = input_of(fault, i_ + (k_ * 4 + 0), loaded_.items[0] ARGUMENTS);
    if (fault->site == 0) pack_.items[1] = input_of(fault, i_ + (k_ * 4 + 1), loaded_.items[1] ARGUMENTS);
    if (fault->site == 0) pack_.items[2] = input_of(fault, i_ + (k_ * 4 + 2), loaded_.items[2] ARGUMENTS);
    if (fault->site == 0) pack_.items[3] = input_of(fault, i_ + (k_ * 4 + 3), loaded_.items[3] ARGUMENTS);
    return pack_;
}

FUNCTION float kernel_fn(float a_, float b_) {
    return a_ + b_;
}

FUNCTION float combine(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn(argument_, argument_2);
}

FUNCTION void store_output(Fault* fault, u32 i_, float value_ PARAMETERS) {
    operand1[(i32)i_ - (i32)span1.first] = value_;
}

FUNCTION u8 output_is_aligned(Fault* fault, u32 i_ PARAMETERS) {
    return (i_ - span1.first) % 4 == 0;
}

FUNCTION void store_output_pack(Fault* fault, u32 i_, i32 k_, Pack4_float_s pack_ PARAMETERS) {
    Pack4_float_s stored_;
    stored_.items[0] = pack_.items[0];
    stored_.items[1] = pack_.items[1];
    stored_.items[2] = pack_.items[2];
    stored_.items[3] = pack_.items[3];
    ((GLOBAL Pack4_float_s*)operand1 + (i_ - span1.first) / 4)[k_] = stored_;
}

// `run` of scan_totals.cl on 1 blocks of 256 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, float operand1, u64 operand2
#define ARGUMENTS , operand0, span0, operand1, operand2
#define INHERIT || inherit(faults, slot, span0)
#define COMBINE_TYPE float
#define TOTALS_TYPE float
#define TOTALS_AT(i) operand0[(i) - span0.first]
#define INITIAL_TYPE float
#define INITIAL operand1
#define CELL(row, col) 
#define THREADS 256
#define BATCH 4096
#define TILES ((idx)operand2)
#define OVER_TILES(n) divide(n, operand2)
#define SEGMENT 240
#define SEGMENTS 32

FUNCTION float kernel_fn(float a_, float b_) {
    return a_ + b_;
}

FUNCTION float combine(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn(argument_, argument_2);
}

// `run` of scan_carries.cl on 10 blocks of 256 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, GLOBAL float* operand1, Span span1, u64 operand2
#define ARGUMENTS , operand0, span0, operand1, span1, operand2
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1)
#define COMBINE_TYPE float
#define OUTPUT_TYPE float
#define OUTPUT_AT(i) operand0[(i) - span0.first]
#define CARRIES_TYPE float
#define CARRIES_AT(i) operand1[(i) - span1.first]
#define CELL(row, col) 
#define THREADS 256
#define ITEMS 4
#define EXCLUSIVE ((idx)operand2)
#define OVER_EXCLUSIVE(n) divide(n, operand2)
#define SEGMENT 240
#define SEGMENTS 32

FUNCTION float kernel_fn(float a_, float b_) {
    return a_ + b_;
}

FUNCTION float combine(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn(argument_, argument_2);
}

