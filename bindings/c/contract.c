/* Tests what comber.h promises. `check` builds it with LeakSanitizer, so whatever is not freed fails it too.
 * It runs in the repository's root. */
#define _GNU_SOURCE
#include <assert.h>
#include <comber.h>
#include <stdio.h>
#include <string.h>

static const char GOOD[] = "@lds = addrspace(3) global [100 x i8] poison\n"
                           "define amdgpu_kernel void @k(i8 %a, i64 %b) \"amdgpu-flat-work-group-size\"=\"1,128\" {\n"
                           "  store volatile i8 %a, ptr addrspace(3) @lds\n"
                           "  ret void\n"
                           "}\n";
static const char BAD[] = "define void @f() {\n  stow\n}";

static void fails(comber_error *error, int kind, const char *message) {
    assert(comber_error_kind(error) == kind && strstr(comber_error_message(error), message));
    comber_error_free(error);
}

static comber_compiler *compiler_with(const char *name, const char *value) {
    comber_options *options = comber_options_new();
    comber_compiler *compiler;
    assert(!comber_options_set(options, "chip", "gfx1030") && !comber_options_set(options, name, value));
    assert(!comber_compiler_new(options, &compiler));
    comber_options_free(options);
    return compiler;
}

static void an_error_has_a_place_and_leaves_the_compiler_usable(void) {
    comber_compiler *compiler = compiler_with("wave_size", "64");
    comber_output *output = (comber_output *)compiler;
    comber_error *error = comber_compile(compiler, "bad.ll", BAD, strlen(BAD), &output);
    assert(!output && comber_error_line(error) == 2 && comber_error_column(error) == 3);
    fails(error, COMBER_ERROR_INPUT, "bad.ll:2:3: ");

    comber_compiler_release_memory(compiler);
    assert(!comber_compile(compiler, "good.ll", GOOD, strlen(GOOD), &output));
    comber_compiler_free(compiler);
    assert(comber_output_size(output) > 4 && memcmp(comber_output_bytes(output), "\177ELF", 4) == 0);
    const comber_kernel *kernel = comber_output_kernel(output, 0);
    assert(strcmp(kernel->name, "k") == 0 && kernel->kernarg_bytes == 16 && kernel->kernarg_align == 8);
    assert(kernel->max_work_group_size == 128 && kernel->wave_size == 64 && kernel->vgprs > 0 && kernel->sgprs > 0);
    assert(kernel->lds_bytes == 100 && kernel->scratch_bytes == 0 && kernel->occupancy == 16);
    assert(!kernel->has_dynamic_stack && comber_output_argument(output, 0, 1)->offset == 8);
    assert(!comber_output_kernel(output, 1) && !comber_output_argument(output, 0, 2));
    assert(!comber_output_reflection(output) && !comber_output_shader_argument(output, 0));
    comber_output_free(output);
}

static void a_library_is_copied_and_linked(void) {
    char library[] = "define i32 @answer() { ret i32 4242 }";
    const char *caller = "declare i32 @answer()\ndefine i32 @f() { %a = call i32 @answer()\nret i32 %a }";
    comber_options *options = comber_options_new();
    comber_compiler *compiler;
    comber_output *output;
    assert(!comber_options_set(options, "chip", "gfx1030") && !comber_options_set(options, "emit", "ir"));
    assert(!comber_options_link(options, "answer.ll", library, strlen(library)));
    memset(library, 0, sizeof library);
    assert(!comber_compiler_new(options, &compiler) && !comber_compile(compiler, "f", caller, strlen(caller), &output));
    assert(memmem(comber_output_bytes(output), comber_output_size(output), "ret i32 4242", 12));
    comber_output_free(output);
    comber_compiler_free(compiler);
    comber_options_free(options);
}

/* With its specialisation constant 0, if it has one, set to 8. */
static comber_output *compiled_shader(const char *path) {
    char source[16384];
    FILE *file = fopen(path, "rb");
    assert(file);
    size_t size = fread(source, 1, sizeof source, file);
    assert(feof(file));
    fclose(file);

    const uint32_t eight = 8;
    const comber_constant constant = {"0", &eight, sizeof eight};
    comber_compiler *compiler = compiler_with("level", "1");
    comber_module *input;
    comber_output *output;
    assert(!comber_read(compiler, path, source, size, &input));
    assert(!comber_compile_module(compiler, input, &constant, 1, &output));
    comber_module_free(input);
    comber_compiler_free(compiler);
    return output;
}

static void a_shader_has_reflection(void) {
    comber_output *blur = compiled_shader("examples/blur.spv");
    const uint32_t *size = comber_output_reflection(blur)->workgroup_size;
    assert(size[0] == 8 && size[1] == 1 && size[2] == 1);
    comber_output_free(blur);

    comber_output *layout = compiled_shader("tests/library/shaders/sources/layout.spv");
    const comber_shader_argument *results = comber_output_shader_argument(layout, 0);
    assert(results->has_binding && results->set == 0 && results->binding == 2 && results->is_writable);
    const comber_shader_argument *camera = comber_output_shader_argument(layout, 2);
    assert(strcmp(camera->name, "camera") == 0 && strcmp(camera->kind, "uniform_buffer") == 0);
    assert(camera->has_binding && camera->set == 1 && camera->binding == 0 && !camera->is_writable);
    assert(camera->element == 0 && camera->offset == 16 && camera->size == 8);
    const comber_shader_argument *choice = comber_output_shader_argument(layout, 3);
    assert(strcmp(choice->kind, "push_constants") == 0 && !choice->has_binding && choice->offset == 24);
    assert(comber_output_shader_argument(layout, 6) && !comber_output_shader_argument(layout, 7));
    comber_output_free(layout);
}

static void limits_have_kinds_of_their_own(void) {
    comber_compiler *hasty = compiler_with("time_limit", "0"), *frugal = compiler_with("memory_limit", "1");
    comber_output *output;
    fails(comber_compile(hasty, "k", GOOD, strlen(GOOD), &output), COMBER_ERROR_TIME_LIMIT, "takes longer");
    fails(comber_compile(frugal, "k", GOOD, strlen(GOOD), &output), COMBER_ERROR_MEMORY_LIMIT, "needs more");
    comber_compiler_free(hasty);
    comber_compiler_free(frugal);
}

static void a_wrong_call_is_an_error(void) {
    comber_options *options = comber_options_new();
    comber_compiler *compiler = compiler_with("level", "1");
    comber_output *output;
    fails(comber_options_set(options, "colour", "red"), COMBER_ERROR_OPTIONS, "no option named 'colour'");
    fails(comber_options_set(options, "level", "9"), COMBER_ERROR_OPTIONS, "takes one of 0, 1, 2, 3");
    fails(comber_options_set(options, "level", NULL), COMBER_ERROR_OPTIONS, "`value` is NULL");
    fails(comber_compiler_new(options, NULL), COMBER_ERROR_OPTIONS, "`result` is NULL");
    fails(comber_compile(NULL, "k", GOOD, 1, &output), COMBER_ERROR_OPTIONS, "`compiler` is NULL");
    fails(comber_compile(compiler, "k", NULL, 1, &output), COMBER_ERROR_OPTIONS, "`source` is NULL");
    fails(comber_compile_module(compiler, NULL, NULL, 0, &output), COMBER_ERROR_OPTIONS, "`input` is NULL");
    assert(comber_error_kind(NULL) == 0 && comber_output_size(NULL) == 0 && !comber_output_kernel(NULL, 0));
    assert(!comber_output_reflection(NULL) && !comber_output_shader_argument(NULL, 0));
    comber_output_free(NULL);
    comber_compiler_free(compiler);
    comber_options_free(options);
}

int main(void) {
    assert(strcmp(comber_version(), EXPECTED_VERSION) == 0);
    an_error_has_a_place_and_leaves_the_compiler_usable();
    a_library_is_copied_and_linked();
    a_shader_has_reflection();
    limits_have_kinds_of_their_own();
    a_wrong_call_is_an_error();
    return 0;
}
