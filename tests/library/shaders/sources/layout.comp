#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 1) in;

struct Narrow { int8_t a; uint16_t b; float16_t c; u8vec3 d; };
layout(set = 1, binding = 0, std140) uniform Camera { layout(row_major) mat2x3 rows; mat2 columns; float spaced[3]; } camera;
layout(set = 0, binding = 5, scalar) readonly buffer Mixed { Narrow narrow[2]; uint64_t wide; };
layout(set = 0, binding = 2) buffer Results { float results[]; };
layout(push_constant) uniform Choice { uint one; uint two; };

void main() {
    vec3 product = camera.rows * vec2(1, 100);
    Narrow copy = narrow[one];
    float values[] = {product.x, product.y, product.z, camera.rows[one][two], camera.columns[one][0], camera.spaced[two],
                      copy.a, copy.b, copy.c, copy.d[two], float(wide >> 33), results.length()};
    for (int i = 0; i < values.length(); i++) results[i] = values[i];
}
