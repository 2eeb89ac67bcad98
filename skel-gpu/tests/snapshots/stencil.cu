// `run` of map.cl on 100 threads
#define PARAMETERS , Layout_s operand0, GLOBAL u32* operand1, Span span1, GLOBAL u32* operand2, Span span2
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

typedef struct ALIGNED(4) {
    u32 items[1];
} Pack_u32_s;

FUNCTION u32 input_at(Fault* fault, u64 i_ PARAMETERS) {
    return operand1[operand0.f_offset + i_ * operand0.f_strides.items[0] - span1.first];
}

FUNCTION Pack_u32_s input_pack_at(Fault* fault, u64 i_, u32 n_ PARAMETERS) {
    Pack_u32_s pack_;
    pack_.items[0] = input_at(fault, i_ ARGUMENTS);
    return pack_;
}

FUNCTION void store_output(Fault* fault, u64 i_, u32 n_, Pack_u32_s pack_ PARAMETERS) {
    ((GLOBAL Pack_u32_s*)operand2)[i_ - span2.first] = pack_;
}

// `run` of map.cl on 100 threads
#define PARAMETERS , GLOBAL u32* operand0, Span span0, Array_s operand1, Array_s2 operand2, GLOBAL u32* operand3, Span span3
#define ARGUMENTS , operand0, span0, operand1, operand2, operand3, span3
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span3)
#define INPUT_TYPE u32
#define INPUT_PACK Pack_u32_s
#define OUTPUT_TYPE u32
#define PACK 1

typedef struct {
    u64 f_len;
    u64 f_radius;
    u64 f_margin;
    u8 f_rule;
    u8 padding4[7];
} Axis_s;

typedef struct {
    Axis_s items[3];
} Array_s;

typedef struct {
    u32 items[3];
} Array_s2;

typedef struct ALIGNED(4) {
    u32 items[1];
} Pack_u32_s;

typedef struct {
    u8 f_0;
    u8 f_1;
} Tuple_s;

typedef struct {
    i64 f_0;
    i64 f_1;
} Tuple_s2;

FUNCTION i64 rem_euclid_fn(Fault* fault, i64 x_, i64 divisor_) {
    i64 rest_;
    u8 t1;
    u8 t2;
    Tuple_s t3 = {0};
    Tuple_s whole_;
    i64 t4;
    u8 t5;
    i64 nothing_ = 0;
    if (divisor_ == (i64)0) { fail(fault, 2, 0, 0); goto faulted; }
    if (divisor_ == (i64)-1 && x_ == (i64)(-9223372036854775807 - 1)) { fail(fault, 3, 0, 0); goto faulted; }
    rest_ = x_ % divisor_;
    t1 = rest_ < (i64)0;
    t2 = divisor_ < (i64)0;
    t3.f_0 = t1;
    t3.f_1 = t2;
    whole_ = t3;
    if (whole_.f_0 == 0) {
        t4 = rest_;
    } else {
        t5 = whole_.f_0 == 1 && whole_.f_1 == 1;
        t4 = t5 ? (i64)((u64)rest_ - (u64)divisor_) : (i64)((u64)rest_ + (u64)divisor_);
    }
    return t4;
    faulted:;
    return nothing_;
}

COLD i64 repeat_fn(Fault* fault, u8 rule_, i64 len_, i64 index_) {
    u8 whole_;
    i64 t1;
    i64 t2;
    Tuple_s2 t3 = {0};
    i64 t4;
    i64 t5;
    Tuple_s2 t6 = {0};
    Tuple_s2 t7 = {0};
    Tuple_s2 whole_2;
    i64 period_;
    i64 end_;
    i64 t8;
    i64 phase_;
    i64 t9;
    i64 nothing_ = 0;
    whole_ = rule_;
    if (whole_ == 2) {
        t1 = (i64)((u64)2 * (u64)len_ - (u64)2);
        t2 = (i64)((u64)2 * (u64)len_ - (u64)2);
        t3.f_0 = t1;
        t3.f_1 = t2;
        whole_2 = t3;
    } else if (whole_ == 3) {
        t4 = (i64)((u64)2 * (u64)len_);
        t5 = (i64)((u64)2 * (u64)len_ - (u64)1);
        t6.f_0 = t4;
        t6.f_1 = t5;
        whole_2 = t6;
    } else {
        t7.f_0 = len_;
        t7.f_1 = (i64)9223372036854775807;
        whole_2 = t7;
    }
    period_ = whole_2.f_0;
    end_ = whole_2.f_1;
    t8 = rem_euclid_fn(fault, index_, period_ > (i64)1 ? period_ : (i64)1);
    if (fault->site) goto faulted;
    phase_ = t8;
    t9 = (i64)((u64)end_ - (u64)phase_);
    return phase_ < t9 ? phase_ : t9;
    faulted:;
    return nothing_;
}

FUNCTION i64 locate_fn(Fault* fault, Axis_s axis_, i64 index_) {
    i64 len_;
    i64 t1;
    u8 whole_;
    i64 t2;
    i64 t3;
    Fault own_;
    i64 t4;
    i64 nothing_ = 0;
    len_ = (i64)axis_.f_len;
    if (index_ >= (i64)0 && index_ < len_) {
        t1 = index_;
        goto end1;
    }
    whole_ = axis_.f_rule;
    if (whole_ == 0) {
        t2 = index_ > (i64)0 ? index_ : (i64)0;
        t3 = (i64)((u64)len_ - (u64)1);
        t1 = t2 < t3 ? t2 : t3;
    } else if (whole_ == 4 || whole_ == 5) {
        t1 = (i64)-1;
    } else {
        own_.site = 0;
        t4 = repeat_fn(&own_, axis_.f_rule, len_, index_);
        if (own_.site) { fail(fault, own_.site, own_.a, own_.b); goto faulted; }
        t1 = t4;
    }
    end1:;
    return t1;
    faulted:;
    return nothing_;
}

FUNCTION u32 abs_diff_fn(u32 a_, u32 b_) {
    return (a_ > b_ ? a_ : b_) - (a_ < b_ ? a_ : b_);
}

FUNCTION u32 kernel_fn(Fault* fault, GLOBAL const u32* w_, u8 w_interior_, Axis_s w_axis0_, u64 w_centre0_, i64 w_stride0_, u32 w_fill0_) {
    u32 t1 = 0;
    i64 t2;
    u32 t3 = 0;
    i64 t4;
    u32 nothing_ = 0;
    if ((i64)1 < -((i64)w_axis0_.f_radius) || (i64)1 > (i64)w_axis0_.f_radius) { fail(fault, 1, (u64)1, w_axis0_.f_radius); goto faulted; }
    if (w_interior_) {
        t1 = w_[(i64)1 * w_stride0_];
    } else {
        t2 = locate_fn(fault, w_axis0_, (i64)w_centre0_ + (i64)1);
        if (fault->site) goto faulted;
        t1 = t2 < 0 ? w_fill0_ : w_[(t2 - (i64)w_centre0_) * w_stride0_];
    }
    if ((i64)0 < -((i64)w_axis0_.f_radius) || (i64)0 > (i64)w_axis0_.f_radius) { fail(fault, 4, (u64)0, w_axis0_.f_radius); goto faulted; }
    if (w_interior_) {
        t3 = w_[(i64)0 * w_stride0_];
    } else {
        t4 = locate_fn(fault, w_axis0_, (i64)w_centre0_ + (i64)0);
        if (fault->site) goto faulted;
        t3 = t4 < 0 ? w_fill0_ : w_[(t4 - (i64)w_centre0_) * w_stride0_];
    }
    return abs_diff_fn(t1, t3);
    faulted:;
    return nothing_;
}

FUNCTION u32 input_at(Fault* fault, u64 i_ PARAMETERS) {
    u64 centre_;
    u8 interior_;
    u32 t1;
    u32 nothing_ = 0;
    centre_ = i_ + operand1.items[2].f_margin;
    interior_ = centre_ >= operand1.items[2].f_radius && centre_ + operand1.items[2].f_radius < operand1.items[2].f_len;
    t1 = kernel_fn(fault, operand0 + (centre_ - span0.first), interior_, operand1.items[2], centre_, (i64)1, operand2.items[2]);
    if (fault->site) goto faulted;
    return t1;
    faulted:;
    return nothing_;
}

FUNCTION Pack_u32_s input_pack_at(Fault* fault, u64 i_, u32 n_ PARAMETERS) {
    Pack_u32_s pack_;
    pack_.items[0] = input_at(fault, i_ ARGUMENTS);
    return pack_;
}

FUNCTION void store_output(Fault* fault, u64 i_, u32 n_, Pack_u32_s pack_ PARAMETERS) {
    ((GLOBAL Pack_u32_s*)operand3)[i_ - span3.first] = pack_;
}

// `run` of stencil.cl on 12 blocks of threads
#define PARAMETERS , GLOBAL u32* operand0, Span span0, Array_s operand1, Array_s2 operand2, GLOBAL u32* operand3, Span span3, u64 operand4, u64 operand5, u64 operand6
#define ARGUMENTS , operand0, span0, operand1, operand2, operand3, span3, operand4, operand5, operand6
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span3)
#define INPUT_TYPE u32
#define INPUT_PACK Pack_u32_s
#define OUTPUT_TYPE u32
#define COLS_TYPE u64
#define COLS operand4
#define RADIUS_DOWN_TYPE u64
#define RADIUS_DOWN operand5
#define RADIUS_ACROSS_TYPE u64
#define RADIUS_ACROSS operand6
#define TILE_TYPE u32
#define CAPACITY 4096
#define TILE_ROWS 16
#define TILE_COLS 32

typedef struct {
    u64 f_len;
    u64 f_radius;
    u64 f_margin;
    u8 f_rule;
    u8 padding4[7];
} Axis_s;

typedef struct {
    Axis_s items[3];
} Array_s;

typedef struct {
    u32 items[3];
} Array_s2;

typedef struct ALIGNED(4) {
    u32 items[1];
} Pack_u32_s;

typedef struct {
    i64 f_0;
    i64 f_1;
} Tuple_s;

typedef struct {
    u8 f_0;
    u8 f_1;
} Tuple_s2;

FUNCTION u32 kernel_fn(Fault* fault, LOCAL const u32* w_, u8 w_interior_, Axis_s w_axis0_, u64 w_centre0_, i64 w_stride0_, u32 w_fill0_, Axis_s w_axis1_, u64 w_centre1_, i64 w_stride1_, u32 w_fill1_) {
    u32 sum_;
    i64 start_;
    i64 end_;
    u8 any_;
    u64 number_;
    u64 counter_;
    i64 row_;
    i64 start_2;
    i64 end_2;
    u8 any_2;
    u64 number_2;
    u64 counter_2;
    i64 col_;
    Tuple_s t1 = {0};
    u32 nothing_ = 0;
    sum_ = 0u;
    start_ = (i64)-2;
    end_ = (i64)2;
    any_ = start_ <= end_;
    number_ = (u64)end_ - (u64)start_;
    if (!any_) goto end1;
    counter_ = (u64)0;
    for (;;) {
        row_ = (i64)((u64)start_ + counter_);
        start_2 = (i64)-2;
        end_2 = (i64)2;
        any_2 = start_2 <= end_2;
        number_2 = (u64)end_2 - (u64)start_2;
        if (!any_2) goto end2;
        counter_2 = (u64)0;
        for (;;) {
            col_ = (i64)((u64)start_2 + counter_2);
            t1.f_0 = row_;
            t1.f_1 = col_;
            if (t1.f_0 < -((i64)w_axis0_.f_radius) || t1.f_0 > (i64)w_axis0_.f_radius) { fail(fault, 1, (u64)t1.f_0, w_axis0_.f_radius); goto faulted; }
            if (t1.f_1 < -((i64)w_axis1_.f_radius) || t1.f_1 > (i64)w_axis1_.f_radius) { fail(fault, 1, (u64)t1.f_1, w_axis1_.f_radius); goto faulted; }
            sum_ = sum_ + w_[t1.f_0 * w_stride0_ + t1.f_1 * w_stride1_];
            if (!(counter_2 < number_2)) break;
            counter_2 = counter_2 + (u64)1;
        }
        end2:;
        if (!(counter_ < number_)) break;
        counter_ = counter_ + (u64)1;
    }
    end1:;
    return sum_ / 25u;
    faulted:;
    return nothing_;
}

FUNCTION u32 input_at(Fault* fault, u64 i_, LOCAL const u32* centre_, i64 width_ PARAMETERS) {
    u64 centre_2;
    u64 centre_3;
    u8 interior_;
    u32 t1;
    u32 nothing_ = 0;
    centre_2 = i_ / (operand1.items[2].f_len - 2 * operand1.items[2].f_margin) + operand1.items[1].f_margin;
    centre_3 = i_ % (operand1.items[2].f_len - 2 * operand1.items[2].f_margin) + operand1.items[2].f_margin;
    interior_ = centre_2 >= operand1.items[1].f_radius && centre_2 + operand1.items[1].f_radius < operand1.items[1].f_len && centre_3 >= operand1.items[2].f_radius && centre_3 + operand1.items[2].f_radius < operand1.items[2].f_len;
    t1 = kernel_fn(fault, centre_, interior_, operand1.items[1], centre_2, width_, operand2.items[1], operand1.items[2], centre_3, (i64)1, operand2.items[2]);
    if (fault->site) goto faulted;
    return t1;
    faulted:;
    return nothing_;
}

FUNCTION i64 rem_euclid_fn(Fault* fault, i64 x_, i64 divisor_) {
    i64 rest_;
    u8 t1;
    u8 t2;
    Tuple_s2 t3 = {0};
    Tuple_s2 whole_;
    i64 t4;
    u8 t5;
    i64 nothing_ = 0;
    if (divisor_ == (i64)0) { fail(fault, 2, 0, 0); goto faulted; }
    if (divisor_ == (i64)-1 && x_ == (i64)(-9223372036854775807 - 1)) { fail(fault, 3, 0, 0); goto faulted; }
    rest_ = x_ % divisor_;
    t1 = rest_ < (i64)0;
    t2 = divisor_ < (i64)0;
    t3.f_0 = t1;
    t3.f_1 = t2;
    whole_ = t3;
    if (whole_.f_0 == 0) {
        t4 = rest_;
    } else {
        t5 = whole_.f_0 == 1 && whole_.f_1 == 1;
        t4 = t5 ? (i64)((u64)rest_ - (u64)divisor_) : (i64)((u64)rest_ + (u64)divisor_);
    }
    return t4;
    faulted:;
    return nothing_;
}

COLD i64 repeat_fn(Fault* fault, u8 rule_, i64 len_, i64 index_) {
    u8 whole_;
    i64 t1;
    i64 t2;
    Tuple_s t3 = {0};
    i64 t4;
    i64 t5;
    Tuple_s t6 = {0};
    Tuple_s t7 = {0};
    Tuple_s whole_2;
    i64 period_;
    i64 end_;
    i64 t8;
    i64 phase_;
    i64 t9;
    i64 nothing_ = 0;
    whole_ = rule_;
    if (whole_ == 2) {
        t1 = (i64)((u64)2 * (u64)len_ - (u64)2);
        t2 = (i64)((u64)2 * (u64)len_ - (u64)2);
        t3.f_0 = t1;
        t3.f_1 = t2;
        whole_2 = t3;
    } else if (whole_ == 3) {
        t4 = (i64)((u64)2 * (u64)len_);
        t5 = (i64)((u64)2 * (u64)len_ - (u64)1);
        t6.f_0 = t4;
        t6.f_1 = t5;
        whole_2 = t6;
    } else {
        t7.f_0 = len_;
        t7.f_1 = (i64)9223372036854775807;
        whole_2 = t7;
    }
    period_ = whole_2.f_0;
    end_ = whole_2.f_1;
    t8 = rem_euclid_fn(fault, index_, period_ > (i64)1 ? period_ : (i64)1);
    if (fault->site) goto faulted;
    phase_ = t8;
    t9 = (i64)((u64)end_ - (u64)phase_);
    return phase_ < t9 ? phase_ : t9;
    faulted:;
    return nothing_;
}

FUNCTION i64 locate_fn(Fault* fault, Axis_s axis_, i64 index_) {
    i64 len_;
    i64 t1;
    u8 whole_;
    i64 t2;
    i64 t3;
    Fault own_;
    i64 t4;
    i64 nothing_ = 0;
    len_ = (i64)axis_.f_len;
    if (index_ >= (i64)0 && index_ < len_) {
        t1 = index_;
        goto end1;
    }
    whole_ = axis_.f_rule;
    if (whole_ == 0) {
        t2 = index_ > (i64)0 ? index_ : (i64)0;
        t3 = (i64)((u64)len_ - (u64)1);
        t1 = t2 < t3 ? t2 : t3;
    } else if (whole_ == 4 || whole_ == 5) {
        t1 = (i64)-1;
    } else {
        own_.site = 0;
        t4 = repeat_fn(&own_, axis_.f_rule, len_, index_);
        if (own_.site) { fail(fault, own_.site, own_.a, own_.b); goto faulted; }
        t1 = t4;
    }
    end1:;
    return t1;
    faulted:;
    return nothing_;
}

FUNCTION u32 fetch(Fault* fault, u64 i_, i64 down_, i64 right_ PARAMETERS) {
    u64 centre_;
    u64 centre_2;
    u8 interior_;
    u32 t3 = 0;
    i64 t1;
    i64 t2;
    u32 nothing_ = 0;
    centre_ = i_ / (operand1.items[2].f_len - 2 * operand1.items[2].f_margin) + operand1.items[1].f_margin;
    centre_2 = i_ % (operand1.items[2].f_len - 2 * operand1.items[2].f_margin) + operand1.items[2].f_margin;
    interior_ = centre_ >= operand1.items[1].f_radius && centre_ + operand1.items[1].f_radius < operand1.items[1].f_len && centre_2 >= operand1.items[2].f_radius && centre_2 + operand1.items[2].f_radius < operand1.items[2].f_len;
    t1 = locate_fn(fault, operand1.items[1], (i64)centre_ + down_);
    if (fault->site) goto faulted;
    t2 = locate_fn(fault, operand1.items[2], (i64)centre_2 + right_);
    if (fault->site) goto faulted;
    if (t1 < 0) {
        t3 = operand2.items[1];
    } else if (t2 < 0) {
        t3 = operand2.items[2];
    } else {
        t3 = (operand0 + (centre_ * operand1.items[2].f_len + centre_2 - span0.first))[(t1 - (i64)centre_) * (i64)operand1.items[2].f_len + (t2 - (i64)centre_2) * (i64)1];
    }
    return t3;
    faulted:;
    return nothing_;
}

FUNCTION void store_output(Fault* fault, u64 i_, u32 n_, Pack_u32_s pack_ PARAMETERS) {
    ((GLOBAL Pack_u32_s*)operand3)[i_ - span3.first] = pack_;
}

