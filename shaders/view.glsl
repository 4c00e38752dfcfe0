// Places a row: its position part-way through a glide, under an affine projection.

layout(location = 0) in vec3 goal;
layout(location = 1) in vec3 start;

uniform float remaining; // the part of the glide still to go
uniform vec4 right, down; // position to pixels
uniform vec3 away;        // position to depth, from -1 (near) to 1
uniform float nowhere;    // the first coordinate of a row that has no place, since drivers need not support NaN

bool placed(vec3 position) { return position.x != nowhere; }

// Returns the pixel and depth of a row whose goal is placed.
vec3 place() {
    vec3 p = remaining > 0.0 && placed(start) ? mix(goal, start, remaining) : goal;
    return vec3(dot(right, vec4(p, 1.0)), dot(down, vec4(p, 1.0)), dot(away, p));
}
