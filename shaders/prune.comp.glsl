#version 430 core
// Lowers each row's limit to the k-th least upper bound among its candidates,
// and drops those that the new limit rules out.

#include "kernel.glsl"
#include "row.glsl"

layout(std430, binding = 1) buffer Rows { Row rows[]; };
layout(std430, binding = 2) buffer Lists { Candidate lists[]; };
// For each row, where its survivors start (−1 if its list overflowed) and end; then the survivors.
layout(std430, binding = 3) buffer Survivors { int used; int survivors[]; };

uniform int firstGroup, firstRow, rowCount;
uniform int k, capacity, stride;
uniform float margin; // covers the error that is relative to the distance
uniform bool collect;

const float NONE = 3e38;

// kthLeast is quickselect without moving anything. If it runs out of passes, it
// returns a higher value, which is still a sound limit.
float kthLeast(int row, int count) {
    float below = -NONE, enough = NONE, pivot = lists[row].high;
    for (int pass = 0; pass < PASSES && pivot != NONE; pass++) {
        int within = 0;
        float lower = NONE, higher = NONE;
        for (int slot = 0; slot < count; slot++) {
            float high = lists[slot * stride + row].high;
            within += int(high <= pivot);
            lower = below < high && high < pivot ? high : lower;
            higher = pivot < high && high < enough ? high : higher;
        }
        if (within >= k) {
            enough = pivot;
            pivot = within == k ? NONE : lower;
        } else {
            below = pivot;
            pivot = higher;
        }
    }
    return enough;
}

int prune(int row, int count) {
    float limit = min(rows[row].limit, kthLeast(row, count) * margin);
    int kept = 0;
    for (int slot = 0; slot < count; slot++) {
        Candidate c = lists[slot * stride + row];
        if (c.low <= limit) {
            lists[kept++ * stride + row] = c;
        }
    }
    rows[row].limit = limit;
    rows[row].count = kept;
    return kept;
}

void work() {
    int i = firstGroup * THREADS + int(gl_GlobalInvocationID.x), row = firstRow + i;
    if (i >= rowCount) {
        return;
    }
    int count = rows[row].count;
    bool overflowed = count > capacity;
    if (overflowed) {
        rows[row].limit = -NONE;
        count = 0;
    } else if (count > k) {
        count = prune(row, count);
    }
    if (collect) {
        int start = 2 * rowCount + atomicAdd(used, count);
        survivors[2 * i] = overflowed ? -1 : start;
        survivors[2 * i + 1] = start + count;
        for (int slot = 0; slot < count; slot++) {
            survivors[start + slot] = lists[slot * stride + row].row;
        }
    }
}
