#version 430 core
// Shortest paths from 32 nearby sources at once, by delta-stepping. A work group
// owns one panel, which holds the 32 lengths of each vertex side by side. It
// queues the vertices whose lengths fell, and visits those within a horizon that
// advances with each lap of the queue.
//
// Lengths are never negative, so their bits order as integers. They only fall,
// and to the same values in whatever order the visits come.

#include "kernel.glsl"

struct Edge {
    int to;
    float weight;
};

// A search outlasts a dispatch.
struct Search {
    uint head, lapEnd, tail; // of the queue
    uint nearest;            // the least key seen on this lap
    float horizon;
    int visits; // in the last dispatch
};

layout(std430, binding = 1) readonly buffer Starts { int starts[]; };
layout(std430, binding = 2) readonly buffer Edges { Edge edges[]; };
layout(std430, binding = 3) coherent buffer Quads { uvec4 quads[]; };
layout(std430, binding = 4) coherent buffer Lengths { uint lengths[]; }; // the same memory
// For each search, a key for each vertex (its least new length, or FAR if it is not queued), then the queue.
layout(std430, binding = 5) coherent buffer Scratch { uint scratch[]; };
layout(std430, binding = 6) buffer Searches { Search searches[]; };

uniform int size, ring;               // vertices, and the power of two that the queue wraps at
uniform int panelStride;              // in fours
uniform int firstPanel, firstSource;  // of this dispatch, in the page and in the matrix
uniform int allowance;                // visits after which a search pauses
uniform float advance;
uniform bool begin;

const uint FAR = 0x7f800000u;
const int TEAMS = THREADS / 8;

shared uint head, lapEnd, tail, nearest;
shared float horizon;
shared int ready[THREADS], readyCount;

int thread, panel, keys;

void synchronize() {
    groupMemoryBarrier();
    barrier();
}

int queueSlot(uint position) { return keys + size + int(position & uint(ring - 1)); }

void enqueue(int vertex) { scratch[queueSlot(atomicAdd(tail, 1u))] = uint(vertex); }

// visit relaxes a vertex's edges for four of the sources, and returns the least length that it set.
uint visit(int vertex) {
    int quad = panel + thread % 8;
    vec4 here = uintBitsToFloat(quads[quad + 8 * vertex]);
    uint least = FAR;
    for (int e = starts[vertex], end = starts[vertex + 1]; e < end; e++) {
        Edge edge = edges[e];
        int at = quad + 8 * edge.to;
        uvec4 via = floatBitsToUint(here + edge.weight);
        bvec4 shorter = lessThan(via, quads[at]);
        if (any(shorter)) {
            uint key = FAR;
            for (int i = 0; i < 4; i++) {
                if (shorter[i]) {
                    atomicMin(lengths[4 * at + i], via[i]);
                    key = min(key, via[i]);
                }
            }
            if (atomicMin(scratch[keys + edge.to], key) == FAR) {
                enqueue(edge.to);
            }
            least = min(least, key);
        }
    }
    return least;
}

// take pops a vertex and readies it, or queues it again and returns its key.
uint take(uint position) {
    int vertex = int(scratch[queueSlot(position)]);
    uint key = scratch[keys + vertex];
    if (uintBitsToFloat(key) > horizon) {
        enqueue(vertex);
        return key;
    }
    scratch[keys + vertex] = FAR;
    ready[atomicAdd(readyCount, 1)] = vertex;
    return FAR;
}

void work() {
    int group = int(gl_WorkGroupID.x);
    thread = int(gl_LocalInvocationID.x);
    panel = (firstPanel + group) * panelStride;
    keys = group * (size + ring);

    int first = firstSource + 32 * group;
    uint count = uint(min(32, size - first));
    if (thread == 0) {
        Search s = begin ? Search(0u, count, count, FAR, 0.0, 0) : searches[group];
        head = s.head, lapEnd = s.lapEnd, tail = s.tail, nearest = s.nearest, horizon = s.horizon;
        readyCount = 0;
    }
    if (begin && thread < int(count)) {
        int source = first + thread;
        lengths[4 * panel + 32 * source + thread] = 0u;
        scratch[keys + source] = 0u;
        scratch[queueSlot(uint(thread))] = uint(source);
    }
    synchronize();

    int visits = 0;
    while (visits < allowance && head != lapEnd) {
        count = min(lapEnd - head, uint(THREADS));
        uint least = thread < int(count) ? take(head + uint(thread)) : FAR;
        synchronize();
        for (int i = thread / 8; i < readyCount; i += TEAMS) {
            least = min(least, visit(ready[i]));
        }
        visits += max(readyCount, TEAMS);
        if (least < nearest) {
            atomicMin(nearest, least);
        }
        synchronize();
        if (thread == 0) {
            readyCount = 0;
            head += count;
            if (head == lapEnd) {
                horizon = max(horizon, uintBitsToFloat(nearest)) + advance;
                lapEnd = tail;
                nearest = FAR;
            }
        }
        synchronize();
    }
    if (thread == 0) {
        searches[group] = Search(head, lapEnd, tail, nearest, horizon, visits);
    }
}
