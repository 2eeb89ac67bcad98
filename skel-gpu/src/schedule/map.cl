
// A thread computes one pack. Neighbouring threads have neighbouring packs.
KERNEL void run(LAUNCH PARAMETERS) {
    u64 first = THREAD * PACK;
    if (first >= count INHERIT) return;
    u32 n = (u32)LEAST(count - first, PACK);
    Fault fault = {0};
    INPUT_PACK values = input_pack_at(&fault, start + first, n ARGUMENTS);
    if (!report(faults, slot, &fault)) store_output(&fault, start + first, n, values ARGUMENTS);
}
