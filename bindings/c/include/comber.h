/* comber: a fast compiler from LLVM IR to AMD GPU code objects.
 *
 * Errors. A function that can fail returns NULL for success, or an error for the caller to free. It then sets its
 * result to NULL. A fault in comber itself is such an error too: nothing unwinds into the caller.
 *
 * Ownership. Each object is freed by its own _free function, which accepts NULL. Objects are independent of one
 * another and may be freed in any order. What is passed in is copied, or used only during the call. Pointers that
 * are got from an output or an error live as long as it does.
 *
 * Threads. There is no global state. Any object may be used from any thread, and by several at once through a
 * const pointer. So each thread needs its own compiler, and they may share modules.
 *
 * Later releases may add fields at the end of the structs under "Results", which only the library allocates.
 */
#ifndef COMBER_H
#define COMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct comber_options comber_options;
typedef struct comber_compiler comber_compiler;
typedef struct comber_module comber_module;
typedef struct comber_output comber_output;
typedef struct comber_error comber_error;

/* Such as "0.1.0". */
const char *comber_version(void);

/* ---- Errors ---- */

enum {
    COMBER_ERROR_INPUT = 1,   /* the input is malformed, or asks for something that cannot be compiled */
    COMBER_ERROR_OPTIONS = 2, /* the options or the call's own arguments are wrong */
    COMBER_ERROR_TIME_LIMIT = 3,
    COMBER_ERROR_MEMORY_LIMIT = 4,
    COMBER_ERROR_INTERNAL = 70 /* a fault in comber itself */
};

/* One of the kinds above; 0 for NULL. */
int comber_error_kind(const comber_error *error);
/* "file:line:column: message", then the line with a caret, in UTF-8; "" for NULL. */
const char *comber_error_message(const comber_error *error);
/* Counted from 1; 0 when no one place is at fault. */
size_t comber_error_line(const comber_error *error);
size_t comber_error_column(const comber_error *error);
void comber_error_free(comber_error *error);

/* ---- Options ---- */

comber_options *comber_options_new(void);
/* Sets an option such as "chip" to a value such as "gfx1100". docs/embedding.md lists them. */
comber_error *comber_options_set(comber_options *options, const char *name, const char *value);
/* Adds a library of LLVM IR, such as ROCm's ocml.bc, from which whatever an input uses is linked. */
comber_error *comber_options_link(comber_options *options, const char *name, const void *library, size_t size);
void comber_options_free(comber_options *options);

/* ---- Compiling ---- */

/* A compiler reuses its memory from one module to the next, and stays usable after any error. */
comber_error *comber_compiler_new(const comber_options *options, comber_compiler **result);
/* Frees the memory that is kept for the next module. */
void comber_compiler_release_memory(comber_compiler *compiler);
void comber_compiler_free(comber_compiler *compiler);

/* Compiles a module, whose format is told from its content. `name` stands for it in messages. */
comber_error *comber_compile(comber_compiler *compiler, const char *name, const void *source, size_t size,
                             comber_output **result);

/* The value of a constant global, a kernel argument or a specialisation constant, as it would lie in memory. */
typedef struct comber_constant {
    const char *name;
    const void *value;
    size_t size;
} comber_constant;

/* Reads a module once, to be compiled with other constants or by other compilers. */
comber_error *comber_read(comber_compiler *compiler, const char *name, const void *source, size_t size,
                          comber_module **result);
comber_error *comber_compile_module(comber_compiler *compiler, const comber_module *input,
                                    const comber_constant *constants, size_t constant_count, comber_output **result);
void comber_module_free(comber_module *input);

/* ---- Results ---- */

/* How to launch a kernel, and what it needs. */
typedef struct comber_kernel {
    const char *name;
    uint32_t kernarg_bytes; /* the buffer that holds the arguments */
    uint32_t kernarg_align;
    uint32_t max_work_group_size;
    uint32_t wave_size;
    uint32_t vgprs;
    uint32_t sgprs;
    uint32_t lds_bytes;     /* per work-group, without what is sized at launch */
    uint32_t scratch_bytes; /* per lane */
    uint32_t occupancy;     /* waves that fit on one SIMD */
    bool has_dynamic_stack; /* the launch must add to scratch_bytes */
} comber_kernel;

typedef struct comber_argument {
    const char *name; /* "" if it has none */
    const char *kind; /* as in the metadata: "by_value", "global_buffer", "hidden_group_size_x" and so on */
    uint32_t offset;
    uint32_t size;
} comber_argument;

/* What a SPIR-V shader needs beyond that. A launch must consist of whole work-groups. */
typedef struct comber_reflection {
    uint32_t workgroup_size[3];
} comber_reflection;

/* What one argument of a shader's kernel stands for. */
typedef struct comber_shader_argument {
    const char *name; /* the variable's, else its block's, else "" */
    /* "uniform_buffer", "storage_buffer", "image", "texel_buffer", "sampler", "table", "push_constants" or
     * "buffer_size"; docs/spirv.md says what each holds */
    const char *kind;
    uint32_t set;
    uint32_t binding;
    uint32_t element; /* its place in an array of resources */
    uint32_t offset;  /* among the kernel's arguments */
    uint32_t size;
    bool has_binding; /* false for push constants, whose set and binding are 0 */
    bool is_writable; /* the shader may write to the resource */
} comber_shader_argument;

/* The code object, or what else the option "emit" asked for. No NUL follows it. */
const uint8_t *comber_output_bytes(const comber_output *output);
size_t comber_output_size(const comber_output *output);
/* NULL after the last. */
const comber_kernel *comber_output_kernel(const comber_output *output, size_t index);
/* A kernel's own arguments in order, then those that the runtime fills in. NULL after the last. */
const comber_argument *comber_output_argument(const comber_output *output, size_t kernel, size_t index);
/* NULL unless the input was SPIR-V. */
const comber_reflection *comber_output_reflection(const comber_output *output);
/* In the kernel's order. NULL after the last, and unless the input was SPIR-V. */
const comber_shader_argument *comber_output_shader_argument(const comber_output *output, size_t index);
void comber_output_free(comber_output *output);

#ifdef __cplusplus
}
#endif

#endif
