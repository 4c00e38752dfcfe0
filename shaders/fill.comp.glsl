#version 430 core
// Sets every word of a buffer. A driver's own clear may go through the host's memory.

layout(local_size_x = THREADS) in;

layout(std430, binding = 0) writeonly buffer Quads { ivec4 quads[]; };

uniform int firstGroup, count, word;

void main() {
    int at = firstGroup * THREADS + int(gl_GlobalInvocationID.x);
    if (at < count) {
        quads[at] = ivec4(word);
    }
}
