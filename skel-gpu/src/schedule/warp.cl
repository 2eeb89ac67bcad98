
#if SHUFFLES
#define WARP 32
#define LANE (IN_BLOCK % WARP)
#define ALL_LANES 0xffffffffu

template <class T> struct Words {
    u32 each[(sizeof(T) + 3) / 4];
};

template <class T> FUNCTION Words<T> to_words(T value) {
    Words<T> words = {};
    memcpy(&words, &value, sizeof value);
    return words;
}

template <class T> FUNCTION T from_words(Words<T> words) {
    T value;
    memcpy(&value, &words, sizeof value);
    return value;
}

// The value of a lane. All lanes of the warp must call this together.
template <class T> FUNCTION T of_lane(T value, u32 lane) {
    Words<T> words = to_words(value);
    UNROLL for (u32& word : words.each) word = __shfl_sync(ALL_LANES, word, lane);
    return from_words(words);
}
#endif
