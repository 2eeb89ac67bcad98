// `run` of rounds.cl on 1 blocks of 256 threads
#define PARAMETERS , GLOBAL float* operand0, Span span0, GLOBAL float* operand1, Span span1, float operand2, GLOBAL Complex_s* operand3, Span span3, u64 operand4, u64 operand5, u64 operand6, u64 operand7, u64 operand8, u64 operand9, u64 operand10, u64 operand11, u64 operand12, u64 operand13, u64 operand14, u64 operand15, u64 operand16, u64 operand17, u64 operand18, u64 operand19, u64 operand20, u64 operand21, u64 operand22, u64 operand23, u64 operand24, u64 operand25, u64 operand26, u64 operand27, u64 operand28, u64 operand29, u64 operand30, u64 operand31, u64 operand32, u64 operand33, u64 operand34, u64 operand35, u64 operand36, u64 operand37
#define ARGUMENTS , operand0, span0, operand1, span1, operand2, operand3, span3, operand4, operand5, operand6, operand7, operand8, operand9, operand10, operand11, operand12, operand13, operand14, operand15, operand16, operand17, operand18, operand19, operand20, operand21, operand22, operand23, operand24, operand25, operand26, operand27, operand28, operand29, operand30, operand31, operand32, operand33, operand34, operand35, operand36, operand37
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1) || inherit(faults, slot, span3)
#define INPUT_TYPE float
#define INPUT_AT(i) operand0[(i) - span0.first]
#define TABLE_TYPE float
#define TABLE_AT(i) operand1[(i) - span1.first]
#define SCALE_TYPE float
#define SCALE operand2
#define OUTPUT_TYPE Complex_s
#define OUTPUT_AT(i) operand3[(i) - span3.first]
#define CELL(row, col) 
#define SPAN ((idx)operand4)
#define OVER_SPAN(n) divide(n, operand4)
#define ROUNDS ((idx)operand5)
#define OVER_ROUNDS(n) divide(n, operand5)
#define FIRST_SIZES ((idx)operand6)
#define OVER_FIRST_SIZES(n) divide(n, operand6)
#define LATER_SIZES ((idx)operand7)
#define OVER_LATER_SIZES(n) divide(n, operand7)
#define HELD ((idx)operand8)
#define OVER_HELD(n) divide(n, operand8)
#define PITCH ((idx)operand9)
#define OVER_PITCH(n) divide(n, operand9)
#define PADS ((idx)operand10)
#define OVER_PADS(n) divide(n, operand10)
#define HAS_COLUMNS ((idx)operand11)
#define OVER_HAS_COLUMNS(n) divide(n, operand11)
#define READS_ACROSS ((idx)operand12)
#define OVER_READS_ACROSS(n) divide(n, operand12)
#define WRITES_ACROSS ((idx)operand13)
#define OVER_WRITES_ACROSS(n) divide(n, operand13)
#define MIRROR ((idx)operand14)
#define OVER_MIRROR(n) divide(n, operand14)
#define IS_SCALED ((idx)operand15)
#define OVER_IS_SCALED(n) divide(n, operand15)
#define THREADS 256
#define IS_SPECIAL 0
#define CELLS 4608
#define LARGEST 31
#define TWIDDLES 256
#define GROUPS ((idx)operand16)
#define OVER_GROUPS(n) divide(n, operand16)
#define DONE ((idx)operand17)
#define OVER_DONE(n) divide(n, operand17)
#define PLANE ((idx)operand18)
#define OVER_PLANE(n) divide(n, operand18)
#define TWISTS ((idx)operand19)
#define OVER_TWISTS(n) divide(n, operand19)
#define READ_FIRST ((idx)operand20)
#define OVER_READ_FIRST(n) divide(n, operand20)
#define READ_ACROSS ((idx)operand21)
#define OVER_READ_ACROSS(n) divide(n, operand21)
#define READ_COUNT ((idx)operand22)
#define OVER_READ_COUNT(n) divide(n, operand22)
#define READ_WEIGHTS ((idx)operand23)
#define OVER_READ_WEIGHTS(n) divide(n, operand23)
#define READ_ALONG ((idx)operand24)
#define OVER_READ_ALONG(n) divide(n, operand24)
#define READ_IS_COMPLEX 0
#define READ_HAS_PAIRS ((idx)operand25)
#define OVER_READ_HAS_PAIRS(n) divide(n, operand25)
#define READ_IS_SHORT ((idx)operand26)
#define OVER_READ_IS_SHORT(n) divide(n, operand26)
#define READ_SWAPS ((idx)operand27)
#define OVER_READ_SWAPS(n) divide(n, operand27)
#define READ_WEIGHS ((idx)operand28)
#define OVER_READ_WEIGHS(n) divide(n, operand28)
#define WRITE_FIRST ((idx)operand29)
#define OVER_WRITE_FIRST(n) divide(n, operand29)
#define WRITE_ACROSS ((idx)operand30)
#define OVER_WRITE_ACROSS(n) divide(n, operand30)
#define WRITE_COUNT ((idx)operand31)
#define OVER_WRITE_COUNT(n) divide(n, operand31)
#define WRITE_WEIGHTS ((idx)operand32)
#define OVER_WRITE_WEIGHTS(n) divide(n, operand32)
#define WRITE_ALONG ((idx)operand33)
#define OVER_WRITE_ALONG(n) divide(n, operand33)
#define WRITE_IS_COMPLEX 1
#define WRITE_HAS_PAIRS ((idx)operand34)
#define OVER_WRITE_HAS_PAIRS(n) divide(n, operand34)
#define WRITE_IS_SHORT ((idx)operand35)
#define OVER_WRITE_IS_SHORT(n) divide(n, operand35)
#define WRITE_SWAPS ((idx)operand36)
#define OVER_WRITE_SWAPS(n) divide(n, operand36)
#define WRITE_WEIGHS ((idx)operand37)
#define OVER_WRITE_WEIGHS(n) divide(n, operand37)

typedef struct {
    float f_re;
    float f_im;
} Complex_s;

// `run` of rounds.cl on 3 blocks of 256 threads
#define PARAMETERS , GLOBAL double* operand0, Span span0, GLOBAL double* operand1, Span span1, double operand2, GLOBAL Complex_s* operand3, Span span3, u64 operand4, u64 operand5, u64 operand6, u64 operand7, u64 operand8, u64 operand9, u64 operand10, u64 operand11, u64 operand12, u64 operand13
#define ARGUMENTS , operand0, span0, operand1, span1, operand2, operand3, span3, operand4, operand5, operand6, operand7, operand8, operand9, operand10, operand11, operand12, operand13
#define INHERIT || inherit(faults, slot, span0) || inherit(faults, slot, span1) || inherit(faults, slot, span3)
#define INPUT_TYPE double
#define INPUT_AT(i) operand0[(i) - span0.first]
#define TABLE_TYPE double
#define TABLE_AT(i) operand1[(i) - span1.first]
#define SCALE_TYPE double
#define SCALE operand2
#define OUTPUT_TYPE Complex_s
#define OUTPUT_AT(i) operand3[(i) - span3.first]
#define CELL(row, col) 
#define SPAN 1000
#define ROUNDS 4
#define FIRST_SIZES 135303
#define LATER_SIZES 0
#define HELD 2
#define PITCH 1001
#define PADS 0
#define HAS_COLUMNS 0
#define READS_ACROSS 0
#define WRITES_ACROSS 0
#define MIRROR 0
#define IS_SCALED 1
#define THREADS 256
#define IS_SPECIAL 1
#define CELLS 2002
#define LARGEST 8
#define TWIDDLES 256
#define GROUPS 1
#define DONE 1
#define PLANE ((idx)operand4)
#define OVER_PLANE(n) divide(n, operand4)
#define TWISTS ((idx)operand5)
#define OVER_TWISTS(n) divide(n, operand5)
#define READ_FIRST ((idx)operand6)
#define OVER_READ_FIRST(n) divide(n, operand6)
#define READ_ACROSS ((idx)operand7)
#define OVER_READ_ACROSS(n) divide(n, operand7)
#define READ_COUNT ((idx)operand8)
#define OVER_READ_COUNT(n) divide(n, operand8)
#define READ_WEIGHTS ((idx)operand9)
#define OVER_READ_WEIGHTS(n) divide(n, operand9)
#define READ_ALONG 1
#define READ_IS_COMPLEX 0
#define READ_HAS_PAIRS 0
#define READ_IS_SHORT 0
#define READ_SWAPS 1
#define READ_WEIGHS 0
#define WRITE_FIRST ((idx)operand10)
#define OVER_WRITE_FIRST(n) divide(n, operand10)
#define WRITE_ACROSS ((idx)operand11)
#define OVER_WRITE_ACROSS(n) divide(n, operand11)
#define WRITE_COUNT ((idx)operand12)
#define OVER_WRITE_COUNT(n) divide(n, operand12)
#define WRITE_WEIGHTS ((idx)operand13)
#define OVER_WRITE_WEIGHTS(n) divide(n, operand13)
#define WRITE_ALONG 1
#define WRITE_IS_COMPLEX 1
#define WRITE_HAS_PAIRS 0
#define WRITE_IS_SHORT 0
#define WRITE_SWAPS 1
#define WRITE_WEIGHS 0

typedef struct {
    double f_re;
    double f_im;
} Complex_s;

