#version 330 core
// A round point with a smooth edge. A slightly darker rim parts it from its neighbours.
#include "fragment.glsl"

uniform float shade; // of the rim

out vec4 pixel;

void main() {
    float inside = disc.radius - length(fromCentre());
    float cover = clamp(inside + 0.5, 0.0, 1.0);
#if DEPTH
    if (cover < 0.3) discard; // a faint fringe must not hide the points behind it
#endif
    float rim = clamp(1.25 - inside, 0.0, 1.0) * clamp(disc.radius - 1.25, 0.0, 1.0);
    pixel = vec4(disc.fill * (1.0 - shade * rim), cover);
}
