// Places a row: its position part-way through a glide, under an affine projection.

layout(location = 0) in vec3 goal;
layout(location = 1) in vec3 start;

uniform float remaining; // the part of the glide still to go
uniform vec4 right, down; // position to pixels
uniform vec3 away;        // position to depth, from -1 (near) to 1

// Returns the row's pixel and depth: NaN for a row that has no place.
vec3 place() {
    vec3 p = remaining > 0.0 && !isnan(start.x) ? mix(goal, start, remaining) : goal;
    return vec3(dot(right, vec4(p, 1.0)), dot(down, vec4(p, 1.0)), dot(away, p));
}
