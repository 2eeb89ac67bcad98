// `run` of map_items.cl on 1000 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, GLOBAL float* operand1, Span span1, float operand2, GLOBAL float* operand3, Span span3
#define ARGUMENTS , operand0, span0, operand1, span1, operand2, operand3, span3
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1) || inherit(faults, slot, span3)
#define INPUT_TYPE float
#define OUTPUT_TYPE float
#define CELL(row, col) 

typedef struct {
    float f_0;
    float f_1;
} Tuple_s;

FUNCTION float kernel_fn(float gain_, float x_, float y_) {
    float t1;
    t1 = gain_ * x_;
    return t1 + y_;
}

FUNCTION float input_at(Fault* fault, u32 i_ PARAMETERS) {
    float t1;
    float t2;
    Tuple_s t3 = {0};
    t1 = operand0[(i32)i_ - (i32)span0.first];
    t2 = operand1[(i32)i_ - (i32)span1.first];
    t3.f_0 = t1;
    t3.f_1 = t2;
    return kernel_fn(operand2, t3.f_0, t3.f_1);
}

FUNCTION void store_output(Fault* fault, u32 i_, float value_ PARAMETERS) {
    operand3[(i32)i_ - (i32)span3.first] = value_;
}

// `run` of map_items.cl on 600 threads
#define PARAMETERS , Layout_s operand0, GLOBAL Point_s* operand1, Span span1, GLOBAL u32* operand2, Span span2, u64 operand3
#define ARGUMENTS , operand0, operand1, span1, operand2, span2, operand3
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

typedef struct {
    float f_x;
    float f_y;
} Point_s;

typedef struct ALIGNED(8) {
    Point_s items[1];
} Pack1_Point_s;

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

FUNCTION u32 input_at(Fault* fault, u32 i_ PARAMETERS) {
    u32 t1;
    u32 t2;
    Pack1_Point_s loaded_;
    t1 = divide(i_, operand3);
    t2 = (u32)((i32)(u32)operand0.f_offset + (i32)t1 * (i32)(u32)operand0.f_strides.items[0] + (i32)(i_ - t1 * (u32)operand3) * (i32)(u32)operand0.f_strides.items[1]);
    loaded_ = ((GLOBAL Pack1_Point_s*)operand1)[(i32)t2 - (i32)span1.first];
    return kernel_fn(loaded_.items[0]);
}

FUNCTION void store_output(Fault* fault, u32 i_, u32 value_ PARAMETERS) {
    operand2[(i32)i_ - (i32)span2.first] = value_;
}

// `run` of map_items.cl on 100 threads
#define PARAMETERS , u64 operand0, GLOBAL float* operand1, Span span1, GLOBAL float* operand2, Span span2, GLOBAL i32* operand3, Span span3
#define ARGUMENTS , operand0, operand1, span1, operand2, span2, operand3, span3
#define INHERIT || inherit(faults, slot, span1) || inherit(faults, slot, span2) || inherit(faults, slot, span3)
#define INPUT_TYPE Tuple_s
#define OUTPUT_TYPE Tuple_s
#define CELL(row, col) 

typedef struct {
    float f_0;
    i32 f_1;
} Tuple_s;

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

FUNCTION Tuple_s input_at(Fault* fault, u32 i_ PARAMETERS) {
    Tuple_s t1;
    Tuple_s nothing_ = {0};
    t1 = kernel_fn(fault, operand1, (u64)span1.len0, (u64)i_);
    if (fault->site) goto faulted;
    return t1;
    faulted:;
    return nothing_;
}

FUNCTION void store_output(Fault* fault, u32 i_, Tuple_s value_ PARAMETERS) {
    operand2[(i32)i_ - (i32)span2.first] = value_.f_0;
    operand3[(i32)i_ - (i32)span3.first] = value_.f_1;
}

