#version 330 core
#include "view.glsl"

out vec3 end;

void main() {
    end = place();
}
