
// Joins `right` to `left`. After a fault it does nothing, so `left` is always a real item.
#define JOIN(left, right)                                           \
    if (IS_WELL) {                                                  \
        INPUT_TYPE joined = combine(fault, left, right ARGUMENTS);  \
        if (IS_WELL) left = joined;                                 \
    }
