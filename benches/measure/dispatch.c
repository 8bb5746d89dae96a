// Runs one compute shader on the first Vulkan device, and writes its resources back to their files.
//
//     dispatch MODULE ENTRY X Y Z ITEM...
//
// An item is KIND:SET:BINDING:FORMAT:WIDTH:HEIGHT:PATH. KIND is a VkDescriptorType, or one of those below.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

// An ADDRESS puts that of the unbound buffer BINDING into the push constants, at the offset SET.
enum { UNBOUND = -1, PUSH_CONSTANTS = -2, ADDRESS = -3 };
enum { MAX_ITEMS = 64, MAX_SETS = 4, PUSH_BYTES = 128 };

#define INFO(name, ...) {.sType = VK_STRUCTURE_TYPE_##name, __VA_ARGS__}
#define MUST(call) ((call) == VK_SUCCESS ? (void)0 : fail(#call))

struct item {
    int kind, set, binding, format, width, height;
    char path[4096];
    // The file's rows, and where they lie in the device's memory.
    size_t rows, row_bytes, pitch;
    char *mapped;
    VkDescriptorBufferInfo buffer;
    VkDescriptorImageInfo image;
};

static VkDevice device;
static VkCommandBuffer commands;

static void fail(const char *what) {
    fprintf(stderr, "dispatch: %s failed\n", what);
    exit(1);
}

static char *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END)) fail(path);
    char *bytes = malloc(*size = ftell(file));
    rewind(file);
    if (fread(bytes, 1, *size, file) != *size || fclose(file)) fail(path);
    return bytes;
}

static void open_device(void) {
    VkApplicationInfo application = INFO(APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3);
    VkInstance instance;
    MUST(vkCreateInstance(&(VkInstanceCreateInfo)INFO(INSTANCE_CREATE_INFO, .pApplicationInfo = &application), 0, &instance));
    VkPhysicalDevice physical;
    uint32_t count = 1;
    if (vkEnumeratePhysicalDevices(instance, &count, &physical) < 0 || !count) fail("finding a device");
    VkPhysicalDeviceVulkan13Features v13 = INFO(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
    VkPhysicalDeviceVulkan12Features v12 = INFO(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &v13);
    VkPhysicalDeviceVulkan11Features v11 = INFO(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &v12);
    VkPhysicalDeviceFeatures2 all = INFO(PHYSICAL_DEVICE_FEATURES_2, .pNext = &v11);
    vkGetPhysicalDeviceFeatures2(physical, &all);
    VkDeviceQueueCreateInfo queue = INFO(DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1});
    VkDeviceCreateInfo info = INFO(DEVICE_CREATE_INFO, .pNext = &all, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue);
    MUST(vkCreateDevice(physical, &info, 0, &device));

    VkCommandBufferAllocateInfo buffer = INFO(COMMAND_BUFFER_ALLOCATE_INFO, .commandBufferCount = 1);
    MUST(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo)INFO(COMMAND_POOL_CREATE_INFO), 0, &buffer.commandPool));
    MUST(vkAllocateCommandBuffers(device, &buffer, &commands));
    MUST(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo)INFO(COMMAND_BUFFER_BEGIN_INFO)));
}

// A CPU device has one type of memory, which the host sees.
static VkDeviceMemory allocate(struct item *item, VkMemoryRequirements needs) {
    VkMemoryAllocateFlagsInfo flags = INFO(MEMORY_ALLOCATE_FLAGS_INFO, .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT);
    VkMemoryAllocateInfo info = INFO(MEMORY_ALLOCATE_INFO, .pNext = &flags, .allocationSize = needs.size);
    VkDeviceMemory memory;
    MUST(vkAllocateMemory(device, &info, 0, &memory));
    MUST(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, (void **)&item->mapped));
    return memory;
}

static void make_buffer(struct item *item) {
    VkBufferCreateInfo info = INFO(BUFFER_CREATE_INFO, .size = item->row_bytes);
    info.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    MUST(vkCreateBuffer(device, &info, 0, &item->buffer.buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, item->buffer.buffer, &needs);
    MUST(vkBindBufferMemory(device, item->buffer.buffer, allocate(item, needs), 0));
    item->buffer.range = VK_WHOLE_SIZE;
}

static void make_image(struct item *item) {
    VkImageCreateInfo info = INFO(IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D, .format = item->format,
                                  .extent = {item->width, item->height, 1}, .mipLevels = 1, .arrayLayers = 1, .samples = 1,
                                  .tiling = VK_IMAGE_TILING_LINEAR, .initialLayout = VK_IMAGE_LAYOUT_PREINITIALIZED);
    info.usage = item->kind == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT;
    VkImage image;
    MUST(vkCreateImage(device, &info, 0, &image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, image, &needs);
    MUST(vkBindImageMemory(device, image, allocate(item, needs), 0));
    VkSubresourceLayout layout;
    vkGetImageSubresourceLayout(device, image, &(VkImageSubresource){VK_IMAGE_ASPECT_COLOR_BIT}, &layout);
    item->mapped += layout.offset;
    item->pitch = layout.rowPitch;

    VkImageSubresourceRange whole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    VkImageViewCreateInfo view = INFO(IMAGE_VIEW_CREATE_INFO, .image = image, .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                      .format = item->format, .subresourceRange = whole);
    MUST(vkCreateImageView(device, &view, 0, &item->image.imageView));
    item->image.imageLayout = VK_IMAGE_LAYOUT_GENERAL;
    VkImageMemoryBarrier ready = INFO(IMAGE_MEMORY_BARRIER, .oldLayout = info.initialLayout,
                                      .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = image, .subresourceRange = whole);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_HOST_BIT, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 0, 0, 0, 0, 1, &ready);
}

static void make_resource(struct item *item) {
    if (item->kind == VK_DESCRIPTOR_TYPE_SAMPLER) {
        VkSamplerAddressMode edge = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
        VkSamplerCreateInfo info = INFO(SAMPLER_CREATE_INFO, .magFilter = VK_FILTER_LINEAR, .minFilter = VK_FILTER_LINEAR,
                                        .addressModeU = edge, .addressModeV = edge, .addressModeW = edge);
        MUST(vkCreateSampler(device, &info, 0, &item->image.sampler));
        return;
    }
    size_t size;
    char *bytes = read_file(item->path, &size);
    item->rows = item->format ? item->height : 1;
    item->row_bytes = size / item->rows;
    (item->format ? make_image : make_buffer)(item);
    for (size_t row = 0; row < item->rows; row++)
        memcpy(item->mapped + row * item->pitch, bytes + row * item->row_bytes, item->row_bytes);
}

static VkPipelineLayout bind_resources(struct item *items, int count) {
    VkDescriptorSetLayout layouts[MAX_SETS];
    VkDescriptorPoolSize sizes[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER + 1];
    for (int type = 0; type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER; type++) sizes[type] = (VkDescriptorPoolSize){type, MAX_ITEMS};
    for (int set = 0; set < MAX_SETS; set++) {
        VkDescriptorSetLayoutBinding bindings[MAX_ITEMS];
        VkDescriptorSetLayoutCreateInfo info = INFO(DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .pBindings = bindings);
        for (struct item *it = items; it < items + count; it++)
            if (it->kind >= 0 && it->set == set)
                bindings[info.bindingCount++] = (VkDescriptorSetLayoutBinding){it->binding, it->kind, 1, VK_SHADER_STAGE_COMPUTE_BIT};
        MUST(vkCreateDescriptorSetLayout(device, &info, 0, &layouts[set]));
    }
    VkDescriptorPoolCreateInfo pool = INFO(DESCRIPTOR_POOL_CREATE_INFO, .maxSets = MAX_SETS,
                                           .poolSizeCount = sizeof sizes / sizeof *sizes, .pPoolSizes = sizes);
    VkDescriptorSetAllocateInfo wanted = INFO(DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorSetCount = MAX_SETS, .pSetLayouts = layouts);
    MUST(vkCreateDescriptorPool(device, &pool, 0, &wanted.descriptorPool));
    VkDescriptorSet sets[MAX_SETS];
    MUST(vkAllocateDescriptorSets(device, &wanted, sets));
    for (struct item *it = items; it < items + count; it++) {
        if (it->kind < 0) continue;
        VkWriteDescriptorSet write = INFO(WRITE_DESCRIPTOR_SET, .dstSet = sets[it->set], .dstBinding = it->binding, .descriptorCount = 1,
                                          .descriptorType = it->kind, .pImageInfo = &it->image, .pBufferInfo = &it->buffer);
        vkUpdateDescriptorSets(device, 1, &write, 0, 0);
    }
    VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSH_BYTES};
    VkPipelineLayoutCreateInfo info = INFO(PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = MAX_SETS, .pSetLayouts = layouts,
                                           .pushConstantRangeCount = 1, .pPushConstantRanges = &range);
    VkPipelineLayout layout;
    MUST(vkCreatePipelineLayout(device, &info, 0, &layout));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, MAX_SETS, sets, 0, 0);
    return layout;
}

static void push_constants(struct item *items, int count, VkPipelineLayout layout) {
    char block[PUSH_BYTES] = {0};
    VkDeviceAddress addresses[MAX_ITEMS];
    int unbound = 0;
    for (struct item *it = items; it < items + count; it++) {
        size_t size;
        if (it->kind == UNBOUND) {
            VkBufferDeviceAddressInfo info = INFO(BUFFER_DEVICE_ADDRESS_INFO, .buffer = it->buffer.buffer);
            addresses[unbound++] = vkGetBufferDeviceAddress(device, &info);
        } else if (it->kind == PUSH_CONSTANTS) {
            char *bytes = read_file(it->path, &size);
            if (size > PUSH_BYTES) fail("fitting the push constants");
            memcpy(block, bytes, size);
        } else if (it->kind == ADDRESS) {
            memcpy(block + it->set, &addresses[it->binding], sizeof *addresses);
        }
    }
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSH_BYTES, block);
}

static void run(char **words, VkPipelineLayout layout) {
    VkShaderModuleCreateInfo module = INFO(SHADER_MODULE_CREATE_INFO);
    module.pCode = (uint32_t *)read_file(words[0], &module.codeSize);
    VkComputePipelineCreateInfo info = INFO(COMPUTE_PIPELINE_CREATE_INFO, .layout = layout,
        .stage = INFO(PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = words[1]));
    MUST(vkCreateShaderModule(device, &module, 0, &info.stage.module));
    VkPipeline pipeline;
    MUST(vkCreateComputePipelines(device, 0, 1, &info, 0, &pipeline));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdDispatch(commands, atoi(words[2]), atoi(words[3]), atoi(words[4]));
    MUST(vkEndCommandBuffer(commands));
    VkQueue queue;
    vkGetDeviceQueue(device, 0, 0, &queue);
    MUST(vkQueueSubmit(queue, 1, &(VkSubmitInfo)INFO(SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands), 0));
    MUST(vkQueueWaitIdle(queue));
}

int main(int argc, char **argv) {
    static struct item items[MAX_ITEMS];
    int count = argc - 6;
    if (count < 0 || count > MAX_ITEMS) fail("reading the arguments");
    open_device();
    for (struct item *it = items; it < items + count; it++) {
        const char *text = argv[6 + (it - items)];
        if (sscanf(text, "%d:%d:%d:%d:%d:%d:%4095[^\n]", &it->kind, &it->set, &it->binding, &it->format, &it->width,
                   &it->height, it->path) < 6)
            fail(text);
        if (it->kind >= UNBOUND) make_resource(it);
    }
    VkPipelineLayout layout = bind_resources(items, count);
    push_constants(items, count, layout);
    run(argv + 1, layout);
    for (struct item *it = items; it < items + count; it++) {
        if (!it->mapped) continue;
        FILE *file = fopen(it->path, "wb");
        if (!file) fail(it->path);
        for (size_t row = 0; row < it->rows; row++) fwrite(it->mapped + row * it->pitch, 1, it->row_bytes, file);
        if (fclose(file)) fail(it->path);
    }
}
