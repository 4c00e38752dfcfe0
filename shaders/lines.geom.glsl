#version 330 core
// Widens a line into a strip: a core profile need only draw lines one pixel wide.
#include "clip.glsl"

layout(lines) in;
layout(triangle_strip, max_vertices = 4) out;

in vec3 end[];

uniform float width;

noperspective out float across; // pixels from the line's middle

void main() {
    vec2 along = end[1].xy - end[0].xy;
    if (end[0].z * end[1].z * dot(along, along) == 0.0) return;
    vec2 normal = normalize(vec2(-along.y, along.x));
    for (int i = 0; i < 4; i++) {
        float offset = (i % 2 == 0 ? -0.5 : 0.5) * (width + 1.0);
        across = offset;
        gl_Position = clip(vec3(end[i / 2].xy + offset * normal, 0.0));
        EmitVertex();
    }
}
