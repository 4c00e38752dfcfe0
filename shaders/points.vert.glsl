#version 330 core
#include "view.glsl"
#include "clip.glsl"
#include "disc.glsl"

layout(location = 2) in vec4 color;

uniform float radius;
uniform float fog, swell; // depth cues: the far points fade and shrink
uniform vec3 paper;

out DISC disc;

void main() {
    vec3 pixel = placed(goal) ? place() : vec3(0.0);
    disc.fill = mix(color.rgb, paper, fog * 0.5 * (pixel.z + 1.0));
    disc.centre = pixel.xy;
    disc.radius = radius * (1.0 - swell * pixel.z);
    gl_PointSize = 2.0 * disc.radius + 1.0;
    gl_Position = placed(goal) ? clip(pixel) : vec4(2.0, 2.0, 2.0, 1.0);
}
