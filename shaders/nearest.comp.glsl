#version 430 core
// Appends each pair that passes a row's limit to that row's candidates, so that
// no distance is ever stored unless it may be among the nearest.

#include "bounds.glsl"

// A list's slots are a page's rows apart, which suits prune.comp.
layout(std430, binding = 5) writeonly buffer LeftLists { Candidate leftLists[]; };
layout(std430, binding = 6) writeonly buffer RightLists { Candidate rightLists[]; };

uniform int capacity;
uniform int leftStride, rightStride;
uniform int leftBase, rightBase; // the pages' first tiles
uniform bool mirror;             // the sets are one, and a tile also serves its reflection

void offer(int i, int j, float low, bool toLeft, bool toRight) {
    float high = low + 2.0 * (leftRows[i].slack + rightRows[j].slack) + 4.0 * leftRows[i].folded * rightRows[j].folded;
    if (toLeft) {
        int slot = atomicAdd(leftRows[i].count, 1);
        if (slot < capacity) {
            leftLists[slot * leftStride + i] = Candidate(rightBase * TILE + j, low, high);
        }
    }
    if (toRight) {
        int slot = atomicAdd(rightRows[j].count, 1);
        if (slot < capacity) {
            rightLists[slot * rightStride + j] = Candidate(leftBase * TILE + i, low, high);
        }
    }
}

// sumAt picks by comparisons, since a variable index would move sums out of registers.
float sumAt(int at) {
    vec4 quad = sums[0];
    for (int i = 1; i < 16; i++) {
        quad = at / 4 == i ? sums[i] : quad;
    }
    vec2 pair = (at & 2) == 0 ? quad.xy : quad.zw;
    return (at & 1) == 0 ? pair.x : pair.y;
}

void work() {
    locate();
    int above = rightBase + rightTile - leftBase - leftTile;
    if (mirror && above < 0) {
        return;
    }
    boundTile();

    ivec2 toLeft = ivec2(0), toRight = ivec2(0); // a bit for each of the 64 sums
    vec4 limits[2] = vec4[](RIGHT_QUAD(rightRow(0), limit), RIGHT_QUAD(rightRow(1), limit));
    for (int i = 0; i < 16; i++) {
        toLeft[i / 8] |= marks(sums[i], vec4(leftRows[leftRow(i / 2)].limit)) << i % 8 * 4;
        toRight[i / 8] |= marks(sums[i], limits[i % 2]) << i % 8 * 4;
    }
    if (!mirror || above == 0) {
        toRight = ivec2(0);
    }
    for (ivec2 rest = toLeft | toRight; rest != ivec2(0);) {
        int at = rest.x != 0 ? findLSB(rest.x) : 32 + findLSB(rest.y);
        ivec2 bit = at < 32 ? ivec2(1 << at, 0) : ivec2(0, 1 << at - 32);
        rest ^= bit;
        offer(leftRow(at / 8), rightRow(at / 4 % 2) + at % 4, sumAt(at), (toLeft & bit) != ivec2(0), (toRight & bit) != ivec2(0));
    }
}
