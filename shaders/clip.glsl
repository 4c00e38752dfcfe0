uniform vec4 viewport; // its corner and size in pixels

// Pixel rows run upwards in the framebuffer, so that they read back from the top.
vec4 clip(vec3 pixel) {
    return vec4(2.0 * (pixel.xy - viewport.xy) / viewport.zw - 1.0, 0.5 * pixel.z, 1.0);
}
