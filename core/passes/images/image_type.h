/// OpenCL's image types, as clang writes them for SPIR-V, and what each is under Vulkan.
#pragma once

#include <llvm/IR/DerivedTypes.h>
#include <spirv/unified1/spirv.hpp11>

#include <optional>

namespace irscope {

/// The kind of number that is read or written. OpenCL's image types leave it open, and Vulkan's do not.
enum class Texel : std::uint8_t { Float, Signed, Unsigned };

struct ImageType {
    spv::Dim dimension;
    bool isDepth;
    bool isArray;
    bool isMultisampled;
    bool isReadOnly;

    /// Returns the number of coordinates, without an array's layer.
    [[nodiscard]] unsigned axes() const {
        return dimension == spv::Dim::Dim3D ? 3 : dimension == spv::Dim::Dim2D ? 2 : 1;
    }
    [[nodiscard]] bool isBuffer() const { return dimension == spv::Dim::Buffer; }
    /// Returns why Vulkan has no such image, or null.
    [[nodiscard]] const char *obstacle() const;
    /// Returns Vulkan's descriptor type, such as "sampled_image".
    [[nodiscard]] const char *descriptorType() const;
    [[nodiscard]] llvm::Type *vulkanType(llvm::LLVMContext &context, Texel texel) const;
};

/// Returns nothing for any type other than an OpenCL image.
[[nodiscard]] std::optional<ImageType> imageTypeOf(const llvm::Type &type);

[[nodiscard]] bool isSamplerType(const llvm::Type &type);

/// The bits of a `sampler_t`: OpenCL's `CLK_` constants.
namespace sampler {
constexpr unsigned normalized = 0x1;
constexpr unsigned addressMask = 0xe;
constexpr unsigned addressNone = 0x0;
constexpr unsigned clampToEdge = 0x2;
constexpr unsigned clampToBorder = 0x4;
constexpr unsigned repeat = 0x6;
constexpr unsigned mirroredRepeat = 0x8;
constexpr unsigned nearest = 0x10;
constexpr unsigned linear = 0x20;
} // namespace sampler

/// The function whose call is clang's form of a constant sampler. Its argument holds the bits.
constexpr const char *constantSamplerFunction = "__translate_sampler_initializer";

/// Names a constant sampler by its bits, as in "normalized_repeat_linear".
[[nodiscard]] std::string samplerName(unsigned bits);

} // namespace irscope
