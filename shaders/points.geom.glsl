#version 330 core
// Widens a point into a square: a driver need only draw points up to a size of its choice.
#include "clip.glsl"
#include "disc.glsl"

layout(points) in;
layout(triangle_strip, max_vertices = 4) out;

in DISC point[];
out DISC disc;

void main() {
    vec2 reach = (2.0 * point[0].radius + 1.0) / viewport.zw;
    for (int i = 0; i < 4; i++) {
        disc.fill = point[0].fill;
        disc.centre = point[0].centre;
        disc.radius = point[0].radius;
        gl_Position = gl_in[0].gl_Position + vec4(reach * vec2(2 * (i % 2) - 1, 2 * (i / 2) - 1), 0.0, 0.0);
        EmitVertex();
    }
}
