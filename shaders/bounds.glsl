// Lower bounds on the distances within a tile.

#include "tile.glsl"
#include "row.glsl"

layout(std430, binding = 3) buffer LeftRows { Row leftRows[]; };
layout(std430, binding = 4) buffer RightRows { Row rightRows[]; };

#define RIGHT_QUAD(j, field) vec4(rightRows[j].field, rightRows[j + 1].field, rightRows[j + 2].field, rightRows[j + 3].field)

// boundTile fills sums with lower bounds.
void boundTile() {
    sumTile();
    vec4 offsets[2] = vec4[](RIGHT_QUAD(rightRow(0), offset), RIGHT_QUAD(rightRow(1), offset));
    for (int i = 0; i < 16; i++) {
        sums[i] = (leftRows[leftRow(i / 2)].offset + offsets[i % 2]) + (SUM == PRODUCTS ? -2.0 : 1.0) * sums[i];
    }
}

// marks has bit i set where low[i] is within limit[i].
int marks(vec4 low, vec4 limit) {
    ivec4 bits = ivec4(lessThanEqual(low, limit)) << ivec4(0, 1, 2, 3);
    return bits.x | bits.y | bits.z | bits.w;
}
