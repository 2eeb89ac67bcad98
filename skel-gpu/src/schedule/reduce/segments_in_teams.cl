
#define TEAM (ACCUMULATORS / PACK)
#define TEAMS (THREADS / TEAM)

// A team sums a segment of a row, and each of its threads has a pack of the accumulators. Then one
// thread halves those, and adds the items that are left.
KERNEL void run(LAUNCH PARAMETERS) {
    // A spare pack puts the teams in different banks.
    SHARED INPUT_PACK partials[TEAMS * (TEAM + 1)];
    BEGIN;
    idx first = start + BLOCK * TEAMS;
    u32 teams = (u32)LEAST(start + count - first, TEAMS);
    IN_TURNS(v, THREADS) {
        if (v / TEAM >= teams) continue;
        Segment s = segment_of(first + v / TEAM ARGUMENTS);
        idx own = v % TEAM * PACK, rounds = s.len / ACCUMULATORS;
        INPUT_PACK totals;
        UNROLL for (u32 j = 0; j < PACK; j++) totals.items[j] = INITIAL;
        if (PACK == 1 || input_is_aligned(fault, s.first ARGUMENTS)) {
            UNROLL_BY(IN_FLIGHT) for (sidx round = 0; round < (sidx)rounds && IS_WELL; round++) {
                INPUT_PACK values = input_pack_at(fault, ITEM(s, own), round * TEAM ARGUMENTS);
                UNROLL for (u32 j = 0; j < PACK; j++) JOIN(totals.items[j], values.items[j])
            }
        } else {
            ROLLED for (idx k = own; k < rounds * ACCUMULATORS; k += ACCUMULATORS) {
                UNROLL for (u32 j = 0; j < PACK; j++) {
                    if (!IS_WELL) break;
                    INPUT_TYPE value = input_at(fault, ITEM(s, k + j) ARGUMENTS);
                    JOIN(totals.items[j], value)
                }
            }
        }
        partials[v + v / TEAM] = totals;
    }
    report(fault);
    BARRIER;
    IN_TURNS(team, TEAMS) {
        if (team >= teams) continue;
        Segment s = segment_of(first + team ARGUMENTS);
        INPUT_TYPE totals[ACCUMULATORS];
        UNROLL for (u32 a = 0; a < ACCUMULATORS; a++) totals[a] = partials[team * (TEAM + 1) + a / PACK].items[a % PACK];
        UNROLL for (u32 gap = ACCUMULATORS / 2; gap > 0; gap /= 2) {
            UNROLL for (u32 a = 0; a < ACCUMULATORS / 2; a++) {
                if (a < gap) JOIN(totals[a], totals[a + gap])
            }
        }
        ROLLED for (idx k = s.len / ACCUMULATORS * ACCUMULATORS; k < s.len && IS_WELL; k++) {
            INPUT_TYPE value = input_at(fault, ITEM(s, k) ARGUMENTS);
            JOIN(totals[0], value)
        }
        if (!report(fault)) store_output(fault, first + team, totals[0] ARGUMENTS);
    }
    END;
}
