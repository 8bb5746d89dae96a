#version 450
layout(local_size_x = 2) in;

layout(binding = 0) buffer Numbers { uint numbers[]; };
layout(push_constant) uniform Start { uint start; };

void main() {
    // With a start of minus one, the first lane has indices that wrap.
    uint first = start + 4 * gl_LocalInvocationID.x;
    uint sum = numbers[first + 1] + numbers[first + 2] + numbers[first + 3] + numbers[first + 4];
    numbers[first + 2] = sum;
    numbers[first + 1] = numbers[first + 2] >> (sum + 1);
}
