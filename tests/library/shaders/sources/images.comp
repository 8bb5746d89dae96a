#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 2, local_size_y = 2) in;

layout(binding = 0) buffer Results { vec4 results[8]; float chosen[4]; };
// Four by two, with a second level.
layout(binding = 1) uniform sampler2D ramp;
layout(binding = 2, rgba8) uniform image2D colours;
layout(binding = 3, r32ui) uniform uimage2DArray counts;
layout(binding = 4, r16f) readonly uniform image1D lines[2];
layout(binding = 5) uniform samplerCube cube;
layout(binding = 6) uniform sampler2DShadow depths;

void main() {
    ivec2 place = ivec2(gl_LocalInvocationID);
    imageStore(colours, place, vec4(imageLoad(colours, place).gr, 0.5, 7));
    imageAtomicAdd(counts, ivec3(0, 0, 1), 10);
    imageAtomicCompSwap(counts, ivec3(0), 1, 5);
    chosen[gl_LocalInvocationIndex] = imageLoad(lines[nonuniformEXT(place.x)], 2 * place.y).r;
    if (gl_LocalInvocationIndex > 0) return;
    results[0] = textureLod(ramp, vec2(0.25, 0.5), 0);
    results[1] = textureGather(ramp, vec2(0.5, 0.5));
    results[2] = vec4(textureSize(ramp, 1), textureQueryLevels(ramp), imageSize(counts).z);
    results[3].x = texelFetch(ramp, ivec2(1, 0), 1).r;
    results[3].y = textureLodOffset(ramp, vec2(0.125, 0.25), 0, ivec2(-1, 1)).r;
    results[3].z = textureLod(ramp, vec2(0.25, 0.5), 0.5).r;
    results[3].w = textureGrad(ramp, vec2(0.25, 0.5), vec2(0.5, 0), vec2(0)).r;
    results[4].xy = vec2(textureLod(cube, vec3(0.1, -2, 0.3), 0).r, textureLod(cube, vec3(0, 0, 1), 0).r);
    results[4].z = textureLod(depths, vec3(0.5, 0.5, 0.5), 0);
}
