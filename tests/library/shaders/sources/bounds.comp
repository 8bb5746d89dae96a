#version 450
layout(local_size_x = 4) in;

layout(binding = 0) buffer Results { uint results[4]; };
layout(binding = 1) buffer Short { uint numbers[]; };

void main() {
    uint lane = gl_LocalInvocationID.x;
    // The last lane's offset is a multiple of 2^32.
    uint index = lane == 3 ? 1u << 30 : lane;
    results[lane] = numbers[index] + 100 * atomicAdd(numbers[index], 1);
    numbers[index + 2] = 9;
}
