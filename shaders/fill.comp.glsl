#version 430 core
// Sets every word of a buffer. A driver's own clear may go through the host's memory.

#include "kernel.glsl"

layout(std430, binding = 1) writeonly buffer Quads { ivec4 quads[]; };

uniform int firstGroup, count, word;

void work() {
    int at = firstGroup * THREADS + int(gl_GlobalInvocationID.x);
    if (at < count) {
        quads[at] = ivec4(word);
    }
}
