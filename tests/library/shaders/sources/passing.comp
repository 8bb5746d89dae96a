#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 1) in;

layout(buffer_reference) buffer Result { float number; };
layout(binding = 0) uniform sampler2D ramp;
layout(binding = 1, r8) writeonly uniform image1D marks;
layout(push_constant) uniform Request { Result result; float place; };

void main() {
    result.number = textureLod(ramp, vec2(place), 0).r;
    imageStore(marks, 1, vec4(1));
}
