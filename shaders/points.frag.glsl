#version 330 core
// A round point with a smooth edge. A slightly darker rim parts it from its neighbours.

flat in vec3 fill;
flat in vec3 disc;

uniform float shade; // of the rim

out vec4 pixel;

void main() {
    float inside = disc.z - distance(gl_FragCoord.xy, disc.xy);
    float cover = clamp(inside + 0.5, 0.0, 1.0);
#if DEPTH
    if (cover < 0.3) discard; // a faint fringe must not hide the points behind it
#endif
    float rim = clamp(1.25 - inside, 0.0, 1.0) * clamp(disc.z - 1.25, 0.0, 1.0);
    pixel = vec4(fill * (1.0 - shade * rim), cover);
}
