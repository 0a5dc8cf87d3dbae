/* Runs one kernel on the first OpenCL device, in workgroups of one.

       opencl_host PROGRAM KERNEL SIZE_X SIZE_Y SIZE_Z [[DESCRIPTION@]FILE...]

   PROGRAM is the absolute path of OpenCL C or SPIR-V.
   Each file holds an argument, and is written back after the run. Without a
   description it is a buffer. The descriptions are:

       value
       sampler CLK_FLAGS
       image SHAPE CHANNEL_ORDER DATA_TYPE WIDTH HEIGHT DEPTH_OR_LAYERS IS_WRITABLE

   The shapes 0 to 5 are 1D, 2D, 3D, 1D array, 2D array and 1D buffer. All numbers are decimal. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *path;
    char *bytes;
    size_t size;
    cl_mem memory;
    size_t region[3]; /* Zero for a buffer. */
} Argument;

static cl_int status;
static cl_context context;

static void check(const char *what) {
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "opencl_host: %s failed with %d\n", what, status);
    exit(1);
}

static Argument load(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        exit(2);
    fseek(file, 0, SEEK_END);
    Argument loaded = {path, calloc(ftell(file) + 1, 1), ftell(file)};
    rewind(file);
    loaded.size = fread(loaded.bytes, 1, loaded.size, file);
    fclose(file);
    return loaded;
}

static void makeMemory(Argument *argument, const char *description) {
    static const cl_mem_object_type types[] = {CL_MEM_OBJECT_IMAGE1D,       CL_MEM_OBJECT_IMAGE2D,
                                               CL_MEM_OBJECT_IMAGE3D,       CL_MEM_OBJECT_IMAGE1D_ARRAY,
                                               CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_OBJECT_IMAGE1D_BUFFER};
    unsigned shape;
    cl_image_format format;
    size_t x, y, z;
    argument->memory = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, argument->size, argument->bytes, &status);
    if (sscanf(description, "image %u %u %u %zu %zu %zu", &shape, &format.image_channel_order,
               &format.image_channel_data_type, &x, &y, &z) != 6)
        return;
    const int isBuffer = shape == 5;
    const cl_image_desc image = {types[shape], x, y, shape == 2 ? z : 0, z, .buffer = isBuffer ? argument->memory : 0};
    cl_mem made = clCreateImage(context, isBuffer ? 0 : CL_MEM_COPY_HOST_PTR, &format, &image,
                                isBuffer ? NULL : argument->bytes, &status);
    argument->memory = made;
    memcpy(argument->region, (size_t[]){x, shape == 3 ? z : y, shape == 3 ? 1 : z}, sizeof argument->region);
}

static Argument pass(cl_kernel kernel, int index, const char *word) {
    Argument argument = load(strchr(word, '@') ? strchr(word, '@') + 1 : word);
    unsigned bits;
    if (strncmp(word, "value@", 6) == 0) {
        status = clSetKernelArg(kernel, index, argument.size, argument.bytes);
    } else if (sscanf(word, "sampler %u", &bits) == 1) {
        static const cl_addressing_mode modes[] = {CL_ADDRESS_NONE, CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP,
                                                   CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT};
        cl_sampler sampler = clCreateSampler(context, bits & 1, modes[bits / 2 % 8],
                                             bits & 0x20 ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &status);
        status = clSetKernelArg(kernel, index, sizeof sampler, &sampler);
    } else {
        makeMemory(&argument, word);
        check("creating memory");
        status = clSetKernelArg(kernel, index, sizeof argument.memory, &argument.memory);
    }
    check("setting an argument");
    return argument;
}

static cl_kernel build(cl_device_id device, const char *path, const char *name) {
    static char log[1 << 14];
    const Argument code = load(path);
    cl_program program = strstr(path, ".spv")
                             ? clCreateProgramWithIL(context, code.bytes, code.size, &status)
                             : clCreateProgramWithSource(context, 1, (const char **)&code.bytes, NULL, &status);
    check("loading the program");
    char options[FILENAME_MAX];
    snprintf(options, sizeof options, "-I%.*s", (int)(strrchr(path, '/') - path), path);
    status = clBuildProgram(program, 1, &device, options, NULL, NULL);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    check(log);
    cl_kernel kernel = clCreateKernel(program, name, &status);
    check("finding the kernel");
    return kernel;
}

int main(int argc, char **argv) {
    enum { first = 6, most = 64 };
    if (argc < first || argc > most)
        return 2;
    cl_platform_id platform;
    cl_device_id device;
    status = clGetPlatformIDs(1, &platform, NULL);
    check("finding a platform");
    status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    check("finding a device");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check("opening the device");

    cl_kernel kernel = build(device, argv[1], argv[2]);
    Argument arguments[most];
    for (int index = first; index < argc; ++index)
        arguments[index] = pass(kernel, index - first, argv[index]);
    status = clEnqueueNDRangeKernel(queue, kernel, 3, NULL, (size_t[]){atoi(argv[3]), atoi(argv[4]), atoi(argv[5])},
                                    (size_t[]){1, 1, 1}, 0, NULL, NULL);
    check("running");
    for (const Argument *each = arguments + first; each < arguments + argc; ++each) {
        if (!each->memory)
            continue;
        status = each->region[0] ? clEnqueueReadImage(queue, each->memory, CL_TRUE, (size_t[3]){0}, each->region, 0,
                                                      0, each->bytes, 0, NULL, NULL)
                                 : clEnqueueReadBuffer(queue, each->memory, CL_TRUE, 0, each->size, each->bytes, 0,
                                                       NULL, NULL);
        check("reading a result");
        FILE *file = fopen(each->path, "wb");
        fwrite(each->bytes, 1, each->size, file);
        fclose(file);
    }
}
