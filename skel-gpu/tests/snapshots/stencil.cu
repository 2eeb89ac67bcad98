// `run` of map_items.cl on 100 threads
#define PARAMETERS , Layout_s operand0, GLOBAL u32* operand1, Span span1, GLOBAL u32* operand2, Span span2
#define ARGUMENTS , operand0, operand1, span1, operand2, span2
#define INHERIT || inherit(faults, slot, span1) || inherit(faults, slot, span2)
#define INPUT_TYPE u32
#define OUTPUT_TYPE u32
#define CELL(row, col) 

typedef struct {
    u64 items[3];
} Array_s;

typedef struct {
    u64 f_offset;
    Array_s f_lens;
    Array_s f_strides;
} Layout_s;

FUNCTION u32 input_at(Fault* fault, u32 i_ PARAMETERS) {
    return operand1[(i32)((u32)operand0.f_offset + i_) - (i32)span1.first];
}

FUNCTION void store_output(Fault* fault, u32 i_, u32 value_ PARAMETERS) {
    operand2[(i32)i_ - (i32)span2.first] = value_;
}

// `run` of map_items.cl on 100 threads
#define PARAMETERS , GLOBAL u32* operand0, Span span0, Array_s operand1, Array_s2 operand2, GLOBAL u32* operand3, Span span3
#define ARGUMENTS , operand0, span0, operand1, operand2, operand3, span3
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span3)
#define INPUT_TYPE u32
#define OUTPUT_TYPE u32
#define CELL(row, col) 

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

typedef struct {
    i64 f_0;
    i64 f_1;
} Tuple_s;

COLD i64 repeat_fn(u8 rule_, i64 len_, i64 index_) {
    i64 t1;
    i64 t2;
    Tuple_s t3 = {0};
    i64 t4;
    i64 t5;
    Tuple_s t6 = {0};
    Tuple_s t7 = {0};
    Tuple_s whole_;
    i64 period_;
    i64 end_;
    i64 t8;
    i64 rest_;
    i64 phase_;
    i64 t9;
    if (rule_ == 2) {
        t1 = (i64)((u64)2 * (u64)len_ - (u64)2);
        t2 = (i64)((u64)2 * (u64)len_ - (u64)2);
        t3.f_0 = t1;
        t3.f_1 = t2;
        whole_ = t3;
    } else if (rule_ == 3) {
        t4 = (i64)((u64)2 * (u64)len_);
        t5 = (i64)((u64)2 * (u64)len_ - (u64)1);
        t6.f_0 = t4;
        t6.f_1 = t5;
        whole_ = t6;
    } else {
        t7.f_0 = len_;
        t7.f_1 = (i64)9223372036854775807;
        whole_ = t7;
    }
    period_ = whole_.f_0;
    end_ = whole_.f_1;
    t8 = period_ > (i64)1 ? period_ : (i64)1;
    rest_ = index_ % t8;
    phase_ = rest_ < (i64)0 ? (i64)((u64)rest_ + (u64)period_) : rest_;
    t9 = (i64)((u64)end_ - (u64)phase_);
    return phase_ < t9 ? phase_ : t9;
}

FUNCTION i64 locate_fn(Axis_s axis_, i64 index_) {
    i64 len_;
    i64 t1;
    u8 whole_;
    i64 t2;
    i64 t3;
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
        t1 = repeat_fn(axis_.f_rule, len_, index_);
    }
    end1:;
    return t1;
}

FUNCTION u32 abs_diff_fn(u32 a_, u32 b_) {
    return (a_ > b_ ? a_ : b_) - (a_ < b_ ? a_ : b_);
}

FUNCTION u32 kernel_fn(Fault* fault, GLOBAL const u32* w_, i32 w_first_, u8 w_is_interior_, Axis_s w_axis0_, i32 w_centre0_, u32 w_fill0_) {
    u32 t1 = 0;
    i64 at_;
    u32 t2 = 0;
    i64 at_2;
    u32 nothing_ = 0;
    if ((i64)1 < -((i64)w_axis0_.f_radius) || (i64)1 > (i64)w_axis0_.f_radius) { fail(fault, 1, (u64)1, w_axis0_.f_radius); goto faulted; }
    if (w_is_interior_) {
        t1 = (w_ + (w_centre0_ - w_first_))[1];
    } else {
        at_ = (i64)w_centre0_ + (i64)1;
        if ((i64)1 != 0) at_ = locate_fn(w_axis0_, at_);
        t1 = at_ < 0 ? w_fill0_ : (w_ + (w_centre0_ - w_first_))[(i32)at_ - w_centre0_];
    }
    if ((i64)0 < -((i64)w_axis0_.f_radius) || (i64)0 > (i64)w_axis0_.f_radius) { fail(fault, 4, (u64)0, w_axis0_.f_radius); goto faulted; }
    if (w_is_interior_) {
        t2 = (w_ + (w_centre0_ - w_first_))[0];
    } else {
        at_2 = (i64)w_centre0_ + (i64)0;
        if ((i64)0 != 0) at_2 = locate_fn(w_axis0_, at_2);
        t2 = at_2 < 0 ? w_fill0_ : (w_ + (w_centre0_ - w_first_))[(i32)at_2 - w_centre0_];
    }
    return abs_diff_fn(t1, t2);
    faulted:;
    return nothing_;
}

FUNCTION u32 input_at(Fault* fault, u32 i_ PARAMETERS) {
    i32 centre_;
    u8 is_interior_;
    u32 t1;
    u32 nothing_ = 0;
    centre_ = (i32)i_ + (i32)operand1.items[2].f_margin;
    is_interior_ = (u64)centre_ >= operand1.items[2].f_radius && (u64)centre_ + operand1.items[2].f_radius < operand1.items[2].f_len;
    t1 = kernel_fn(fault, operand0, (i32)span0.first, is_interior_, operand1.items[2], centre_, operand2.items[2]);
    if (fault->site) goto faulted;
    return t1;
    faulted:;
    return nothing_;
}

FUNCTION void store_output(Fault* fault, u32 i_, u32 value_ PARAMETERS) {
    operand3[(i32)i_ - (i32)span3.first] = value_;
}

// `run` of map_items.cl on 4000 threads
#define PARAMETERS , GLOBAL u32* operand0, Span span0, Array_s operand1, Array_s2 operand2, GLOBAL u32* operand3, Span span3, u64 operand4
#define ARGUMENTS , operand0, span0, operand1, operand2, operand3, span3, operand4
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span3)
#define INPUT_TYPE u32
#define OUTPUT_TYPE u32
#define CELL(row, col) 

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

typedef struct {
    i64 f_0;
    i64 f_1;
} Tuple_s;

COLD i64 repeat_fn(u8 rule_, i64 len_, i64 index_) {
    i64 t1;
    i64 t2;
    Tuple_s t3 = {0};
    i64 t4;
    i64 t5;
    Tuple_s t6 = {0};
    Tuple_s t7 = {0};
    Tuple_s whole_;
    i64 period_;
    i64 end_;
    i64 t8;
    i64 rest_;
    i64 phase_;
    i64 t9;
    if (rule_ == 2) {
        t1 = (i64)((u64)2 * (u64)len_ - (u64)2);
        t2 = (i64)((u64)2 * (u64)len_ - (u64)2);
        t3.f_0 = t1;
        t3.f_1 = t2;
        whole_ = t3;
    } else if (rule_ == 3) {
        t4 = (i64)((u64)2 * (u64)len_);
        t5 = (i64)((u64)2 * (u64)len_ - (u64)1);
        t6.f_0 = t4;
        t6.f_1 = t5;
        whole_ = t6;
    } else {
        t7.f_0 = len_;
        t7.f_1 = (i64)9223372036854775807;
        whole_ = t7;
    }
    period_ = whole_.f_0;
    end_ = whole_.f_1;
    t8 = period_ > (i64)1 ? period_ : (i64)1;
    rest_ = index_ % t8;
    phase_ = rest_ < (i64)0 ? (i64)((u64)rest_ + (u64)period_) : rest_;
    t9 = (i64)((u64)end_ - (u64)phase_);
    return phase_ < t9 ? phase_ : t9;
}

FUNCTION i64 locate_fn(Axis_s axis_, i64 index_) {
    i64 len_;
    i64 t1;
    u8 whole_;
    i64 t2;
    i64 t3;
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
        t1 = repeat_fn(axis_.f_rule, len_, index_);
    }
    end1:;
    return t1;
}

FUNCTION u32 kernel_fn(Fault* fault, GLOBAL const u32* w_, i32 w_first_, u8 w_is_interior_, Axis_s w_axis0_, i32 w_centre0_, i32 w_stride0_, u32 w_fill0_, Axis_s w_axis1_, i32 w_centre1_, u32 w_fill1_) {
    u32 sum_;
    i64 counter_;
    i64 end_;
    i64 row_;
    i64 counter_2;
    i64 end_2;
    i64 col_;
    Tuple_s t1 = {0};
    u32 t2 = 0;
    i64 at_;
    i64 at_2;
    u32 nothing_ = 0;
    sum_ = 0u;
    counter_ = (i64)-2;
    end_ = (i64)2;
    if (!(counter_ <= end_)) goto end1;
    for (;;) {
        row_ = counter_;
        counter_2 = (i64)-2;
        end_2 = (i64)2;
        if (!(counter_2 <= end_2)) goto end2;
        for (;;) {
            col_ = counter_2;
            t1.f_0 = row_;
            t1.f_1 = col_;
            if (t1.f_0 < -((i64)w_axis0_.f_radius) || t1.f_0 > (i64)w_axis0_.f_radius) { fail(fault, 1, (u64)t1.f_0, w_axis0_.f_radius); goto faulted; }
            if (t1.f_1 < -((i64)w_axis1_.f_radius) || t1.f_1 > (i64)w_axis1_.f_radius) { fail(fault, 1, (u64)t1.f_1, w_axis1_.f_radius); goto faulted; }
            if (w_is_interior_) {
                t2 = (w_ + ((w_centre0_ + (i32)t1.f_0) * w_stride0_ + (w_centre1_ - w_first_)))[(i32)t1.f_1];
            } else {
                at_ = (i64)w_centre0_ + t1.f_0;
                if (t1.f_0 != 0) at_ = locate_fn(w_axis0_, at_);
                at_2 = (i64)w_centre1_ + t1.f_1;
                if (t1.f_1 != 0) at_2 = locate_fn(w_axis1_, at_2);
                if (at_ < 0) {
                    t2 = w_fill0_;
                } else if (at_2 < 0) {
                    t2 = w_fill1_;
                } else {
                    t2 = (w_ + ((w_centre0_ + ((i32)at_ - w_centre0_)) * w_stride0_ + (w_centre1_ - w_first_)))[(i32)at_2 - w_centre1_];
                }
            }
            sum_ = sum_ + t2;
            if (!(counter_2 < end_2)) break;
            counter_2 = (i64)((u64)counter_2 + (u64)1);
        }
        end2:;
        if (!(counter_ < end_)) break;
        counter_ = (i64)((u64)counter_ + (u64)1);
    }
    end1:;
    return sum_ / 25u;
    faulted:;
    return nothing_;
}

FUNCTION u32 input_at(Fault* fault, u32 i_ PARAMETERS) {
    u32 t1;
    i32 centre_;
    i32 centre_2;
    u8 is_interior_;
    u32 t2;
    u32 nothing_ = 0;
    t1 = divide(i_, operand4);
    centre_ = (i32)t1 + (i32)operand1.items[1].f_margin;
    centre_2 = (i32)(i_ - t1 * (u32)operand4) + (i32)operand1.items[2].f_margin;
    is_interior_ = (u64)centre_ >= operand1.items[1].f_radius && (u64)centre_ + operand1.items[1].f_radius < operand1.items[1].f_len && ((u64)centre_2 >= operand1.items[2].f_radius && (u64)centre_2 + operand1.items[2].f_radius < operand1.items[2].f_len);
    t2 = kernel_fn(fault, operand0, (i32)span0.first, is_interior_, operand1.items[1], centre_, (i32)operand1.items[2].f_len, operand2.items[1], operand1.items[2], centre_2, operand2.items[2]);
    if (fault->site) goto faulted;
    return t2;
    faulted:;
    return nothing_;
}

FUNCTION void store_output(Fault* fault, u32 i_, u32 value_ PARAMETERS) {
    operand3[(i32)i_ - (i32)span3.first] = value_;
}

