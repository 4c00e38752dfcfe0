#version 430 core
// Sums the push on each point from its packet's sources, and each work group's likeness to them.

#include "kernel.glsl"
#include "curve.glsl"

layout(std430, binding = 1) readonly buffer Bodies { vec4 bodies[]; };
layout(std430, binding = 2) readonly buffer Packets { int seated[]; };
layout(std430, binding = 3) readonly buffer Starts { int starts[]; };
layout(std430, binding = 4) readonly buffer Sources { int sources[]; };
layout(std430, binding = 5) writeonly buffer Pushes { vec4 pushes[]; };
layout(std430, binding = 6) writeonly buffer Likenesses { float likenesses[]; };

uniform int firstGroup, size, shift;

void work() {
    int seat = firstGroup * THREADS + int(gl_GlobalInvocationID.x);
    float likeness = 0.0;
    if (seat < size) {
        int point = seated[seat], end = starts[seat / PACKET + 1] + shift;
        vec3 at = bodies[point].xyz, push = vec3(0);
        for (int i = starts[seat / PACKET] + shift; i < end; i++) {
            vec4 source = bodies[sources[i]];
            vec3 difference = at - source.xyz;
            float s = soften(difference), near = source.w / s;
            likeness += near;
            push += near / (student() ? s : 1.0 + odds(s)) * difference;
        }
        pushes[point] = vec4(push, 0);
        likeness -= 1.0; // The point was among its own sources.
    }
    likeness = groupSum(likeness);
    if (gl_LocalInvocationIndex == 0u) {
        likenesses[seat / THREADS] = likeness;
    }
}
