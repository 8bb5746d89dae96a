#version 450
layout(local_size_x = 1) in;

layout(binding = 0) buffer Floats { float f[]; };
layout(binding = 1) buffer Integers { uint u[]; };

void main() {
    float x = f[0], y = f[1], whole;
    int exponent;
    mat3 inverted = inverse(mat3(2, x, 0, 0, 1, y, 1, 0, 4));
    vec3 bent = refract(normalize(vec3(x, y, 0)), vec3(0, 1, 0), 0.5);
    float floats[] = {tan(x), asin(x), acos(-x), atan(y), atan(x, y), sinh(y), cosh(y), tanh(y), tanh(1000 * x), asinh(y),
                      acosh(-y), atanh(x), pow(x, y), mod(y, 1.5), smoothstep(0, 2, x), modf(y, whole), whole,
                      frexp(y, exponent), exponent, inverted[0][0], inverted[2][1], bent.x, bent.y, sign(y),
                      unpackSnorm4x8(u[0]).w, unpackHalf2x16(u[0]).x};
    uint a = u[0], carry, high, low;
    int count = int(u[1]);
    umulExtended(a, a, high, low);
    uint integers[] = {bitfieldExtract(a, 0, count), bitfieldExtract(int(a), 24, count - 24), bitfieldExtract(a, 4, 8),
                       bitfieldInsert(a, 5, 8, count - 28), bitfieldInsert(a, 5, 0, count), findMSB(int(a)), findLSB(a),
                       findLSB(count - 32), uaddCarry(a, a, carry), carry, high, int(a) % 7, packUnorm4x8(vec4(x, y, 1, 9)),
                       packSnorm2x16(vec2(x, y)), packHalf2x16(vec2(x, y)), a >> (count + 1)};
    for (int i = 0; i < floats.length(); i++) f[i] = floats[i];
    for (int i = 0; i < integers.length(); i++) u[i] = integers[i];
}
