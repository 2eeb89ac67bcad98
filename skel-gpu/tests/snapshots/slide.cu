// `run` of slide_totals.cl on 194 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, float operand1, Axis_s operand2, GLOBAL float* operand3, Span span3, u64 operand4, u64 operand5, u64 operand6, u64 operand7, u64 operand8
#define ARGUMENTS , operand0, span0, operand1, operand2, operand3, span3, operand4, operand5, operand6, operand7, operand8
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span3)
#define INPUT_TYPE float
#define FILL_TYPE float
#define FILL operand1
#define LOCATE_TYPE i64
#define COMBINE_TYPE float
#define OUTPUT_TYPE float
#define OUTPUT_AT(i) operand3[(i) - span3.first]
#define FIRST_TYPE u64
#define FIRST operand4
#define SECTION_TYPE u64
#define SECTION operand5
#define LINES_TYPE u64
#define LINES operand6
#define ACROSS_TYPE u64
#define ACROSS operand7
#define ALONG_TYPE u64
#define ALONG operand8

typedef struct {
    u64 f_len;
    u64 f_radius;
    u64 f_margin;
    u8 f_rule;
    u8 padding4[7];
} Axis_s;

typedef struct {
    u8 f_0;
    u8 f_1;
} Tuple_s;

typedef struct {
    i64 f_0;
    i64 f_1;
} Tuple_s2;

FUNCTION float input_at(Fault* fault, u64 i_ PARAMETERS) {
    return operand0[i_ - span0.first];
}

FUNCTION i64 rem_euclid_fn(Fault* fault, i64 x_, i64 divisor_) {
    i64 rest_;
    u8 t1;
    u8 t2;
    Tuple_s t3 = {0};
    Tuple_s whole_;
    i64 t4;
    u8 t5;
    i64 nothing_ = 0;
    if (divisor_ == (i64)0) { fail(fault, 1, 0, 0); goto faulted; }
    if (divisor_ == (i64)-1 && x_ == (i64)(-9223372036854775807 - 1)) { fail(fault, 2, 0, 0); goto faulted; }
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

FUNCTION i64 kernel_fn(Fault* fault, Axis_s* axis_, i64 index_) {
    i64 t1;
    i64 nothing_ = 0;
    t1 = locate_fn(fault, *axis_, index_);
    if (fault->site) goto faulted;
    return t1;
    faulted:;
    return nothing_;
}

FUNCTION i64 locate(Fault* fault, i64 argument_ PARAMETERS) {
    i64 t1;
    i64 nothing_ = 0;
    t1 = kernel_fn(fault, &operand2, argument_);
    if (fault->site) goto faulted;
    return t1;
    faulted:;
    return nothing_;
}

FUNCTION float kernel_fn2(float a_, float b_) {
    return a_ + b_;
}

FUNCTION float combine(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn2(argument_, argument_2);
}

// `run` of slide_repeats.cl on 1 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, float operand1, Axis_s operand2, GLOBAL float* operand3, Span span3, u64 operand4, u64 operand5, u64 operand6, u64 operand7, u64 operand8, u64 operand9, u64 operand10, u64 operand11, u64 operand12
#define ARGUMENTS , operand0, span0, operand1, operand2, operand3, span3, operand4, operand5, operand6, operand7, operand8, operand9, operand10, operand11, operand12
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span3)
#define INPUT_TYPE float
#define FILL_TYPE float
#define FILL operand1
#define LOCATE_TYPE i64
#define COMBINE_TYPE float
#define TOTALS_TYPE float
#define TOTALS_AT(i) operand3[(i) - span3.first]
#define FIRST_TYPE u64
#define FIRST operand4
#define ROW_TYPE u64
#define ROW operand5
#define WHOLE_TYPE u64
#define WHOLE operand6
#define REST_TYPE u64
#define REST operand7
#define TIMES_TYPE u64
#define TIMES operand8
#define BITS_TYPE u64
#define BITS operand9
#define LINES_TYPE u64
#define LINES operand10
#define ACROSS_TYPE u64
#define ACROSS operand11
#define ALONG_TYPE u64
#define ALONG operand12

typedef struct {
    u64 f_len;
    u64 f_radius;
    u64 f_margin;
    u8 f_rule;
    u8 padding4[7];
} Axis_s;

typedef struct {
    u8 f_0;
    u8 f_1;
} Tuple_s;

typedef struct {
    i64 f_0;
    i64 f_1;
} Tuple_s2;

FUNCTION float input_at(Fault* fault, u64 i_ PARAMETERS) {
    return operand0[i_ - span0.first];
}

FUNCTION i64 rem_euclid_fn(Fault* fault, i64 x_, i64 divisor_) {
    i64 rest_;
    u8 t1;
    u8 t2;
    Tuple_s t3 = {0};
    Tuple_s whole_;
    i64 t4;
    u8 t5;
    i64 nothing_ = 0;
    if (divisor_ == (i64)0) { fail(fault, 1, 0, 0); goto faulted; }
    if (divisor_ == (i64)-1 && x_ == (i64)(-9223372036854775807 - 1)) { fail(fault, 2, 0, 0); goto faulted; }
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

FUNCTION i64 kernel_fn(Fault* fault, Axis_s* axis_, i64 index_) {
    i64 t1;
    i64 nothing_ = 0;
    t1 = locate_fn(fault, *axis_, index_);
    if (fault->site) goto faulted;
    return t1;
    faulted:;
    return nothing_;
}

FUNCTION i64 locate(Fault* fault, i64 argument_ PARAMETERS) {
    i64 t1;
    i64 nothing_ = 0;
    t1 = kernel_fn(fault, &operand2, argument_);
    if (fault->site) goto faulted;
    return t1;
    faulted:;
    return nothing_;
}

FUNCTION float kernel_fn2(float a_, float b_) {
    return a_ + b_;
}

FUNCTION float combine(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn2(argument_, argument_2);
}

// `run` of slide_windows.cl on 1 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, float operand1, Axis_s operand2, GLOBAL float* operand3, Span span3, u64 operand4, u64 operand5, u64 operand6, u64 operand7, u64 operand8, u64 operand9, u64 operand10, u64 operand11, u64 operand12
#define ARGUMENTS , operand0, span0, operand1, operand2, operand3, span3, operand4, operand5, operand6, operand7, operand8, operand9, operand10, operand11, operand12
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span3)
#define INPUT_TYPE float
#define FILL_TYPE float
#define FILL operand1
#define LOCATE_TYPE i64
#define COMBINE_TYPE float
#define OUTPUT_TYPE float
#define OUTPUT_AT(i) operand3[(i) - span3.first]
#define FIRST_TYPE u64
#define FIRST operand4
#define SPAN_TYPE u64
#define SPAN operand5
#define SECTION_TYPE u64
#define SECTION operand6
#define SECTIONS_TYPE u64
#define SECTIONS operand7
#define LENGTH_TYPE u64
#define LENGTH operand8
#define OUTPUT_ACROSS_TYPE u64
#define OUTPUT_ACROSS operand9
#define LINES_TYPE u64
#define LINES operand10
#define ACROSS_TYPE u64
#define ACROSS operand11
#define ALONG_TYPE u64
#define ALONG operand12

typedef struct {
    u64 f_len;
    u64 f_radius;
    u64 f_margin;
    u8 f_rule;
    u8 padding4[7];
} Axis_s;

typedef struct {
    u8 f_0;
    u8 f_1;
} Tuple_s;

typedef struct {
    i64 f_0;
    i64 f_1;
} Tuple_s2;

FUNCTION float input_at(Fault* fault, u64 i_ PARAMETERS) {
    return operand0[i_ - span0.first];
}

FUNCTION i64 rem_euclid_fn(Fault* fault, i64 x_, i64 divisor_) {
    i64 rest_;
    u8 t1;
    u8 t2;
    Tuple_s t3 = {0};
    Tuple_s whole_;
    i64 t4;
    u8 t5;
    i64 nothing_ = 0;
    if (divisor_ == (i64)0) { fail(fault, 1, 0, 0); goto faulted; }
    if (divisor_ == (i64)-1 && x_ == (i64)(-9223372036854775807 - 1)) { fail(fault, 2, 0, 0); goto faulted; }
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

FUNCTION i64 kernel_fn(Fault* fault, Axis_s* axis_, i64 index_) {
    i64 t1;
    i64 nothing_ = 0;
    t1 = locate_fn(fault, *axis_, index_);
    if (fault->site) goto faulted;
    return t1;
    faulted:;
    return nothing_;
}

FUNCTION i64 locate(Fault* fault, i64 argument_ PARAMETERS) {
    i64 t1;
    i64 nothing_ = 0;
    t1 = kernel_fn(fault, &operand2, argument_);
    if (fault->site) goto faulted;
    return t1;
    faulted:;
    return nothing_;
}

FUNCTION float kernel_fn2(float a_, float b_) {
    return a_ + b_;
}

FUNCTION float combine(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn2(argument_, argument_2);
}

// `run` of slide_windows.cl on 40 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, float operand1, Axis_s operand2, GLOBAL float* operand3, Span span3, GLOBAL float* operand4, Span span4, u64 operand5, u64 operand6, u64 operand7, u64 operand8, u64 operand9, u64 operand10, u64 operand11, u64 operand12, u64 operand13
#define ARGUMENTS , operand0, span0, operand1, operand2, operand3, span3, operand4, span4, operand5, operand6, operand7, operand8, operand9, operand10, operand11, operand12, operand13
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
#define FIRST_TYPE u64
#define FIRST operand5
#define SPAN_TYPE u64
#define SPAN operand6
#define SECTION_TYPE u64
#define SECTION operand7
#define SECTIONS_TYPE u64
#define SECTIONS operand8
#define LENGTH_TYPE u64
#define LENGTH operand9
#define OUTPUT_ACROSS_TYPE u64
#define OUTPUT_ACROSS operand10
#define LINES_TYPE u64
#define LINES operand11
#define ACROSS_TYPE u64
#define ACROSS operand12
#define ALONG_TYPE u64
#define ALONG operand13

typedef struct {
    u64 f_len;
    u64 f_radius;
    u64 f_margin;
    u8 f_rule;
    u8 padding4[7];
} Axis_s;

typedef struct {
    u8 f_0;
    u8 f_1;
} Tuple_s;

typedef struct {
    i64 f_0;
    i64 f_1;
} Tuple_s2;

FUNCTION float input_at(Fault* fault, u64 i_ PARAMETERS) {
    return operand0[i_ - span0.first];
}

FUNCTION i64 rem_euclid_fn(Fault* fault, i64 x_, i64 divisor_) {
    i64 rest_;
    u8 t1;
    u8 t2;
    Tuple_s t3 = {0};
    Tuple_s whole_;
    i64 t4;
    u8 t5;
    i64 nothing_ = 0;
    if (divisor_ == (i64)0) { fail(fault, 1, 0, 0); goto faulted; }
    if (divisor_ == (i64)-1 && x_ == (i64)(-9223372036854775807 - 1)) { fail(fault, 2, 0, 0); goto faulted; }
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

FUNCTION i64 kernel_fn(Fault* fault, Axis_s* axis_, i64 index_) {
    i64 t1;
    i64 nothing_ = 0;
    t1 = locate_fn(fault, *axis_, index_);
    if (fault->site) goto faulted;
    return t1;
    faulted:;
    return nothing_;
}

FUNCTION i64 locate(Fault* fault, i64 argument_ PARAMETERS) {
    i64 t1;
    i64 nothing_ = 0;
    t1 = kernel_fn(fault, &operand2, argument_);
    if (fault->site) goto faulted;
    return t1;
    faulted:;
    return nothing_;
}

FUNCTION float kernel_fn2(float a_, float b_) {
    return a_ + b_;
}

FUNCTION float combine(Fault* fault, float argument_, float argument_2 PARAMETERS) {
    return kernel_fn2(argument_, argument_2);
}

