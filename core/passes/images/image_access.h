/// Builds the SPIR-V instructions that read, write and measure one image argument.
#pragma once

#include "passes/images/image_type.h"
#include "passes/resources/interface.h"

#include <llvm/IR/IRBuilder.h>

namespace irscope {

class ImageAccess {
public:
    /// `fetch` gets the handle of an OpenCL image from a constant binding.
    ImageAccess(llvm::IRBuilder<> &builder, llvm::CallInst &fetch, Texel texel);

    const ImageType type;

    /// Returns the number of texels along an axis. The axis after the last gives an array's layers.
    llvm::Value *size(unsigned axis);
    /// Returns the specialisation constant in which the host gives the channel order or data type.
    llvm::Value *property(ImageProperty which);

    /// Reads a vector of four by the formulas of OpenCL's specification, for a sampler with these bits.
    /// Without `needsAlpha`, the fourth lane of the border colour is arbitrary.
    llvm::Value *read(llvm::Value *coordinates, llvm::Value *samplerBits, bool needsAlpha);

    /// Returns true if a `VkSampler` can do whatever OpenCL's does. It cannot take unnormalised coordinates
    /// for arrays and volumes, and its border colour is either a float or an integer.
    [[nodiscard]] bool suitsVulkanSampler() const;
    llvm::Value *readWithVulkanSampler(llvm::Value *coordinates, llvm::Value *sampler);

    /// Writes a vector of four. Integers saturate, as in OpenCL.
    llvm::Value *write(llvm::Value *coordinates, llvm::Value *colour);

private:
    friend class Sampling;

    llvm::Value *fetchTexel(llvm::ArrayRef<llvm::Value *> position);
    llvm::Value *saturate(llvm::Value *colour);
    [[nodiscard]] llvm::Type *colourType() const;

    llvm::IRBuilder<> &builder_;
    Texel texel_;
    unsigned binding_;
    llvm::Value *handle_;
    llvm::Value *sizes_ = nullptr;
};

/// Builds the specialisation constant for a property of the image or sampler at a binding.
llvm::Value *readImageProperty(llvm::IRBuilder<> &builder, unsigned binding, ImageProperty which);

} // namespace irscope
