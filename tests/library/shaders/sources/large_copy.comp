#version 450
layout(local_size_x = 2) in;

struct Row { uint cells[70]; };
layout(binding = 0) buffer From { Row rows[]; };
layout(binding = 1) buffer To { Row copies[]; };

void main() {
    copies[gl_LocalInvocationID.x] = rows[gl_LocalInvocationID.x];
}
