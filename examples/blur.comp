#version 450
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int RADIUS = 1;

layout(binding = 0) readonly buffer Input { float samples[]; };
layout(binding = 1) writeonly buffer Output { float blurred[]; };
layout(push_constant) uniform Extent { int count; };

void main() {
    int centre = int(gl_GlobalInvocationID.x);
    if (centre >= count) return;
    float sum = 0;
    for (int step = -RADIUS; step <= RADIUS; step++) sum += samples[clamp(centre + step, 0, count - 1)];
    blurred[centre] = sum / (2 * RADIUS + 1);
}
