#version 430 core
// Sets a bit for each pair that passes its left row's limit.

#include "bounds.glsl"

layout(std430, binding = 5) buffer Marks { int marked[]; };

uniform int stride; // words for each left row of the block

void work() {
    locate();
    boundTile();
    for (int i = 0; i < 16; i++) {
        int row = leftRow(i / 2), column = rightRow(i % 2) - firstRight * TILE;
        int bits = marks(sums[i], vec4(leftRows[row].limit));
        if (bits != 0) {
            atomicOr(marked[(row - firstLeft * TILE) * stride + column / 32], bits << column % 32);
        }
    }
}
