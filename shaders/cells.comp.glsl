#version 430 core
// Puts each cell of one tier at the centre of mass of its four parts.

#include "kernel.glsl"

layout(std430, binding = 1) buffer Bodies { vec4 bodies[]; };
layout(std430, binding = 2) readonly buffer Cells { ivec4 cells[]; };

uniform int firstGroup, size;
uniform int firstCell, count; // of this tier

void work() {
    int at = firstGroup * THREADS + int(gl_GlobalInvocationID.x);
    if (at >= count) {
        return;
    }
    vec4 sum = vec4(0);
    for (int i = 0; i < 4; i++) {
        vec4 part = bodies[cells[firstCell + at][i]];
        sum += part.w * vec4(part.xyz, 1);
    }
    bodies[size + 1 + firstCell + at] = vec4(sum.xyz / sum.w, sum.w);
}
