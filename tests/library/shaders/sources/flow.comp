#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 8, local_size_y = 12) in;

layout(buffer_reference) buffer Node;
layout(buffer_reference, std430) buffer Node { Node next; uint number; };
layout(binding = 0) buffer Results { uint total; uint results[]; };
layout(push_constant) uniform List { Node head; };

const uint SQUARES[20] = {0, 1, 4, 9, 16, 25, 36, 49, 64, 81, 100, 121, 144, 169, 196, 225, 256, 289, 324, 361};
shared uint mirrored[96];
shared bvec3 flags;
uint calls = 0;

uint classify(uint number, out uint rest) {
    calls++;
    rest = number / 4;
    switch (number % 4) {
        case 0: return 7;
        case 1: rest += 1000;
        case 2: break;
        default:
            for (uint i = 0;; i++) if (SQUARES[i] > number) return i;
    }
    return number;
}

void main() {
    uint index = gl_LocalInvocationIndex, rest, other;
    mirrored[95 - index] = classify(index, rest) + classify(index + 1, other);
    if (index == 0) flags = bvec3(true, rest != 0, true);
    barrier();
    calls += uint(flags[index / 96 + 1]);
    uint sum = mirrored[index] + rest + calls + head.next.number * gl_NumWorkGroups.x;
    results[gl_WorkGroupID.x * 96 + gl_GlobalInvocationID.y * 8 + gl_LocalInvocationID.x] = sum;
    atomicAdd(total, index);
}
