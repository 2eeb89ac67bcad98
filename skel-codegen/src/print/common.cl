
typedef short i16;
typedef int i32;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;

// Site 0 is no fault. The origin is the slot of the launch that faulted first.
typedef struct {
    u32 site, origin;
    u64 a, b;
} Fault;

FUNCTION void fail(Fault* fault, u32 site, u64 a, u64 b) {
    fault->site = site;
    fault->a = a;
    fault->b = b;
}
