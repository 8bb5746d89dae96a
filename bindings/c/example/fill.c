/* Reads a kernel once, specialises it for a number, prints how to launch it and writes its code object.
 *
 *     cc fill.c $(pkg-config --cflags --libs comber) -o fill && ./fill gfx1100 7 fill.hsaco
 */
#include <comber.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char SOURCE[] = "define amdgpu_kernel void @fill(ptr addrspace(1) %out, i32 %number) {\n"
                             "  %item = call i32 @llvm.amdgcn.workitem.id.x()\n"
                             "  %place = getelementptr i32, ptr addrspace(1) %out, i32 %item\n"
                             "  store i32 %number, ptr addrspace(1) %place\n"
                             "  ret void\n"
                             "}\n";

static void check(comber_error *error) {
    if (error) {
        int kind = comber_error_kind(error);
        fprintf(stderr, "error: %s\n", comber_error_message(error));
        comber_error_free(error);
        exit(kind);
    }
}

static void describe(const comber_output *output) {
    const comber_kernel *kernel = comber_output_kernel(output, 0);
    const comber_argument *argument;
    printf("%s: wave%u, %u bytes of arguments\n", kernel->name, kernel->wave_size, kernel->kernarg_bytes);
    for (size_t index = 0; (argument = comber_output_argument(output, 0, index)); index++) {
        printf("  %s: %s, %u bytes at %u\n", argument->name, argument->kind, argument->size, argument->offset);
    }
}

/* A JIT hands the bytes to hipModuleLoadData instead. */
static bool save(const comber_output *output, const char *path) {
    FILE *file = fopen(path, "wb");
    bool is_written = file && fwrite(comber_output_bytes(output), comber_output_size(output), 1, file) == 1;
    return file && fclose(file) == 0 && is_written;
}

int main(int count, char **words) {
    if (count != 4) {
        fprintf(stderr, "usage: fill CHIP NUMBER OUT\n");
        return 2;
    }
    comber_options *options = comber_options_new();
    comber_compiler *compiler;
    check(comber_options_set(options, "chip", words[1]));
    check(comber_compiler_new(options, &compiler));
    comber_options_free(options);

    int32_t number = atoi(words[2]);
    comber_constant constant = {"number", &number, sizeof number};
    comber_module *input;
    comber_output *output;
    check(comber_read(compiler, "fill.ll", SOURCE, strlen(SOURCE), &input));
    check(comber_compile_module(compiler, input, &constant, 1, &output));
    comber_module_free(input);
    comber_compiler_free(compiler);

    describe(output);
    bool is_saved = save(output, words[3]);
    if (!is_saved) {
        perror(words[3]);
    }
    comber_output_free(output);
    return !is_saved;
}
