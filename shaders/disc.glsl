// What the stages that draw a round point or a mark pass on, as in "out DISC disc;".
// The centre and radius are in the picture's pixels.
#define DISC Disc { flat vec3 fill; flat vec2 centre; flat float radius; }
