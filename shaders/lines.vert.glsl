#version 330 core
#include "view.glsl"

out vec3 end; // its pixel, and 1 if it has one

void main() {
    end = placed(goal) ? vec3(place().xy, 1.0) : vec3(0.0);
}
