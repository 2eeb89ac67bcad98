// `begin` of reduce.cl on 38 blocks of threads
// `join` of reduce.cl on 2 blocks of threads
// `join` of reduce.cl on 1 blocks of threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, float operand1
#define ARGUMENTS , operand0, span0, operand1
#define INHERIT || inherit(faults, slot, span0)
#define INPUT_TYPE float
#define INPUT_PACK Pack_float_s
#define INITIAL_TYPE float
#define INITIAL operand1
#define COMBINE_TYPE float
#define PACK 4
#define COMMUTATIVE 1
#define IN_SHARED 1
#define LEAF 4096
#define ACCUMULATORS 128
#define RUN 16
#define FAN_IN 256

typedef struct ALIGNED(16) {
    float items[4];
} Pack_float_s;

FUNCTION float input_at(Fault* fault, u64 i_, float item_ PARAMETERS) {
    return item_;
}

FUNCTION Pack_float_s input_pack_at(Fault* fault, u64 i_, u32 n_ PARAMETERS) {
    Pack_float_s loaded_;
    Pack_float_s pack_ = {{0}};
    if (n_ == 4 && (i_ - span0.first) % 4 == 0) {
        loaded_ = ((GLOBAL Pack_float_s*)operand0)[(i_ - span0.first) / 4];
    } else {
        loaded_.items[0] = operand0[i_ - span0.first];
        if (1 < n_) loaded_.items[1] = operand0[i_ + 1 - span0.first];
        if (2 < n_) loaded_.items[2] = operand0[i_ + 2 - span0.first];
        if (3 < n_) loaded_.items[3] = operand0[i_ + 3 - span0.first];
    }
    pack_.items[0] = input_at(fault, i_, loaded_.items[0] ARGUMENTS);
    if (1 < n_ && fault->site == 0) pack_.items[1] = input_at(fault, i_ + 1, loaded_.items[1] ARGUMENTS);
    if (2 < n_ && fault->site == 0) pack_.items[2] = input_at(fault, i_ + 2, loaded_.items[2] ARGUMENTS);
    if (3 < n_ && fault->site == 0) pack_.items[3] = input_at(fault, i_ + 3, loaded_.items[3] ARGUMENTS);
    return pack_;
}

FUNCTION float kernel_fn(float a_, float b_) {
    return a_ + b_;
}

FUNCTION float combine(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn(argument_, argument_2);
}

// `begin` of reduce.cl on 2 blocks of threads
// `join` of reduce.cl on 1 blocks of threads
#define PARAMETERS , Layout_s operand0, GLOBAL float* operand1, Span span1, float operand2
#define ARGUMENTS , operand0, operand1, span1, operand2
#define INHERIT || inherit(faults, slot, span1)
#define INPUT_TYPE float
#define INPUT_PACK Pack_float_s
#define INITIAL_TYPE float
#define INITIAL operand2
#define COMBINE_TYPE float
#define PACK 1
#define COMMUTATIVE 0
#define IN_SHARED 1
#define LEAF 4096
#define ACCUMULATORS 128
#define RUN 16
#define FAN_IN 256

typedef struct {
    u64 items[3];
} Array_s;

typedef struct {
    u64 f_offset;
    Array_s f_lens;
    Array_s f_strides;
} Layout_s;

typedef struct ALIGNED(4) {
    float items[1];
} Pack_float_s;

FUNCTION float input_at(Fault* fault, u64 i_ PARAMETERS) {
    return operand1[operand0.f_offset + i_ * operand0.f_strides.items[0] - span1.first];
}

FUNCTION Pack_float_s input_pack_at(Fault* fault, u64 i_, u32 n_ PARAMETERS) {
    Pack_float_s pack_;
    pack_.items[0] = input_at(fault, i_ ARGUMENTS);
    return pack_;
}

FUNCTION float kernel_fn(float a_, float b_) {
    return a_ + b_;
}

FUNCTION float combine(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn(argument_, argument_2);
}

// `run` of map.cl on 9 threads
#define PARAMETERS , Layout_s operand0, GLOBAL float* operand1, Span span1, GLOBAL float* operand2, Span span2
#define ARGUMENTS , operand0, operand1, span1, operand2, span2
#define INHERIT || inherit(faults, slot, span1) || inherit(faults, slot, span2)
#define INPUT_TYPE float
#define INPUT_PACK Pack_float_s
#define OUTPUT_TYPE float
#define PACK 1

typedef struct {
    u64 items[3];
} Array_s;

typedef struct {
    u64 f_offset;
    Array_s f_lens;
    Array_s f_strides;
} Layout_s;

typedef struct ALIGNED(4) {
    float items[1];
} Pack_float_s;

FUNCTION float input_at(Fault* fault, u64 i_ PARAMETERS) {
    return operand1[operand0.f_offset + i_ * operand0.f_strides.items[0] - span1.first];
}

FUNCTION Pack_float_s input_pack_at(Fault* fault, u64 i_, u32 n_ PARAMETERS) {
    Pack_float_s pack_;
    pack_.items[0] = input_at(fault, i_ ARGUMENTS);
    return pack_;
}

FUNCTION void store_output(Fault* fault, u64 i_, u32 n_, Pack_float_s pack_ PARAMETERS) {
    ((GLOBAL Pack_float_s*)operand2)[i_ - span2.first] = pack_;
}

// `run` of map.cl on 70 threads
#define PARAMETERS , Layout_s operand0, GLOBAL float* operand1, Span span1, GLOBAL float* operand2, Span span2
#define ARGUMENTS , operand0, operand1, span1, operand2, span2
#define INHERIT || inherit(faults, slot, span1) || inherit(faults, slot, span2)
#define INPUT_TYPE float
#define INPUT_PACK Pack_float_s
#define OUTPUT_TYPE float
#define PACK 1

typedef struct {
    u64 items[3];
} Array_s;

typedef struct {
    u64 f_offset;
    Array_s f_lens;
    Array_s f_strides;
} Layout_s;

typedef struct ALIGNED(4) {
    float items[1];
} Pack_float_s;

FUNCTION float input_at(Fault* fault, u64 i_ PARAMETERS) {
    return operand1[operand0.f_offset + i_ * operand0.f_strides.items[0] - span1.first];
}

FUNCTION Pack_float_s input_pack_at(Fault* fault, u64 i_, u32 n_ PARAMETERS) {
    Pack_float_s pack_;
    pack_.items[0] = input_at(fault, i_ ARGUMENTS);
    return pack_;
}

FUNCTION void store_output(Fault* fault, u64 i_, u32 n_, Pack_float_s pack_ PARAMETERS) {
    ((GLOBAL Pack_float_s*)operand2)[i_ - span2.first] = pack_;
}

// `run` of reduce_segments.cl on 9 threads
#define PARAMETERS , u64 operand0, GLOBAL float* operand1, Span span1, GLOBAL float* operand2, Span span2, float operand3, GLOBAL float* operand4, Span span4, u64 operand5, u64 operand6, u64 operand7, u64 operand8, u64 operand9, u64 operand10
#define ARGUMENTS , operand0, operand1, span1, operand2, span2, operand3, operand4, span4, operand5, operand6, operand7, operand8, operand9, operand10
#define INHERIT || inherit(faults, slot, span1) || inherit(faults, slot, span2) || inherit(faults, slot, span4)
#define INPUT_TYPE float
#define INITIAL_TYPE float
#define INITIAL operand3
#define COMBINE_TYPE float
#define OUTPUT_TYPE float
#define OUTPUT_AT(i) operand4[(i) - span4.first]
#define LINES_TYPE u64
#define LINES operand5
#define LENGTH_TYPE u64
#define LENGTH operand6
#define ACROSS_TYPE u64
#define ACROSS operand7
#define ALONG_TYPE u64
#define ALONG operand8
#define SEGMENT_TYPE u64
#define SEGMENT operand9
#define INTERLEAVED_TYPE u64
#define INTERLEAVED operand10
#define SUM 1
#define ACCUMULATORS 16

typedef struct {
    float f_0;
    float f_1;
} Tuple_s;

FUNCTION float kernel_fn(float a_, float b_) {
    return a_ * b_;
}

FUNCTION float input_at(Fault* fault, u64 i_ PARAMETERS) {
    float t1;
    float t2;
    Tuple_s t3 = {0};
    t1 = operand1[i_ / operand0 - span1.first];
    t2 = operand2[i_ % operand0 - span2.first];
    t3.f_0 = t1;
    t3.f_1 = t2;
    return kernel_fn(t3.f_0, t3.f_1);
}

FUNCTION float kernel_fn2(float a_, float b_) {
    return a_ + b_;
}

FUNCTION float combine(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn2(argument_, argument_2);
}

