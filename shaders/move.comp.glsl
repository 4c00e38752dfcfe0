#version 430 core
// Sums the pull of each point's springs, and takes one backend.Step.

#include "kernel.glsl"
#include "curve.glsl"

struct Springs {
    int to[PACKET];
    float weight[PACKET];
};

layout(std430, binding = 1) readonly buffer Bodies { vec4 bodies[]; };
layout(std430, binding = 2) writeonly buffer Next { vec4 next[]; };
layout(std430, binding = 3) buffer Motions { vec4 motions[]; }; // velocity and charge
layout(std430, binding = 4) readonly buffer Starts { int starts[]; };
layout(std430, binding = 5) readonly buffer AllSprings { Springs springs[]; };
layout(std430, binding = 6) readonly buffer Pushes { vec4 pushes[]; };
layout(std430, binding = 7) readonly buffer Likenesses { float likenesses[]; };

uniform int firstGroup, size;
uniform float attraction, rate, momentum, damping, limit, leastLikeness;

// meanLikeness is found anew by each work group, which costs less than a dispatch of its own.
float meanLikeness() {
    float sum = 0.0;
    for (int i = int(gl_LocalInvocationID.x); i * THREADS < size; i += THREADS) {
        sum += likenesses[i];
    }
    return max(groupSum(sum) / float(size), leastLikeness);
}

void work() {
    float divisor = student() ? meanLikeness() : 1.0;
    int point = firstGroup * THREADS + int(gl_GlobalInvocationID.x);
    if (point >= size) {
        return;
    }
    vec3 at = bodies[point].xyz;
    vec4 pull = vec4(0);
    for (int i = PACKET * starts[point], end = PACKET * starts[point + 1]; i < end; i++) {
        vec3 difference = bodies[springs[i / PACKET].to[i % PACKET]].xyz - at;
        float s = soften(difference), stiffness = springs[i / PACKET].weight[i % PACKET] / s;
        if (!student()) {
            float u = odds(s);
            stiffness *= u / (1.0 + u);
        }
        pull += stiffness * vec4(difference, 1);
    }

    vec4 motion = motions[point];
    vec3 force = attraction * pull.xyz + motion.w / divisor * pushes[point].xyz;
    vec3 velocity = momentum * motion.xyz + rate / (attraction * pull.w + damping) * force;
    velocity *= limit / max(length(velocity), limit);
    motions[point].xyz = velocity;
    next[point] = vec4(at + velocity, 1);
}
