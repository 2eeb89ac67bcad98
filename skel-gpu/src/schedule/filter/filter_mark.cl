
// A block tests WORDS * WORD items, neighbouring threads neighbouring ones. Their flags become
// bytes, and those the masks.
KERNEL void run(LAUNCH PARAMETERS) {
    SHARED u8 flags[WORDS * WORD], bytes[WORDS * WORD / 8];
    BEGIN;
    idx word = start + BLOCK * WORDS, first = word * WORD;
    u32 words = (u32)LEAST(start + count - word, WORDS);
    EACH(v, words * WORD) {
        flags[v] = 0;
        if (first + v >= LENGTH || !IS_WELL) continue;
        INPUT_TYPE value = input_at(fault, first + v ARGUMENTS);
        if (IS_WELL) flags[v] = keeps(fault, value ARGUMENTS);
    }
    report(fault);
    BARRIER;
    EACH(v, words * WORD / 8) {
        u32 byte = 0;
        for (u32 bit = 0; bit < 8; bit++) byte |= (u32)flags[8 * v + bit] << bit;
        bytes[v] = (u8)byte;
    }
    BARRIER;
    EACH(v, words) {
        u64 mask = 0;
        for (u32 byte = 0; byte < 8; byte++) mask |= (u64)bytes[8 * v + byte] << 8 * byte;
        MASKS_AT(word + v) = mask;
    }
    END;
}
