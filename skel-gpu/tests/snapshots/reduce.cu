// `begin` of reduce_commutative.cl on 38 blocks of 256 threads
// `join` of reduce_commutative.cl on 1 blocks of 256 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, float operand1
#define ARGUMENTS , operand0, span0, operand1
#define INHERIT || inherit(faults, slot, span0)
#define INPUT_TYPE float
#define INPUT_PACK Pack4_float_s
#define INITIAL_TYPE float
#define INITIAL operand1
#define COMBINE_TYPE float
#define CELL(row, col) 
#define PACK 4
#define THREADS 256
#define IN_SHARED 1
#define LEAF 4096
#define ACCUMULATORS 128
#define RUN 16
#define IN_THREAD 8
#define IN_FLIGHT 8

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

// `begin` of reduce_ordered.cl on 2 blocks of 256 threads
// `join` of reduce_ordered.cl on 1 blocks of 256 threads
#define PARAMETERS , Layout_s operand0, GLOBAL float* operand1, Span span1, float operand2
#define ARGUMENTS , operand0, operand1, span1, operand2
#define INHERIT || inherit(faults, slot, span1)
#define INPUT_TYPE float
#define INPUT_PACK Pack4_float_s
#define INITIAL_TYPE float
#define INITIAL operand2
#define COMBINE_TYPE float
#define CELL(row, col) 
#define PACK 4
#define THREADS 256
#define IN_SHARED 1
#define LEAF 4096
#define ACCUMULATORS 128
#define RUN 16
#define IN_THREAD 8
#define IN_FLIGHT 8

typedef struct {
    u64 items[3];
} Array_s;

typedef struct {
    u64 f_offset;
    Array_s f_lens;
    Array_s f_strides;
} Layout_s;

typedef struct ALIGNED(16) {
    float items[4];
} Pack4_float_s;

FUNCTION float input_at(Fault* fault, u32 i_ PARAMETERS) {
    return operand1[(i32)((u32)operand0.f_offset + i_) - (i32)span1.first];
}

FUNCTION u8 input_is_aligned(Fault* fault, u32 i_ PARAMETERS) {
    return (i_ + (u32)operand0.f_offset - span1.first) % 4 == 0;
}

FUNCTION float input_of(Fault* fault, u32 i_, float item_ PARAMETERS) {
    return item_;
}

FUNCTION Pack4_float_s input_pack_at(Fault* fault, u32 i_, i32 k_ PARAMETERS) {
    Pack4_float_s loaded_;
    Pack4_float_s pack_ = {{0}};
    loaded_ = ((GLOBAL Pack4_float_s*)operand1 + (i_ + (u32)operand0.f_offset - span1.first) / 4)[k_];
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

// `run` of map_items.cl on 9 threads
#define PARAMETERS , Layout_s operand0, GLOBAL float* operand1, Span span1, GLOBAL float* operand2, Span span2
#define ARGUMENTS , operand0, operand1, span1, operand2, span2
#define INHERIT || inherit(faults, slot, span1) || inherit(faults, slot, span2)
#define INPUT_TYPE float
#define OUTPUT_TYPE float
#define CELL(row, col) 

typedef struct {
    u64 items[3];
} Array_s;

typedef struct {
    u64 f_offset;
    Array_s f_lens;
    Array_s f_strides;
} Layout_s;

FUNCTION float input_at(Fault* fault, u32 i_ PARAMETERS) {
    return operand1[(i32)((u32)operand0.f_offset + i_) - (i32)span1.first];
}

FUNCTION void store_output(Fault* fault, u32 i_, float value_ PARAMETERS) {
    operand2[(i32)i_ - (i32)span2.first] = value_;
}

// `run` of map_items.cl on 70 threads
#define PARAMETERS , Layout_s operand0, GLOBAL float* operand1, Span span1, GLOBAL float* operand2, Span span2
#define ARGUMENTS , operand0, operand1, span1, operand2, span2
#define INHERIT || inherit(faults, slot, span1) || inherit(faults, slot, span2)
#define INPUT_TYPE float
#define OUTPUT_TYPE float
#define CELL(row, col) 

typedef struct {
    u64 items[3];
} Array_s;

typedef struct {
    u64 f_offset;
    Array_s f_lens;
    Array_s f_strides;
} Layout_s;

FUNCTION float input_at(Fault* fault, u32 i_ PARAMETERS) {
    return operand1[(i32)((u32)operand0.f_offset + i_) - (i32)span1.first];
}

FUNCTION void store_output(Fault* fault, u32 i_, float value_ PARAMETERS) {
    operand2[(i32)i_ - (i32)span2.first] = value_;
}

// `run` of segments_in_teams.cl on 1 blocks of 256 threads
#define PARAMETERS , u64 operand0, GLOBAL float* operand1, Span span1, GLOBAL float* operand2, Span span2, float operand3, GLOBAL float* operand4, Span span4, u64 operand5, u64 operand6, u64 operand7
#define ARGUMENTS , operand0, operand1, span1, operand2, span2, operand3, operand4, span4, operand5, operand6, operand7
#define INHERIT || inherit(faults, slot, span1) || inherit(faults, slot, span2) || inherit(faults, slot, span4)
#define INPUT_TYPE float
#define INPUT_PACK Pack1_float_s
#define INITIAL_TYPE float
#define INITIAL operand3
#define COMBINE_TYPE float
#define OUTPUT_TYPE float
#define CELL(row, col) , row, col
#define PACK 1
#define LINES ((idx)operand7)
#define OVER_LINES(n) divide(n, operand7)
#define LENGTH ((idx)operand5)
#define OVER_LENGTH(n) divide(n, operand5)
#define SEGMENT ((idx)operand6)
#define OVER_SEGMENT(n) divide(n, operand6)
#define ACROSS ((idx)operand5)
#define OVER_ACROSS(n) divide(n, operand5)
#define ALONG 1
#define ALONG_ROWS 1
#define SUM 1
#define ACCUMULATORS 16
#define IN_FLIGHT 1
#define THREADS 256

typedef struct ALIGNED(4) {
    float items[1];
} Pack1_float_s;

typedef struct {
    float f_0;
    float f_1;
} Tuple_s;

FUNCTION float kernel_fn(float a_, float b_) {
    return a_ * b_;
}

FUNCTION float input_at(Fault* fault, u32 i_, u32 row_, u32 col_ PARAMETERS) {
    float t1;
    float t2;
    Tuple_s t3 = {0};
    t1 = operand1[(i32)row_ - (i32)span1.first];
    t2 = operand2[(i32)col_ - (i32)span2.first];
    t3.f_0 = t1;
    t3.f_1 = t2;
    return kernel_fn(t3.f_0, t3.f_1);
}

FUNCTION u8 input_is_aligned(Fault* fault, u32 i_ PARAMETERS) {
    return 0 == 0;
}

FUNCTION float input_of(Fault* fault, u32 i_, u32 row_, u32 col_ PARAMETERS) {
    float t1;
    float t2;
    Tuple_s t3 = {0};
    t1 = operand1[(i32)row_ - (i32)span1.first];
    t2 = operand2[(i32)col_ - (i32)span2.first];
    t3.f_0 = t1;
    t3.f_1 = t2;
    return kernel_fn(t3.f_0, t3.f_1);
}

FUNCTION Pack1_float_s input_pack_at(Fault* fault, u32 i_, u32 row_, u32 col_, i32 k_ PARAMETERS) {
    Pack1_float_s pack_;
    pack_.items[0] = input_of(fault, i_ + (k_ * 1 + 0), row_, col_ + (k_ * 1 + 0) ARGUMENTS);
    return pack_;
}

FUNCTION float kernel_fn2(float a_, float b_) {
    return a_ + b_;
}

FUNCTION float combine(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn2(argument_, argument_2);
}

FUNCTION void store_output(Fault* fault, u32 i_, float value_ PARAMETERS) {
    operand4[(i32)i_ - (i32)span4.first] = value_;
}

FUNCTION u8 output_is_aligned(Fault* fault, u32 i_ PARAMETERS) {
    return (i_ - span4.first) % 1 == 0;
}

FUNCTION void store_output_pack(Fault* fault, u32 i_, i32 k_, Pack1_float_s pack_ PARAMETERS) {
    Pack1_float_s stored_;
    stored_.items[0] = pack_.items[0];
    ((GLOBAL Pack1_float_s*)operand4 + (i_ - span4.first) / 1)[k_] = stored_;
}

