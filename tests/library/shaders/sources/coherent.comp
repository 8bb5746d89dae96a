#version 450
layout(local_size_x = 8) in;

layout(binding = 0, r32ui) coherent uniform uimage2D plane;
layout(binding = 1, r32ui) coherent uniform uimageBuffer row;

void main() {
    ivec2 place = ivec2(gl_LocalInvocationID);
    imageStore(plane, place, imageLoad(row, place.x));
    imageStore(row, place.x, imageLoad(plane, place + 1));
}
