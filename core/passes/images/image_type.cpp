#include "passes/images/image_type.h"

using namespace llvm;

namespace irscope {

const char *ImageType::obstacle() const {
    if (isMultisampled)
        return "is a multisampled image, which is not supported for Vulkan";
    return isDepth && !isReadOnly ? "is a writable depth image, which Vulkan does not promise" : nullptr;
}

const char *ImageType::descriptorType() const {
    if (isBuffer())
        return isReadOnly ? "uniform_texel_buffer" : "storage_texel_buffer";
    return isReadOnly ? "sampled_image" : "storage_image";
}

Type *ImageType::vulkanType(LLVMContext &context, Texel texel) const {
    return TargetExtType::get(
        context, texel == Texel::Signed ? "spirv.SignedImage" : "spirv.Image",
        {texel == Texel::Float ? Type::getFloatTy(context) : Type::getInt32Ty(context)},
        {unsigned(dimension), 0, isArray, 0, isReadOnly ? 1U : 2U, unsigned(spv::ImageFormat::Unknown)});
}

std::optional<ImageType> imageTypeOf(const Type &type) {
    using enum spv::Dim;
    enum Parameter : std::uint8_t { Dimension, Depth, Arrayed, Multisampled, Sampled, Format, Access, Count };
    const auto *handle = dyn_cast<TargetExtType>(&type);
    if (!handle || handle->getName() != "spirv.Image" || handle->getNumIntParameters() != Count ||
        handle->getIntParameter(Sampled) != 0)
        return std::nullopt;
    const ImageType image{spv::Dim(std::min(handle->getIntParameter(Dimension), unsigned(SubpassData))),
                          handle->getIntParameter(Depth) != 0, handle->getIntParameter(Arrayed) != 0,
                          handle->getIntParameter(Multisampled) != 0, handle->getIntParameter(Access) == 0};
    const bool exists = is_contained({Dim1D, Dim2D}, image.dimension) ||
                        (is_contained({Dim3D, Buffer}, image.dimension) && !image.isArray);
    return exists ? std::optional(image) : std::nullopt;
}

bool isSamplerType(const Type &type) {
    return type.isTargetExtTy() && type.getTargetExtName() == "spirv.Sampler";
}

std::string samplerName(unsigned bits) {
    constexpr const char *modes[] = {"", "clamp_to_edge_", "clamp_", "repeat_", "mirrored_repeat_", "", "",
                                     ""};
    return std::string(bits & sampler::normalized ? "normalized_" : "") +
           modes[(bits & sampler::addressMask) / 2] + (bits & sampler::linear ? "linear" : "nearest");
}

} // namespace irscope
