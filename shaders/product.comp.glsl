#version 430 core
// Multiplies one panel of a symmetric matrix, 32 columns stored row by row, by four vectors.

#include "kernel.glsl"

layout(std430, binding = 1) readonly buffer Panels { vec4 panels[]; };
layout(std430, binding = 2) readonly buffer Vectors { vec4 vectors[]; };
layout(std430, binding = 3) writeonly buffer Products { mat4 products[]; };

uniform int size, panelStride;
uniform int firstGroup, firstPanel; // of this dispatch in the page, and of the page in the matrix
uniform bool square;                // each entry stands for its square

const int TEAMS = THREADS / 8;

shared mat4 partial[THREADS];

// Past the last row, the vectors hold one zero. No load waits on a branch.
mat4 term(int at, int row) {
    vec4 entries = panels[at + 8 * min(row, size - 1)];
    return outerProduct(vectors[min(row, size)], square ? entries * entries : entries);
}

void work() {
    int thread = int(gl_LocalInvocationID.x), panel = firstGroup + int(gl_WorkGroupID.x);
    int at = panel * panelStride + thread % 8;

    // A compensated sum keeps the error near that of one rounding, at any size.
    precise mat4 sum = mat4(0), lost = mat4(0);
    for (int row = thread / 8; row < size; row += 4 * TEAMS) {
        mat4 terms = (term(at, row) + term(at, row + TEAMS)) + (term(at, row + 2 * TEAMS) + term(at, row + 3 * TEAMS));
        precise mat4 addend = terms - lost, next = sum + addend;
        lost = (next - sum) - addend;
        sum = next;
    }
    partial[thread] = sum;
    for (int width = THREADS / 2; width >= 8; width /= 2) {
        barrier();
        if (thread < width) {
            partial[thread] += partial[thread + width];
        }
    }
    if (thread < 8) {
        products[8 * (firstPanel + panel) + thread] = partial[thread];
    }
}
