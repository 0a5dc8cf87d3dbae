#include "passes/images/image_functions.h"

#include "passes/images/image_access.h"
#include "passes/resources/builtins.h"
#include "passes/resources/resource.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <map>

using namespace llvm;

namespace irscope {
namespace {

struct ImageFunction {
    enum Kind : std::uint8_t { Read, Write, Size, Sizes, Layers, ChannelOrder, DataType };
    Kind kind;
    unsigned axis = 0;
    Texel texel = Texel::Float;
};

Type *withLanes(Type *scalar, unsigned count) {
    return count == 1 ? scalar : FixedVectorType::get(scalar, count == 3 ? 4 : count);
}

std::optional<ImageFunction> transferNamed(StringRef name, const ImageType &image, const FunctionType &type) {
    const bool reads = name.consume_front("read_image");
    if ((!reads && !name.consume_front("write_image")) ||
        !is_contained<StringRef>({"f", "h", "i", "ui"}, name))
        return std::nullopt;
    LLVMContext &context = type.getContext();
    Type *word = Type::getInt32Ty(context);
    Type *real = Type::getFloatTy(context);
    const unsigned count = image.axes() + image.isArray;
    Type *whole = withLanes(word, count);
    Type *colour = withLanes(name == "f"   ? real
                             : name == "h" ? Type::getHalfTy(context)
                                           : word,
                             image.isDepth ? 1 : 4);
    const ArrayRef<Type *> rest = type.params().drop_front();
    const bool samples = rest.size() == 2 && isSamplerType(*rest[0]) && image.isReadOnly &&
                         !image.isBuffer() && (rest[1] == whole || rest[1] == withLanes(real, count));
    const bool fits =
        reads ? type.getReturnType() == colour && (samples || rest.equals({whole}))
              : type.getReturnType()->isVoidTy() && !image.isReadOnly && rest.equals({whole, colour});
    if (!fits)
        return std::nullopt;
    return ImageFunction{.kind = reads ? ImageFunction::Read : ImageFunction::Write,
                         .texel = name == "i"    ? Texel::Signed
                                  : name == "ui" ? Texel::Unsigned
                                                 : Texel::Float};
}

std::optional<ImageFunction> imageFunctionOf(const Function &declaration) {
    const std::optional<ImageType> image =
        declaration.arg_empty() ? std::nullopt : imageTypeOf(*declaration.getArg(0)->getType());
    if (!image || image->obstacle() || !declaration.isDeclaration() || declaration.isVarArg())
        return std::nullopt;
    StringRef name = builtinName(declaration.getName());
    if (!name.consume_front("get_image_"))
        return transferNamed(name, *image, *declaration.getFunctionType());
    const auto query = StringSwitch<std::optional<ImageFunction>>(name)
                           .Case("width", ImageFunction{ImageFunction::Size, 0})
                           .Case("height", ImageFunction{ImageFunction::Size, 1})
                           .Case("depth", ImageFunction{ImageFunction::Size, 2})
                           .Case("dim", ImageFunction{ImageFunction::Sizes, 1})
                           .Case("array_size", ImageFunction{ImageFunction::Layers})
                           .Case("channel_order", ImageFunction{ImageFunction::ChannelOrder})
                           .Case("channel_data_type", ImageFunction{ImageFunction::DataType})
                           .Default(std::nullopt);
    if (!query || declaration.arg_size() != 1 || query->axis >= image->axes())
        return std::nullopt;
    const Type *result = declaration.getReturnType();
    const bool fits = query->kind == ImageFunction::Layers
                          ? image->isArray && result->isIntegerTy()
                          : result == withLanes(Type::getInt32Ty(declaration.getContext()),
                                                query->kind == ImageFunction::Sizes ? image->axes() : 1);
    return fits ? query : std::nullopt;
}

/// Returns the call that fetches a handle from a constant binding, or null.
CallInst *boundFetch(Value *handle) {
    auto *fetch = dyn_cast<IntrinsicInst>(handle);
    return fetch && isResourceFetch(*fetch) && resourceOf(*fetch)->binding ? fetch : nullptr;
}

/// Returns the bits of a constant sampler, or null.
Value *constantBits(Value *sampler) {
    return isConstantSampler(*sampler) ? cast<CallInst>(sampler)->getArgOperand(0) : nullptr;
}

bool usesAlpha(const CallInst &read) {
    return read.getType()->isVectorTy() && any_of(read.users(), [](const User *user) {
               if (const auto *shuffle = dyn_cast<ShuffleVectorInst>(user))
                   return any_of(shuffle->getShuffleMask(), [](int lane) { return lane % 4 == 3; });
               const auto *lane =
                   isa<ExtractElementInst>(user) ? dyn_cast<ConstantInt>(user->getOperand(1)) : nullptr;
               return !lane || lane->uge(3);
           });
}

Value *lowerRead(IRBuilder<> &builder, ImageAccess &image, CallInst &call) {
    Value *coordinates = call.getArgOperand(call.arg_size() - 1);
    Value *from = call.arg_size() == 3 ? call.getArgOperand(1) : nullptr;
    Value *bits = from ? constantBits(from) : builder.getInt32(sampler::addressNone | sampler::nearest);
    if (!bits && !image.suitsVulkanSampler())
        bits = readImageProperty(builder, *resourceOf(*from)->binding, ImageProperty::SamplerBits);
    Value *colour = bits ? image.read(coordinates, bits, usesAlpha(call))
                         : image.readWithVulkanSampler(coordinates, from);
    if (image.type.isDepth)
        colour = builder.CreateExtractElement(colour, uint64_t{0});
    return call.getType()->getScalarType()->isHalfTy() ? builder.CreateFPTrunc(colour, call.getType())
                                                       : colour;
}

Value *lower(CallInst &call, const ImageFunction &function, Texel texel) {
    IRBuilder<> builder(&call);
    ImageAccess image(builder, *boundFetch(call.getArgOperand(0)), texel);
    switch (function.kind) {
    case ImageFunction::Read:
        return lowerRead(builder, image, call);
    case ImageFunction::Write: {
        Value *colour = call.getArgOperand(2);
        if (texel == Texel::Float)
            colour = builder.CreateFPExt(colour, FixedVectorType::get(builder.getFloatTy(), 4));
        return image.write(call.getArgOperand(1), colour);
    }
    case ImageFunction::Size:
        return image.size(function.axis);
    case ImageFunction::Layers:
        return builder.CreateZExtOrTrunc(image.size(image.type.axes()), call.getType());
    case ImageFunction::ChannelOrder:
        return image.property(ImageProperty::ChannelOrder);
    case ImageFunction::DataType:
        return image.property(ImageProperty::DataType);
    case ImageFunction::Sizes:
        break;
    }
    Value *sizes = Constant::getNullValue(call.getType());
    for (unsigned axis = 0; axis < image.type.axes(); ++axis)
        sizes = builder.CreateInsertElement(sizes, image.size(axis), axis);
    return sizes;
}

} // namespace

bool isImageFunction(const Function &declaration) {
    return imageFunctionOf(declaration).has_value();
}

void lowerImageFunctions(Module &module, const Remarks &remarks) {
    std::vector<std::pair<CallInst *, ImageFunction>> calls;
    // A query takes its kind of texel from the image's reads or writes, so that all use the same variable.
    std::map<ResourceIdentity, Texel> texels;
    const auto identityOf = [](const CallInst &call) { return resourceOf(*call.getArgOperand(0))->identity; };
    for (Function &function : module)
        for (Instruction &instruction : instructions(function)) {
            auto *call = dyn_cast<CallInst>(&instruction);
            const auto found = call && call->getCalledFunction() ? imageFunctionOf(*call->getCalledFunction())
                                                                 : std::nullopt;
            if (!found)
                continue;
            if (!all_of(call->args(), [](Value *operand) {
                    return !operand->getType()->isTargetExtTy() || boundFetch(operand) ||
                           constantBits(operand);
                })) {
                remarks.refuse(
                    *call, "its image or sampler is chosen at run time, and Vulkan must know the binding");
                continue;
            }
            calls.emplace_back(call, *found);
            if (found->kind <= ImageFunction::Write)
                texels.try_emplace(identityOf(*call), found->texel);
        }
    for (const auto &[call, function] : calls) {
        const Texel texel =
            function.kind <= ImageFunction::Write ? function.texel : texels[identityOf(*call)];
        call->replaceAllUsesWith(lower(*call, function, texel));
        call->eraseFromParent();
    }
    for (Function &function : module)
        for (Instruction &instruction : make_early_inc_range(instructions(function)))
            if (isConstantSampler(instruction) && instruction.use_empty())
                instruction.eraseFromParent();
}

} // namespace irscope
