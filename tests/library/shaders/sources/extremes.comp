#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 4) in;

layout(binding = 0) buffer Points { vec2 points[4]; };
layout(buffer_reference, buffer_reference_align = 4) buffer Numbers { uint at[]; };
layout(push_constant) uniform Place { Numbers middle; int index; };
layout(constant_id = 0) const int FIXED_INDEX = -2;

void main() {
    uint lane = gl_LocalInvocationIndex;
    points[lane].x = atan(points[lane].y, points[lane].x);
    if (lane == 0) middle.at[index] = middle.at[FIXED_INDEX];
}
