// `run` of slide_totals_of_rows.cl on 1 blocks of 256 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, float operand1, Axis_s operand2, GLOBAL float* operand3, Span span3, u64 operand4, u64 operand5, u64 operand6, u64 operand7, u64 operand8, u64 operand9
#define ARGUMENTS , operand0, span0, operand1, operand2, operand3, span3, operand4, operand5, operand6, operand7, operand8, operand9
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span3)
#define INPUT_TYPE float
#define FILL_TYPE float
#define FILL operand1
#define LOCATE_TYPE i64
#define COMBINE_TYPE float
#define OUTPUT_TYPE float
#define OUTPUT_AT(i) operand3[(i) - span3.first]
#define CELL(row, col) 
#define THREADS 256
#define CHUNK 16
#define FIRST ((idx)operand4)
#define OVER_FIRST(n) divide(n, operand4)
#define SECTION ((idx)operand5)
#define OVER_SECTION(n) divide(n, operand5)
#define LINES ((idx)operand6)
#define OVER_LINES(n) divide(n, operand6)
#define INPUT_LENGTH ((idx)operand7)
#define OVER_INPUT_LENGTH(n) divide(n, operand7)
#define ACROSS ((idx)operand8)
#define OVER_ACROSS(n) divide(n, operand8)
#define ALONG ((idx)operand9)
#define OVER_ALONG(n) divide(n, operand9)

typedef struct {
    u64 f_len;
    u64 f_radius;
    u64 f_margin;
    u8 f_rule;
    u8 padding4[7];
} Axis_s;

typedef struct {
    i64 f_0;
    i64 f_1;
} Tuple_s;

FUNCTION float input_at(Fault* fault, u32 i_ PARAMETERS) {
    return operand0[(i32)i_ - (i32)span0.first];
}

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

FUNCTION i64 kernel_fn(Axis_s* axis_, i64 index_) {
    return locate_fn(*axis_, index_);
}

FUNCTION i64 locate(Fault* fault, i64 argument_ PARAMETERS) {
    return kernel_fn(&operand2, argument_);
}

FUNCTION float kernel_fn2(float a_, float b_) {
    return a_ + b_;
}

FUNCTION float combine(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn2(argument_, argument_2);
}

// `run` of slide_repeats.cl on 1 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, float operand1, Axis_s operand2, GLOBAL float* operand3, Span span3, u64 operand4, u64 operand5, u64 operand6, u64 operand7, u64 operand8, u64 operand9, u64 operand10, u64 operand11, u64 operand12, u64 operand13
#define ARGUMENTS , operand0, span0, operand1, operand2, operand3, span3, operand4, operand5, operand6, operand7, operand8, operand9, operand10, operand11, operand12, operand13
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span3)
#define INPUT_TYPE float
#define FILL_TYPE float
#define FILL operand1
#define LOCATE_TYPE i64
#define COMBINE_TYPE float
#define TOTALS_TYPE float
#define TOTALS_AT(i) operand3[(i) - span3.first]
#define CELL(row, col) 
#define FIRST ((idx)operand4)
#define OVER_FIRST(n) divide(n, operand4)
#define ROW ((idx)operand5)
#define OVER_ROW(n) divide(n, operand5)
#define WHOLE ((idx)operand6)
#define OVER_WHOLE(n) divide(n, operand6)
#define REST ((idx)operand7)
#define OVER_REST(n) divide(n, operand7)
#define TIMES ((idx)operand8)
#define OVER_TIMES(n) divide(n, operand8)
#define BITS ((idx)operand9)
#define OVER_BITS(n) divide(n, operand9)
#define LINES ((idx)operand10)
#define OVER_LINES(n) divide(n, operand10)
#define INPUT_LENGTH ((idx)operand11)
#define OVER_INPUT_LENGTH(n) divide(n, operand11)
#define ACROSS ((idx)operand12)
#define OVER_ACROSS(n) divide(n, operand12)
#define ALONG ((idx)operand13)
#define OVER_ALONG(n) divide(n, operand13)

typedef struct {
    u64 f_len;
    u64 f_radius;
    u64 f_margin;
    u8 f_rule;
    u8 padding4[7];
} Axis_s;

typedef struct {
    i64 f_0;
    i64 f_1;
} Tuple_s;

FUNCTION float input_at(Fault* fault, u64 i_ PARAMETERS) {
    return operand0[(i64)i_ - (i64)span0.first];
}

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

FUNCTION i64 kernel_fn(Axis_s* axis_, i64 index_) {
    return locate_fn(*axis_, index_);
}

FUNCTION i64 locate(Fault* fault, i64 argument_ PARAMETERS) {
    return kernel_fn(&operand2, argument_);
}

FUNCTION float kernel_fn2(float a_, float b_) {
    return a_ + b_;
}

FUNCTION float combine(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn2(argument_, argument_2);
}

// `run` of slide_columns.cl on 1 blocks of 128 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, float operand1, Axis_s operand2, GLOBAL float* operand3, Span span3, u64 operand4, u64 operand5, u64 operand6, u64 operand7, u64 operand8, u64 operand9, u64 operand10, u64 operand11, u64 operand12, u64 operand13
#define ARGUMENTS , operand0, span0, operand1, operand2, operand3, span3, operand4, operand5, operand6, operand7, operand8, operand9, operand10, operand11, operand12, operand13
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span3)
#define INPUT_TYPE float
#define FILL_TYPE float
#define FILL operand1
#define LOCATE_TYPE i64
#define COMBINE_TYPE float
#define OUTPUT_TYPE float
#define OUTPUT_AT(i) operand3[(i) - span3.first]
#define CELL(row, col) 
#define THREADS 128
#define SECTION ((idx)operand4)
#define OVER_SECTION(n) divide(n, operand4)
#define HELD 1
#define REST 0
#define FIRST ((idx)operand5)
#define OVER_FIRST(n) divide(n, operand5)
#define SPAN ((idx)operand6)
#define OVER_SPAN(n) divide(n, operand6)
#define SECTIONS ((idx)operand7)
#define OVER_SECTIONS(n) divide(n, operand7)
#define LENGTH ((idx)operand8)
#define OVER_LENGTH(n) divide(n, operand8)
#define OUTPUT_ACROSS ((idx)operand9)
#define OVER_OUTPUT_ACROSS(n) divide(n, operand9)
#define LINES ((idx)operand10)
#define OVER_LINES(n) divide(n, operand10)
#define INPUT_LENGTH ((idx)operand11)
#define OVER_INPUT_LENGTH(n) divide(n, operand11)
#define ACROSS ((idx)operand12)
#define OVER_ACROSS(n) divide(n, operand12)
#define ALONG ((idx)operand13)
#define OVER_ALONG(n) divide(n, operand13)

typedef struct {
    u64 f_len;
    u64 f_radius;
    u64 f_margin;
    u8 f_rule;
    u8 padding4[7];
} Axis_s;

typedef struct {
    i64 f_0;
    i64 f_1;
} Tuple_s;

FUNCTION float input_at(Fault* fault, u32 i_ PARAMETERS) {
    return operand0[(i32)i_ - (i32)span0.first];
}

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

FUNCTION i64 kernel_fn(Axis_s* axis_, i64 index_) {
    return locate_fn(*axis_, index_);
}

FUNCTION i64 locate(Fault* fault, i64 argument_ PARAMETERS) {
    return kernel_fn(&operand2, argument_);
}

FUNCTION float kernel_fn2(float a_, float b_) {
    return a_ + b_;
}

FUNCTION float combine(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn2(argument_, argument_2);
}

// `run` of slide_rows.cl on 40 blocks of 64 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, float operand1, Axis_s operand2, GLOBAL float* operand3, Span span3, GLOBAL float* operand4, Span span4, u64 operand5, u64 operand6, u64 operand7, u64 operand8, u64 operand9, u64 operand10, u64 operand11, u64 operand12, u64 operand13, u64 operand14
#define ARGUMENTS , operand0, span0, operand1, operand2, operand3, span3, operand4, span4, operand5, operand6, operand7, operand8, operand9, operand10, operand11, operand12, operand13, operand14
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span3) || inherit(faults, slot, span4)
#define INPUT_TYPE float
#define FILL_TYPE float
#define FILL operand1
#define LOCATE_TYPE i64
#define COMBINE_TYPE float
#define OUTPUT_TYPE float
#define OUTPUT_AT(i) operand3[(i) - span3.first]
#define MIDDLES_TYPE float
#define MIDDLES_AT(i) operand4[(i) - span4.first]
#define CELL(row, col) 
#define THREADS 64
#define CAPACITY 3072
#define STRIDE 257
#define IN_BLOCKS 1
#define SECTION 256
#define HELD 1
#define REST ((idx)operand5)
#define OVER_REST(n) divide(n, operand5)
#define FIRST ((idx)operand6)
#define OVER_FIRST(n) divide(n, operand6)
#define SPAN ((idx)operand7)
#define OVER_SPAN(n) divide(n, operand7)
#define SECTIONS ((idx)operand8)
#define OVER_SECTIONS(n) divide(n, operand8)
#define LENGTH ((idx)operand9)
#define OVER_LENGTH(n) divide(n, operand9)
#define OUTPUT_ACROSS ((idx)operand10)
#define OVER_OUTPUT_ACROSS(n) divide(n, operand10)
#define LINES ((idx)operand11)
#define OVER_LINES(n) divide(n, operand11)
#define INPUT_LENGTH ((idx)operand12)
#define OVER_INPUT_LENGTH(n) divide(n, operand12)
#define ACROSS ((idx)operand13)
#define OVER_ACROSS(n) divide(n, operand13)
#define ALONG ((idx)operand14)
#define OVER_ALONG(n) divide(n, operand14)

typedef struct {
    u64 f_len;
    u64 f_radius;
    u64 f_margin;
    u8 f_rule;
    u8 padding4[7];
} Axis_s;

typedef struct {
    i64 f_0;
    i64 f_1;
} Tuple_s;

FUNCTION float input_at(Fault* fault, u32 i_ PARAMETERS) {
    return operand0[(i32)i_ - (i32)span0.first];
}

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

FUNCTION i64 kernel_fn(Axis_s* axis_, i64 index_) {
    return locate_fn(*axis_, index_);
}

FUNCTION i64 locate(Fault* fault, i64 argument_ PARAMETERS) {
    return kernel_fn(&operand2, argument_);
}

FUNCTION float kernel_fn2(float a_, float b_) {
    return a_ + b_;
}

FUNCTION float combine(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn2(argument_, argument_2);
}

