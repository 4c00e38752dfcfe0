#version 330 core

noperspective in float across;

uniform float width;
uniform vec4 color;

out vec4 pixel;

void main() {
    pixel = vec4(color.rgb, color.a * clamp(0.5 * (width + 1.0) - abs(across), 0.0, min(width, 1.0)));
}
