// `run` of update_rows.cl on 5 threads
#define PARAMETERS , GLOBAL u32* operand0, Span span0, u64 operand1, u64 operand2, u64 operand3
#define ARGUMENTS , operand0, span0, operand1, operand2, operand3
#define INHERIT || inherit(faults, slot, span0)
#define ITEMS0_TYPE u32
#define ITEMS0_AT(i) operand0[(i) - span0.first]
#define OFFSET0_TYPE u64
#define OFFSET0 operand1
#define STRIDE0_TYPE u64
#define STRIDE0 operand2
#define COLS0_TYPE u64
#define COLS0 operand3
#define CELL(row, col) 
#define MATRICES 1

FUNCTION void kernel_fn(Fault* fault, u64 row_, GLOBAL u32* items_, u64 items_len_) {
    u64 counter_;
    u64 end_;
    u64 col_;
    u64 t1;
    u32 t2;
    counter_ = (u64)1;
    end_ = items_len_;
    for (;;) {
        if (!(counter_ < end_)) break;
        col_ = counter_;
        t1 = col_ - (u64)1;
        if (t1 >= items_len_) { fail(fault, 1, t1, items_len_); goto faulted; }
        t2 = items_[t1];
        if (col_ >= items_len_) { fail(fault, 2, col_, items_len_); goto faulted; }
        items_[col_] = items_[col_] ^ t2;
        counter_ = counter_ + (u64)1;
    }
    faulted:;
}

FUNCTION void update(Fault* fault, u64 argument_, GLOBAL u32* argument_2, u64 argument_len_ PARAMETERS) {
    kernel_fn(fault, argument_, argument_2, argument_len_);
    if (!fault->site) {
    }
    faulted:;
}

