// The frame of every compute shader, which includes this part and defines work.
//
// A device may drop a dispatch without an error, leaving whatever its buffers held
// before. So each work group signs a receipt when it is done, and the host reads them all.

layout(local_size_x = THREADS) in;

layout(std430, binding = 0) writeonly buffer Receipts { int receipts[]; };

uniform int serial; // differs from one dispatch to the next

void work();

void main() {
    work();
    if (gl_LocalInvocationIndex == 0u) {
        receipts[gl_WorkGroupID.x] = serial;
    }
}
