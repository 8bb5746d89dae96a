#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 8) in;

// Each loop serves the lanes that share the first one's key, and lets them leave.
layout(binding = 0) buffer Table { uint keys[8]; uint results[5][8]; };
layout(binding = 1, r32ui) readonly uniform uimage2D images[2];

uint count_and_return(uint key) {
    for (;;) if (key == subgroupBroadcastFirst(key)) return subgroupAdd(1);
}

void main() {
    uint lane = gl_LocalInvocationIndex, key = keys[lane];
    for (;;) {
        if (key == subgroupBroadcastFirst(key)) { results[0][lane] = subgroupBallot(true).x; break; }
    }
    results[1][lane] = count_and_return(key);
    for (bool is_done = false; !is_done;) {
        if (key == subgroupBroadcastFirst(key)) { results[2][lane] = subgroupBallot(true).x; is_done = true; }
    }
    for (;;) {
        uint chosen = subgroupBroadcastFirst(key);
        if (key == chosen) { results[3][lane] = imageLoad(images[chosen % 2], ivec2(0)).r; break; }
    }
    for (;;) {
        if (key == subgroupBroadcastFirst(key)) {
            for (uint step = 0; step < key; ++step) results[4][lane] += subgroupAdd(1);
            break;
        }
    }
}
