// A work group compares TILE rows of one set with TILE rows of another. Eight
// columns at a time pass through shared memory, and each of the THREADS
// invocations keeps 8 × 8 of the sums in registers.
//
// A set is stored in strips of 16 rows, and within a strip column by column.

#pragma optionNV(unroll all)

#define PRODUCTS 0 // sums x·y
#define SQUARES 1  // sums (x − y)², each number being two columns: a float and its remainder
#define LENGTHS 2  // sums |x − y|, likewise

#include "kernel.glsl"

layout(std430, binding = 1) readonly buffer Left { vec4 left[]; };
layout(std430, binding = 2) readonly buffer Right { vec4 right[]; };

uniform int slabs;                 // groups of eight columns
uniform int firstGroup;            // of this dispatch, in a block of tiles that is numbered downwards
uniform int height;                // of the block
uniform int firstLeft, firstRight; // the block's corner

const int QUADS = TILE / 4, SIDE = TILE / 8, SLAB = 8 * QUADS, LOADS = SLAB / THREADS, STEP = THREADS / QUADS * 4;

shared vec4 leftSlabs[2 * SLAB], rightSlabs[2 * SLAB];

int thread, leftTile, rightTile, leftQuad, rightQuad;

// sums[2 * i + j] holds leftRow(i) against the four rows from rightRow(j).
vec4 sums[16];

int leftRow(int i) { return leftTile * TILE + 4 * (leftQuad + i / 4 * SIDE) + i % 4; }
int rightRow(int j) { return rightTile * TILE + 4 * (rightQuad + j * SIDE); }

void locate() {
    int group = firstGroup + int(gl_WorkGroupID.x);
    leftTile = firstLeft + group % height;
    rightTile = firstRight + group / height;
    thread = int(gl_LocalInvocationID.x);
    leftQuad = thread / SIDE;
    rightQuad = thread % SIDE;
}

#if SUM == PRODUCTS

void addColumn(int at) {
    vec4 x[2] = vec4[](leftSlabs[at + leftQuad], leftSlabs[at + leftQuad + SIDE]);
    vec4 y[2] = vec4[](rightSlabs[at + rightQuad], rightSlabs[at + rightQuad + SIDE]);
    for (int i = 0; i < 16; i++) {
        sums[i] += x[i / 8][i / 2 % 4] * y[i % 2];
    }
}

void addPair(int at) {
    addColumn(at);
    addColumn(at + QUADS);
}

#else

void addPair(int at) {
    int l = at + leftQuad, r = at + rightQuad;
    vec4 x[4] = vec4[](leftSlabs[l], leftSlabs[l + SIDE], leftSlabs[l + QUADS], leftSlabs[l + QUADS + SIDE]);
    vec4 y[4] = vec4[](rightSlabs[r], rightSlabs[r + SIDE], rightSlabs[r + QUADS], rightSlabs[r + QUADS + SIDE]);
    for (int i = 0; i < 16; i++) {
        precise vec4 gap = (x[i / 8][i / 2 % 4] - y[i % 2]) + (x[2 + i / 8][i / 2 % 4] - y[2 + i % 2]);
        sums[i] += SUM == SQUARES ? gap * gap : abs(gap);
    }
}

#endif

// sumTile fills sums. Its loop over slabs is the only one of unknown length, and
// it fetches the next slab while it works on this one.
void sumTile() {
    for (int i = 0; i < 16; i++) {
        sums[i] = vec4(0);
    }
    // Entry thread + i * THREADS of a slab is four rows of one column.
    int quad = thread % QUADS, start = quad / 4 * slabs * 32 + thread / QUADS * 4 + quad % 4;
    int l = leftTile * slabs * SLAB + start, r = rightTile * slabs * SLAB + start;
    vec4 x[LOADS], y[LOADS];
    for (int i = 0; i < LOADS; i++) {
        x[i] = left[l + i * STEP];
        y[i] = right[r + i * STEP];
    }
    for (int slab = 0; slab < slabs; slab++) {
        int at = (slab & 1) * SLAB, next = min(slab + 1, slabs - 1) * 32;
        for (int i = 0; i < LOADS; i++) {
            leftSlabs[at + thread + i * THREADS] = x[i];
            rightSlabs[at + thread + i * THREADS] = y[i];
        }
        barrier();
        for (int i = 0; i < LOADS; i++) {
            x[i] = left[l + next + i * STEP];
            y[i] = right[r + next + i * STEP];
        }
        addPair(at);
        addPair(at + 2 * QUADS);
        addPair(at + 4 * QUADS);
        addPair(at + 6 * QUADS);
    }
}
