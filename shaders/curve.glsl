// How alike two points of a t-SNE or UMAP picture look, as simd.Curve defines it.

uniform vec3 curve; // A, B and Soft

const int PACKET = 16;

bool student() { return curve.y == 0.0; }

float soften(vec3 difference) { return dot(difference, difference) + curve.z; }

// odds is UMAP's A·sᴮ.
float odds(float s) { return curve.x * pow(s, curve.y); }

shared float partial[THREADS];

// groupSum adds up a value from each invocation of the work group, always in the same order.
float groupSum(float value) {
    int thread = int(gl_LocalInvocationID.x);
    partial[thread] = value;
    for (int width = THREADS / 2; width > 0; width /= 2) {
        barrier();
        if (thread < width) {
            partial[thread] += partial[thread + width];
        }
    }
    barrier();
    return partial[0];
}
