#version 450
layout(local_size_x = 1) in;
layout(constant_id = 0) const bool IS_CHOSEN = false;

layout(binding = 0) buffer Result { uint result; };

void main() {
    result = IS_CHOSEN ? 7 : 3;
}
