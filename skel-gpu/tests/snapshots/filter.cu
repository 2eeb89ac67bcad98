// `run` of filter_mark.cl on 5 blocks of 256 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, GLOBAL u64* operand1, Span span1, u64 operand2
#define ARGUMENTS , operand0, span0, operand1, span1, operand2
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1)
#define INPUT_TYPE float
#define KEEPS_TYPE u8
#define MASKS_TYPE u64
#define MASKS_AT(i) operand1[(i) - span1.first]
#define CELL(row, col) 
#define THREADS 256
#define WORD 64
#define WORDS 32
#define LENGTH ((idx)operand2)
#define OVER_LENGTH(n) divide(n, operand2)

FUNCTION float input_at(Fault* fault, u32 i_ PARAMETERS) {
    return operand0[(i32)i_ - (i32)span0.first];
}

FUNCTION u8 kernel_fn(float x_) {
    return LESS(0.0f, x_) && x_ < 9.0f;
}

FUNCTION u8 keeps(Fault* fault, float argument_ PARAMETERS) {
    return kernel_fn(argument_);
}

// `run` of scan_tiles.cl on 1 blocks of 128 threads
#define PARAMETERS , GLOBAL u64* operand0, Span span0, GLOBAL u64* operand1, Span span1, GLOBAL u64* operand2, Span span2, u64 operand3
#define ARGUMENTS , operand0, span0, operand1, span1, operand2, span2, operand3
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1) || inherit(faults, slot, span2)
#define INPUT_TYPE u64
#define INPUT_PACK Pack1_u64_s
#define COMBINE_TYPE u64
#define OUTPUT_TYPE u64
#define TOTALS_TYPE u64
#define TOTALS_AT(i) operand2[(i) - span2.first]
#define CELL(row, col) 
#define PACK 1
#define THREADS 128
#define EXCLUSIVE 0
#define IN_FLIGHT 1
#define LENGTH ((idx)operand3)
#define OVER_LENGTH(n) divide(n, operand3)
#define SEGMENT 112
#define SEGMENTS 32

typedef struct ALIGNED(8) {
    u64 items[1];
} Pack1_u64_s;

FUNCTION u64 kernel_fn(u64 mask_) {
    return (u64)(u32)COUNT_ONES_64(mask_);
}

FUNCTION u64 input_at(Fault* fault, u32 i_ PARAMETERS) {
    return kernel_fn(operand0[(i32)i_ - (i32)span0.first]);
}

FUNCTION u8 input_is_aligned(Fault* fault, u32 i_ PARAMETERS) {
    return (i_ - span0.first) % 1 == 0;
}

FUNCTION u64 input_of(Fault* fault, u32 i_, u64 item_ PARAMETERS) {
    return kernel_fn(item_);
}

FUNCTION Pack1_u64_s input_pack_at(Fault* fault, u32 i_, i32 k_ PARAMETERS) {
    Pack1_u64_s loaded_;
    Pack1_u64_s pack_;
    loaded_ = ((GLOBAL Pack1_u64_s*)operand0 + (i_ - span0.first) / 1)[k_];
    pack_.items[0] = input_of(fault, i_ + (k_ * 1 + 0), loaded_.items[0] ARGUMENTS);
    return pack_;
}

FUNCTION u64 kernel_fn2(u64 a_, u64 b_) {
    return a_ + b_;
}

FUNCTION u64 combine(Fault* fault, u64 argument_, u64 argument_2 PARAMETERS) {
    return kernel_fn2(argument_, argument_2);
}

FUNCTION void store_output(Fault* fault, u32 i_, u64 value_ PARAMETERS) {
    operand1[(i32)i_ - (i32)span1.first] = value_;
}

FUNCTION u8 output_is_aligned(Fault* fault, u32 i_ PARAMETERS) {
    return (i_ - span1.first) % 1 == 0;
}

FUNCTION void store_output_pack(Fault* fault, u32 i_, i32 k_, Pack1_u64_s pack_ PARAMETERS) {
    Pack1_u64_s stored_;
    stored_.items[0] = pack_.items[0];
    ((GLOBAL Pack1_u64_s*)operand1 + (i_ - span1.first) / 1)[k_] = stored_;
}

// `run` of scan_totals.cl on 1 blocks of 256 threads
#define PARAMETERS , GLOBAL u64* operand0, Span span0, u64 operand1, u64 operand2
#define ARGUMENTS , operand0, span0, operand1, operand2
#define INHERIT || inherit(faults, slot, span0)
#define COMBINE_TYPE u64
#define TOTALS_TYPE u64
#define TOTALS_AT(i) operand0[(i) - span0.first]
#define INITIAL_TYPE u64
#define INITIAL operand1
#define CELL(row, col) 
#define THREADS 256
#define BATCH 2048
#define TILES ((idx)operand2)
#define OVER_TILES(n) divide(n, operand2)
#define SEGMENT 112
#define SEGMENTS 32

FUNCTION u64 kernel_fn(u64 a_, u64 b_) {
    return a_ + b_;
}

FUNCTION u64 combine(Fault* fault, u64 argument_, u64 argument_2 PARAMETERS) {
    return kernel_fn(argument_, argument_2);
}

// `run` of scan_carries.cl on 1 blocks of 256 threads
#define PARAMETERS , GLOBAL u64* operand0, Span span0, GLOBAL u64* operand1, Span span1, u64 operand2
#define ARGUMENTS , operand0, span0, operand1, span1, operand2
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1)
#define COMBINE_TYPE u64
#define OUTPUT_TYPE u64
#define OUTPUT_AT(i) operand0[(i) - span0.first]
#define CARRIES_TYPE u64
#define CARRIES_AT(i) operand1[(i) - span1.first]
#define CELL(row, col) 
#define THREADS 256
#define ITEMS 4
#define EXCLUSIVE ((idx)operand2)
#define OVER_EXCLUSIVE(n) divide(n, operand2)
#define SEGMENT 112
#define SEGMENTS 32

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
#define CELL(row, col) 
#define WORD 64

FUNCTION float input_at(Fault* fault, u32 i_ PARAMETERS) {
    return operand0[(i32)i_ - (i32)span0.first];
}

