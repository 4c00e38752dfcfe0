#version 430 core
// Writes squared distances or Gaussian kernel values. FORM is a backend.Form.

#include "tile.glsl"

layout(std430, binding = 3) writeonly buffer Entries { vec4 entries[]; };

uniform int rowStride, panelStride; // in fours; a panel is 32 right rows
uniform int leftOrigin, rightOrigin; // the rows that come first in entries
uniform float gain;                 // turns d² into the entry, or into minus its exponent
uniform bool square;                // the sum is d rather than d²
uniform bool hollow;                // the diagonal is zero
uniform int diagonal;               // where it lies: right row minus left row

vec4 entry(vec4 x) {
#if FORM == 0
    return x;
#elif FORM == 1
    return exp(-x);
#else
    // Near zero, exp(−x) − 1 would cancel, so its series is summed instead.
    vec4 series = 1.0 - x / 5.0 * (1.0 - x / 6.0 * (1.0 - x / 7.0 * (1.0 - x / 8.0)));
    series = -x * (1.0 - x / 2.0 * (1.0 - x / 3.0 * (1.0 - x / 4.0 * series)));
    return mix(exp(-x) - 1.0, series, lessThan(x, vec4(0.5)));
#endif
}

void work() {
    locate();
    sumTile();
    for (int i = 0; i < 16; i++) {
        int row = leftRow(i / 2), column = rightRow(i % 2);
        vec4 values = entry(sums[i] * gain * (square ? sums[i] : vec4(1)));
        if (hollow) {
            values *= vec4(notEqual(column + ivec4(0, 1, 2, 3), ivec4(row + diagonal)));
        }
        column -= rightOrigin;
        entries[(row - leftOrigin) * rowStride + column / 32 * panelStride + column % 32 / 4] = values;
    }
}
