#include "passes/images/image_access.h"

#include "passes/resources/resource.h"
#include "passes/scalar_types.h"
#include "passes/types/arithmetic.h"
#include "passes/vulkan/instructions.h"

#include <llvm/IR/IntrinsicsSPIRV.h>

using namespace llvm;

namespace irscope {
namespace {

// OpenCL's channel orders and data types.
constexpr unsigned ordersWithoutAlpha[] = {0x10B0, 0x10B2, 0x10B4, 0x10B9,
                                           0x10BF}; // R, RG, RGB, LUMINANCE, sRGB
constexpr unsigned orderRgba = 0x10B5;
constexpr unsigned signedInt8 = 0x10D7;
constexpr unsigned unsignedInt8 = 0x10DA;
constexpr unsigned dataTypeFloat = 0x10DE;

Value *vectorOf(IRBuilder<> &builder, ArrayRef<Value *> lanes) {
    if (lanes.size() == 1)
        return lanes.front();
    Value *vector = PoisonValue::get(FixedVectorType::get(lanes.front()->getType(), lanes.size()));
    for (const auto [index, lane] : enumerate(lanes))
        vector = builder.CreateInsertElement(vector, lane, index);
    return vector;
}

} // namespace

/// One read by the formulas of OpenCL's "Image Addressing and Filtering". It builds every case that the
/// sampler's bits allow; those that a constant sampler rules out are left as dead code.
class Sampling {
public:
    Sampling(ImageAccess &image, Value *coordinates, Value *bits, bool needsAlpha)
        : image_(image), builder_(image.builder_), coordinates_(coordinates), bits_(bits),
          isInteger_(coordinates->getType()->isIntOrIntVectorTy()), needsAlpha_(needsAlpha) {}

    Value *read() {
        SmallVector<Value *> texels;
        for (unsigned axis = 0; axis < image_.type.axes(); ++axis) {
            positions_.push_back(isInteger_ ? coordinate(axis) : inTexels(axis));
            texels.push_back(isInteger_ ? positions_.back() : indexOf(floor(positions_.back())));
        }
        Value *nearest = texelAt(texels);
        if (isInteger_ || image_.texel_ != Texel::Float)
            return nearest;
        return choose(has(sampler::linear, sampler::linear), interpolate({}), nearest);
    }

private:
    Value *has(unsigned mask, unsigned value) {
        return builder_.CreateICmpEQ(builder_.CreateAnd(bits_, mask), builder_.getInt32(value));
    }
    Value *addressesBy(unsigned mode) { return has(sampler::addressMask, mode); }
    Value *choose(Value *condition, Value *yes, Value *no) {
        return selectOrFold(builder_, condition, yes, no);
    }
    Value *coordinate(unsigned axis) { return laneOf(builder_, coordinates_, axis); }
    Value *real(double number) { return ConstantFP::get(builder_.getFloatTy(), number); }
    Value *floor(Value *x) { return builder_.CreateUnaryIntrinsic(Intrinsic::floor, x); }
    Value *rint(Value *x) { return builder_.CreateUnaryIntrinsic(Intrinsic::rint, x); }
    Value *indexOf(Value *x) { return builder_.CreateFPToSI(x, builder_.getInt32Ty()); }
    Value *extent(unsigned axis) { return builder_.CreateSIToFP(image_.size(axis), builder_.getFloatTy()); }

    /// Brings a coordinate close enough to the image for its conversion to an integer to be defined.
    Value *limit(Value *x, unsigned axis) {
        return builder_.CreateMinNum(builder_.CreateMaxNum(x, real(-1)),
                                     builder_.CreateFAdd(extent(axis), real(1)));
    }

    Value *clampIndex(Value *index, unsigned axis) {
        return builder_.CreateBinaryIntrinsic(
            Intrinsic::smin, builder_.CreateBinaryIntrinsic(Intrinsic::smax, index, builder_.getInt32(0)),
            builder_.CreateSub(image_.size(axis), builder_.getInt32(1)));
    }

    Value *inTexels(unsigned axis) {
        Value *x = coordinate(axis);
        Value *even = builder_.CreateFMul(real(2), rint(builder_.CreateFMul(real(0.5), x)));
        Value *mirrored = builder_.CreateUnaryIntrinsic(Intrinsic::fabs, builder_.CreateFSub(x, even));
        Value *repeated = builder_.CreateFSub(x, floor(x));
        x = choose(addressesBy(sampler::mirroredRepeat), mirrored, x);
        x = choose(addressesBy(sampler::repeat), repeated, x);
        Value *scaled = builder_.CreateFMul(x, extent(axis));
        return limit(choose(has(sampler::normalized, sampler::normalized), scaled, x), axis);
    }

    Value *borderColour() {
        Value *black = Constant::getNullValue(image_.colourType());
        if (!needsAlpha_)
            return black;
        Value *order = image_.property(ImageProperty::ChannelOrder);
        Value *isOpaque = builder_.getFalse();
        for (const unsigned each : ordersWithoutAlpha)
            isOpaque = builder_.CreateOr(builder_.CreateICmpEQ(order, builder_.getInt32(each)), isOpaque);
        Value *alpha = image_.texel_ == Texel::Float ? builder_.CreateSelect(isOpaque, real(1), real(0))
                                                     : builder_.CreateZExt(isOpaque, builder_.getInt32Ty());
        return builder_.CreateInsertElement(black, alpha, 3);
    }

    Value *texelAt(ArrayRef<Value *> indices) {
        SmallVector<Value *> position;
        Value *isOutside = builder_.getFalse();
        for (unsigned axis = 0; axis < indices.size(); ++axis) {
            Value *index = indices[axis];
            Value *size = image_.size(axis);
            Value *isBeyond = builder_.CreateICmpUGE(index, size);
            Value *isBefore = builder_.CreateIsNeg(index);
            Value *step = builder_.CreateSelect(isBefore, size, builder_.CreateNeg(size));
            Value *wrapped = builder_.CreateSelect(isBeyond, builder_.CreateAdd(index, step), index);
            Value *inside = clampIndex(choose(addressesBy(sampler::repeat), wrapped, index), axis);
            // Filtering at an edge reaches beyond it, even from coordinates that are inside.
            position.push_back(isInteger_ ? choose(addressesBy(sampler::addressNone), index, inside)
                                          : inside);
            isOutside = builder_.CreateOr(isBeyond, isOutside);
        }
        if (const unsigned axis = indices.size(); image_.type.isArray)
            position.push_back(clampIndex(
                isInteger_ ? coordinate(axis) : indexOf(rint(limit(coordinate(axis), axis))), axis));
        Value *texel = image_.fetchTexel(position);
        return choose(addressesBy(sampler::clampToBorder),
                      builder_.CreateSelect(isOutside, borderColour(), texel), texel);
    }

    /// Filters along the axes for which `indices` has no texel yet.
    Value *interpolate(SmallVector<Value *> indices) {
        if (indices.size() == positions_.size())
            return texelAt(indices);
        Value *x = builder_.CreateFSub(positions_[indices.size()], real(0.5));
        Value *whole = floor(x);
        Value *weight = builder_.CreateFSub(x, whole);
        const auto weigh = [&](Value *factor) {
            Value *colour = interpolate(indices);
            return builder_.CreateFMul(builder_.CreateVectorSplat(4, factor), colour);
        };
        indices.push_back(indexOf(whole));
        Value *first = weigh(builder_.CreateFSub(real(1), weight));
        indices.back() = builder_.CreateAdd(indices.back(), builder_.getInt32(1));
        return builder_.CreateFAdd(first, weigh(weight));
    }

    ImageAccess &image_;
    IRBuilder<> &builder_;
    Value *coordinates_;
    Value *bits_;
    bool isInteger_;
    bool needsAlpha_;
    SmallVector<Value *> positions_; ///< The coordinates in texels.
};

Value *readImageProperty(IRBuilder<> &builder, unsigned binding, ImageProperty which) {
    const unsigned otherwise = which == ImageProperty::ChannelOrder ? orderRgba
                               : which == ImageProperty::DataType   ? dataTypeFloat
                                                                    : sampler::clampToEdge | sampler::nearest;
    return createSpecConstant(builder, imagePropertyId(binding, which), otherwise);
}

ImageAccess::ImageAccess(IRBuilder<> &builder, CallInst &fetch, Texel texel)
    : type(*imageTypeOf(*fetch.getType())), builder_(builder), texel_(texel),
      binding_(*resourceOf(fetch)->binding),
      handle_(builder.CreateIntrinsic(type.vulkanType(fetch.getContext(), texel),
                                      Intrinsic::spv_resource_handlefrombinding,
                                      SmallVector<Value *>(fetch.args()))) {}

Type *ImageAccess::colourType() const {
    return FixedVectorType::get(texel_ == Texel::Float ? builder_.getFloatTy() : builder_.getInt32Ty(), 4);
}

Value *ImageAccess::size(unsigned axis) {
    if (!sizes_) {
        const unsigned count = type.axes() + type.isArray;
        Type *result = builder_.getInt32Ty();
        result = count == 1 ? result : FixedVectorType::get(result, count);
        sizes_ = type.isReadOnly && !type.isBuffer()
                     ? callSpirv(builder_, IRSCOPE_SPIRV_OP(ImageQuerySizeLod), result,
                                 {handle_, builder_.getInt32(0)})
                     : callSpirv(builder_, IRSCOPE_SPIRV_OP(ImageQuerySize), result, {handle_});
    }
    return laneOf(builder_, sizes_, axis);
}

Value *ImageAccess::property(ImageProperty which) {
    return readImageProperty(builder_, binding_, which);
}

Value *ImageAccess::fetchTexel(ArrayRef<Value *> position) {
    Value *at = vectorOf(builder_, position);
    if (!type.isReadOnly)
        return callSpirv(builder_, IRSCOPE_SPIRV_OP(ImageRead), colourType(), {handle_, at},
                         MemoryEffects::inaccessibleMemOnly(ModRefInfo::Ref));
    if (type.isBuffer())
        return callSpirv(builder_, IRSCOPE_SPIRV_OP(ImageFetch), colourType(), {handle_, at});
    return callSpirv(
        builder_, IRSCOPE_SPIRV_OP(ImageFetch), colourType(),
        {handle_, at, builder_.getInt32(unsigned(spv::ImageOperandsMask::Lod)), builder_.getInt32(0)},
        MemoryEffects::none(), 0b100);
}

Value *ImageAccess::read(Value *coordinates, Value *samplerBits, bool needsAlpha) {
    return Sampling(*this, coordinates, samplerBits, needsAlpha).read();
}

bool ImageAccess::suitsVulkanSampler() const {
    return texel_ == Texel::Float && !type.isArray && type.axes() < 3;
}

Value *ImageAccess::readWithVulkanSampler(Value *coordinates, Value *sampler) {
    if (Type *given = coordinates->getType(); given->isIntOrIntVectorTy()) {
        Type *real = given->getWithNewType(builder_.getFloatTy());
        coordinates =
            builder_.CreateFAdd(builder_.CreateSIToFP(coordinates, real), ConstantFP::get(real, 0.5));
    }
    Value *both =
        callSpirv(builder_, IRSCOPE_SPIRV_OP(SampledImage),
                  TargetExtType::get(builder_.getContext(), "spirv.SampledImage", {handle_->getType()}),
                  {handle_, sampler});
    return callSpirv(builder_, IRSCOPE_SPIRV_OP(ImageSampleExplicitLod), colourType(),
                     {both, coordinates, builder_.getInt32(unsigned(spv::ImageOperandsMask::Lod)),
                      ConstantFP::get(builder_.getFloatTy(), 0)},
                     MemoryEffects::none(), 0b100);
}

/// Clamps integers to the image's format. Vulkan leaves a value that does not fit undefined.
Value *ImageAccess::saturate(Value *colour) {
    const bool isSigned = texel_ == Texel::Signed;
    Value *dataType = property(ImageProperty::DataType);
    Value *most = builder_.getInt32(isSigned ? INT32_MAX : UINT32_MAX);
    // The 16-bit data type follows the 8-bit one.
    for (const unsigned wider : {0U, 1U})
        most = builder_.CreateSelect(
            builder_.CreateICmpEQ(dataType,
                                  builder_.getInt32((isSigned ? signedInt8 : unsignedInt8) + wider)),
            builder_.getInt32(maskTrailingOnes<unsigned>((8 << wider) - isSigned)), most);
    most = builder_.CreateVectorSplat(4, most);
    if (!isSigned)
        return builder_.CreateBinaryIntrinsic(Intrinsic::umin, colour, most);
    colour = builder_.CreateBinaryIntrinsic(Intrinsic::smin, colour, most);
    return builder_.CreateBinaryIntrinsic(Intrinsic::smax, colour, builder_.CreateNot(most));
}

Value *ImageAccess::write(Value *coordinates, Value *colour) {
    SmallVector<Value *> position;
    for (unsigned axis = 0; axis < type.axes() + type.isArray; ++axis)
        position.push_back(laneOf(builder_, coordinates, axis));
    return callSpirv(
        builder_, IRSCOPE_SPIRV_OP(ImageWrite), builder_.getVoidTy(),
        {handle_, vectorOf(builder_, position), texel_ == Texel::Float ? colour : saturate(colour)},
        MemoryEffects::inaccessibleMemOnly(ModRefInfo::Mod));
}

} // namespace irscope
