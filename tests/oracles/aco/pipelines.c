// Creates a Vulkan pipeline for each argument, so that RADV prints its shaders. No GPU is needed.
// An argument is `compute.spv` or `vertex.spv,fragment.spv`.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define TRY(call) ((call) == VK_SUCCESS || (fprintf(stderr, "%s failed\n", #call), exit(1), 0))

static VkDevice device;

static VkPipelineShaderStageCreateInfo stage(const char *path, VkShaderStageFlagBits kind) {
  static uint32_t code[1 << 20];
  FILE *file = fopen(path, "rb");
  if (!file) perror(path), exit(1);
  VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .pCode = code,
                                     .codeSize = fread(code, 1, sizeof code, file)};
  fclose(file);
  VkPipelineShaderStageCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = kind,
                                          .pName = "main"};
  TRY(vkCreateShaderModule(device, &module, NULL, &info.module));
  return info;
}

static void open_device(void) {
  VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  VkInstance instance;
  TRY(vkCreateInstance(&(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application},
                       NULL, &instance));
  uint32_t count = 1;
  VkPhysicalDevice physical;
  TRY(vkEnumeratePhysicalDevices(instance, &count, &physical));
  VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                   .pQueuePriorities = &(float){1}};
  TRY(vkCreateDevice(physical, &(VkDeviceCreateInfo){VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                                                     .pQueueCreateInfos = &queue}, NULL, &device));
}

// The bindings are those of shaders.py.
static VkPipelineLayout make_layout(void) {
  VkDescriptorSetLayoutBinding bindings[] = {
      {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 8, VK_SHADER_STAGE_ALL},
      {1, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_ALL},
      {2, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 8, VK_SHADER_STAGE_ALL},
      {3, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1, VK_SHADER_STAGE_ALL},
      {4, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL},
      {5, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_ALL},
  };
  VkDescriptorSetLayout set;
  TRY(vkCreateDescriptorSetLayout(device, &(VkDescriptorSetLayoutCreateInfo){
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 6, .pBindings = bindings}, NULL, &set));
  VkPipelineLayout layout;
  TRY(vkCreatePipelineLayout(device, &(VkPipelineLayoutCreateInfo){
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set}, NULL, &layout));
  return layout;
}

static void graphics(VkPipelineLayout layout, const char *vertex, const char *fragment) {
  VkPipelineShaderStageCreateInfo stages[] = {stage(vertex, VK_SHADER_STAGE_VERTEX_BIT),
                                              stage(fragment, VK_SHADER_STAGE_FRAGMENT_BIT)};
  VkFormat formats[] = {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R32G32B32A32_SFLOAT};
  VkPipelineColorBlendAttachmentState blends[] = {{.colorWriteMask = 15}, {.colorWriteMask = 15}};
  VkGraphicsPipelineCreateInfo info = {
      VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, .stageCount = 2, .pStages = stages, .layout = layout,
      .pNext = &(VkPipelineRenderingCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
          .colorAttachmentCount = 2, .pColorAttachmentFormats = formats},
      .pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){
          VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
          .vertexBindingDescriptionCount = 1, .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){0, 16},
          .vertexAttributeDescriptionCount = 1,
          .pVertexAttributeDescriptions = &(VkVertexInputAttributeDescription){0, 0, formats[1]}},
      .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
          VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
      .pViewportState = &(VkPipelineViewportStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
          .viewportCount = 1, .pViewports = &(VkViewport){0, 0, 64, 64, 0, 1},
          .scissorCount = 1, .pScissors = &(VkRect2D){.extent = {64, 64}}},
      .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
          VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1},
      .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){
          VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
      .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
          VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 2, .pAttachments = blends},
  };
  TRY(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &(VkPipeline){0}));
}

int main(int count, char **arguments) {
  open_device();
  VkPipelineLayout layout = make_layout();
  for (int index = 1; index < count; index++) {
    char *first = strtok(arguments[index], ","), *second = strtok(NULL, ",");
    if (second) {
      graphics(layout, first, second);
    } else {
      VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .layout = layout,
                                          .stage = stage(first, VK_SHADER_STAGE_COMPUTE_BIT)};
      TRY(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &(VkPipeline){0}));
    }
  }
}
