#version 330 core
// A mark on one row, with a halo that keeps it legible over any points.
#include "fragment.glsl"

uniform int shape; // scene.Shape
uniform float stroke;
uniform vec3 paper;

out vec4 pixel;

// Returns the signed distance from p to the edge of the mark's ink.
float outside(vec2 p, float size) {
    p = abs(p);
    switch (shape) {
    case 0: return abs(length(p) - size) - stroke;
    case 1: return length(p) - 0.65 * size;
    case 2: return length(p - min(0.5 * (p.x + p.y), 0.6 * size)) - stroke;
    default: return abs(p.x + p.y - size) * 0.7071 - stroke;
    }
}

void main() {
    float edge = outside(fromCentre(), disc.radius - 3.0 * stroke);
    pixel = vec4(mix(disc.fill, paper, clamp(edge + 0.5, 0.0, 1.0)), clamp(1.2 * stroke + 0.5 - edge, 0.0, 1.0));
}
