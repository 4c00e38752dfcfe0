#version 330 core
#include "view.glsl"
#include "clip.glsl"

layout(location = 2) in vec4 color;

uniform float radius;
uniform float fog, swell; // depth cues: the far points fade and shrink
uniform vec3 paper;

flat out vec3 fill;
flat out vec3 disc; // centre and radius, in the framebuffer's pixels

void main() {
    vec3 pixel = place();
    fill = mix(color.rgb, paper, fog * 0.5 * (pixel.z + 1.0));
    disc = vec3(pixel.xy - viewport.xy - float(GUARD), radius * (1.0 - swell * pixel.z));
    gl_PointSize = 2.0 * disc.z + 1.0;
    gl_Position = isnan(pixel.x) ? vec4(2.0, 2.0, 2.0, 1.0) : clip(pixel);
}
