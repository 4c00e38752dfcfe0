// Locates a fragment within its disc.
#include "clip.glsl"
#include "disc.glsl"

in DISC disc;

// The viewport must be applied in this stage. Mesa's softpipe adapts gl_FragCoord
// to a framebuffer of another height only when one of the stage's uniforms changes too.
vec2 fromCentre() { return gl_FragCoord.xy + viewport.xy + float(GUARD) - disc.centre; }
