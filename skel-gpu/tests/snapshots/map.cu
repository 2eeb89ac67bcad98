// `run` of map.cl on 250 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, GLOBAL float* operand1, Span span1, float operand2, GLOBAL float* operand3, Span span3
#define ARGUMENTS , operand0, span0, operand1, span1, operand2, operand3, span3
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1) || inherit(faults, slot, span3)
#define INPUT_TYPE float
#define INPUT_PACK Pack_float_s
#define OUTPUT_TYPE float
#define PACK 4

typedef struct ALIGNED(16) {
    float items[4];
} Pack_float_s;

typedef struct {
    float f_0;
    float f_1;
} Tuple_s;

FUNCTION float kernel_fn(float gain_, float x_, float y_) {
    float t1;
    t1 = gain_ * x_;
    return t1 + y_;
}

FUNCTION float input_at(Fault* fault, u64 i_, float item_, float item_2 PARAMETERS) {
    Tuple_s t1 = {0};
    t1.f_0 = item_;
    t1.f_1 = item_2;
    return kernel_fn(operand2, t1.f_0, t1.f_1);
}

FUNCTION Pack_float_s input_pack_at(Fault* fault, u64 i_, u32 n_ PARAMETERS) {
    Pack_float_s loaded_;
    Pack_float_s loaded_2;
    Pack_float_s pack_ = {{0}};
    if (n_ == 4 && (i_ - span0.first) % 4 == 0) {
        loaded_ = ((GLOBAL Pack_float_s*)operand0)[(i_ - span0.first) / 4];
    } else {
        loaded_.items[0] = operand0[i_ - span0.first];
        if (1 < n_) loaded_.items[1] = operand0[i_ + 1 - span0.first];
        if (2 < n_) loaded_.items[2] = operand0[i_ + 2 - span0.first];
        if (3 < n_) loaded_.items[3] = operand0[i_ + 3 - span0.first];
    }
    if (n_ == 4 && (i_ - span1.first) % 4 == 0) {
        loaded_2 = ((GLOBAL Pack_float_s*)operand1)[(i_ - span1.first) / 4];
    } else {
        loaded_2.items[0] = operand1[i_ - span1.first];
        if (1 < n_) loaded_2.items[1] = operand1[i_ + 1 - span1.first];
        if (2 < n_) loaded_2.items[2] = operand1[i_ + 2 - span1.first];
        if (3 < n_) loaded_2.items[3] = operand1[i_ + 3 - span1.first];
    }
    pack_.items[0] = input_at(fault, i_, loaded_.items[0], loaded_2.items[0] ARGUMENTS);
    if (1 < n_ && fault->site == 0) pack_.items[1] = input_at(fault, i_ + 1, loaded_.items[1], loaded_2.items[1] ARGUMENTS);
    if (2 < n_ && fault->site == 0) pack_.items[2] = input_at(fault, i_ + 2, loaded_.items[2], loaded_2.items[2] ARGUMENTS);
    if (3 < n_ && fault->site == 0) pack_.items[3] = input_at(fault, i_ + 3, loaded_.items[3], loaded_2.items[3] ARGUMENTS);
    return pack_;
}

FUNCTION void store_output(Fault* fault, u64 i_, u32 n_, Pack_float_s pack_ PARAMETERS) {
    if (n_ == 4 && (i_ - span3.first) % 4 == 0) {
        ((GLOBAL Pack_float_s*)operand3)[(i_ - span3.first) / 4] = pack_;
    } else {
        operand3[i_ - span3.first] = pack_.items[0];
        if (1 < n_) operand3[i_ + 1 - span3.first] = pack_.items[1];
        if (2 < n_) operand3[i_ + 2 - span3.first] = pack_.items[2];
        if (3 < n_) operand3[i_ + 3 - span3.first] = pack_.items[3];
    }
}

// `run` of map.cl on 600 threads
#define PARAMETERS , Layout_s operand0, GLOBAL Point_s* operand1, Span span1, GLOBAL u32* operand2, Span span2
#define ARGUMENTS , operand0, operand1, span1, operand2, span2
#define INHERIT || inherit(faults, slot, span1) || inherit(faults, slot, span2)
#define INPUT_TYPE u32
#define INPUT_PACK Pack_u32_s
#define OUTPUT_TYPE u32
#define PACK 1

typedef struct {
    u64 items[3];
} Array_s;

typedef struct {
    u64 f_offset;
    Array_s f_lens;
    Array_s f_strides;
} Layout_s;

typedef struct {
    float f_x;
    float f_y;
} Point_s;

typedef struct ALIGNED(4) {
    u32 items[1];
} Pack_u32_s;

FUNCTION u32 escape_time_fn(Point_s c_, u32 limit_) {
    Point_s z_;
    u32 counter_;
    u32 end_;
    u32 round_;
    float t1;
    float t2;
    u32 t3;
    float t4;
    float t5;
    float t6;
    float t7;
    float t8;
    Point_s t9 = {0};
    z_ = c_;
    counter_ = 0u;
    end_ = limit_;
    for (;;) {
        if (!(counter_ < end_)) break;
        round_ = counter_;
        t1 = z_.f_x * z_.f_x;
        t2 = z_.f_y * z_.f_y;
        if (t1 + t2 > 4.0f) {
            t3 = round_;
            goto end1;
        }
        t4 = z_.f_x * z_.f_x;
        t5 = z_.f_y * z_.f_y;
        t6 = t4 - t5 + c_.f_x;
        t7 = 2.0f * z_.f_x * z_.f_y;
        t8 = t7 + c_.f_y;
        t9.f_x = t6;
        t9.f_y = t8;
        z_ = t9;
        counter_ = counter_ + 1u;
    }
    t3 = limit_;
    end1:;
    return t3;
}

FUNCTION u32 kernel_fn(Point_s c_) {
    return escape_time_fn(c_, 50u);
}

FUNCTION u32 input_at(Fault* fault, u64 i_ PARAMETERS) {
    u64 t1;
    t1 = operand0.f_offset + i_ / operand0.f_lens.items[1] * operand0.f_strides.items[0] + i_ % operand0.f_lens.items[1] * operand0.f_strides.items[1];
    return kernel_fn(operand1[t1 - span1.first]);
}

FUNCTION Pack_u32_s input_pack_at(Fault* fault, u64 i_, u32 n_ PARAMETERS) {
    Pack_u32_s pack_;
    pack_.items[0] = input_at(fault, i_ ARGUMENTS);
    return pack_;
}

FUNCTION void store_output(Fault* fault, u64 i_, u32 n_, Pack_u32_s pack_ PARAMETERS) {
    ((GLOBAL Pack_u32_s*)operand2)[i_ - span2.first] = pack_;
}

// `run` of map.cl on 50 threads
#define PARAMETERS , u64 operand0, GLOBAL float* operand1, Span span1, GLOBAL float* operand2, Span span2, GLOBAL i32* operand3, Span span3
#define ARGUMENTS , operand0, operand1, span1, operand2, span2, operand3, span3
#define INHERIT || inherit(faults, slot, span1) || inherit(faults, slot, span2) || inherit(faults, slot, span3)
#define INPUT_TYPE Tuple_s
#define INPUT_PACK Pack_Tuple_s
#define OUTPUT_TYPE Tuple_s
#define PACK 2

typedef struct {
    float f_0;
    i32 f_1;
} Tuple_s;

typedef struct ALIGNED(16) {
    Tuple_s items[2];
} Pack_Tuple_s;

typedef struct ALIGNED(8) {
    float items[2];
} Pack_float_s;

typedef struct ALIGNED(8) {
    i32 items[2];
} Pack_i32_s;

FUNCTION Tuple_s kernel_fn(Fault* fault, GLOBAL const float* x_, u64 x_len_, u64 i_) {
    u64 t1;
    u64 t2;
    i32 t3;
    Tuple_s t4 = {0};
    Tuple_s nothing_ = {0};
    t1 = i_ * (u64)7;
    if (x_len_ == (u64)0) { fail(fault, 1, 0, 0); goto faulted; }
    t2 = t1 % x_len_;
    if (t2 >= x_len_) { fail(fault, 2, t2, x_len_); goto faulted; }
    t3 = (i32)((u32)(i32)i_ - 3u) >> 2;
    t4.f_0 = x_[t2];
    t4.f_1 = t3;
    return t4;
    faulted:;
    return nothing_;
}

FUNCTION Tuple_s input_at(Fault* fault, u64 i_ PARAMETERS) {
    Tuple_s t1;
    Tuple_s nothing_ = {0};
    t1 = kernel_fn(fault, operand1, span1.len0, i_);
    if (fault->site) goto faulted;
    return t1;
    faulted:;
    return nothing_;
}

FUNCTION Pack_Tuple_s input_pack_at(Fault* fault, u64 i_, u32 n_ PARAMETERS) {
    Pack_Tuple_s pack_ = {{{0}}};
    pack_.items[0] = input_at(fault, i_ ARGUMENTS);
    if (1 < n_ && fault->site == 0) pack_.items[1] = input_at(fault, i_ + 1 ARGUMENTS);
    return pack_;
}

FUNCTION void store_output(Fault* fault, u64 i_, u32 n_, Pack_Tuple_s pack_ PARAMETERS) {
    Pack_float_s t1;
    Pack_i32_s t2;
    t1.items[0] = pack_.items[0].f_0;
    t1.items[1] = pack_.items[1].f_0;
    if (n_ == 2 && (i_ - span2.first) % 2 == 0) {
        ((GLOBAL Pack_float_s*)operand2)[(i_ - span2.first) / 2] = t1;
    } else {
        operand2[i_ - span2.first] = t1.items[0];
        if (1 < n_) operand2[i_ + 1 - span2.first] = t1.items[1];
    }
    t2.items[0] = pack_.items[0].f_1;
    t2.items[1] = pack_.items[1].f_1;
    if (n_ == 2 && (i_ - span3.first) % 2 == 0) {
        ((GLOBAL Pack_i32_s*)operand3)[(i_ - span3.first) / 2] = t2;
    } else {
        operand3[i_ - span3.first] = t2.items[0];
        if (1 < n_) operand3[i_ + 1 - span3.first] = t2.items[1];
    }
}

