typedef short i16;
typedef int i32;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;

// A slot of the table of faults. Site 0 is no fault. The origin is the slot of the launch that
// faulted first.
typedef struct {
    u32 site, origin;
    u64 a, b;
} Record;

// A thread's fault, and where it reports one.
typedef struct {
    u32 site, slot;
    u64 a, b;
    GLOBAL Record* record;
    LOCAL u32* in_block;
} Fault;

// The first thread to fault fills the launch's slot.
FUNCTION void note(GLOBAL Record* record, u32 slot, u32 site, u64 a, u64 b) {
    if (COMPARE_EXCHANGE(&record->site, 0u, site) == 0u) {
        record->origin = slot;
        record->a = a;
        record->b = b;
    }
}

#if defined(END_THREAD) && ENDS_AT_FAULT
// No check then has a way back, so the tests of `site` that follow calls are compiled away.
COLD __attribute__((noreturn)) void end_thread(GLOBAL Record* record, u32 slot, u32 site, u64 a, u64 b) {
    note(record, slot, site, a, b);
    END_THREAD;
    __builtin_unreachable();
}

FUNCTION void fail(Fault* fault, u32 site, u64 a, u64 b) {
    end_thread(fault->record, fault->slot, site, a, b);
}
#else
FUNCTION void fail(Fault* fault, u32 site, u64 a, u64 b) {
    fault->site = site;
    fault->a = a;
    fault->b = b;
}
#endif
