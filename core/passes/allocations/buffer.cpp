#include "passes/allocations/buffer.h"

#include <llvm/Analysis/AssumeBundleQueries.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

using namespace llvm;

namespace irscope::allocations {
namespace {

constexpr uint64_t paddingScalars = 3;
/// The widest vectors of common processors. It is also what `halide_malloc` promises on them.
constexpr Align widestAlignment = Align::Constant<64>();

ConstantInt *constantAt(const CallBase &marker, unsigned operand) {
    return dyn_cast<ConstantInt>(marker.getArgOperand(operand));
}

/// Returns the alignment from the marker's attribute, an `llvm.assume` or the element size.
Align readAlignment(const Buffer &buffer) {
    const CallBase &marker = *buffer.marker;
    Align alignment = marker.getRetAlign().valueOrOne();
    if (buffer.hasOriginalCalls)
        return originalCallsOf(marker)->context ? std::max(alignment, widestAlignment) : alignment;
    for (const Use &use : marker.uses())
        if (const RetainedKnowledge known = getKnowledgeFromUse(&use, {Attribute::Alignment});
            known && isPowerOf2_64(known.ArgValue) && known.ArgValue <= Value::MaximumAlignment)
            alignment = std::max(alignment, Align(known.ArgValue));
    const ConstantInt *element = constantAt(marker, Operand::ElementBytes);
    const uint64_t bytes = (element ? element : constantAt(marker, Operand::ScalarBytes))->getZExtValue();
    return std::max(alignment, commonAlignment(widestAlignment, bytes));
}

std::string readSize(Buffer &buffer) {
    const CallBase &marker = *buffer.marker;
    const ConstantInt *element = constantAt(marker, Operand::ElementBytes);
    buffer.isConstant = element != nullptr;
    if (element)
        buffer.constantBytes = element->getZExtValue();
    for (const Use &extent : drop_begin(marker.args(), Operand::FirstExtent)) {
        if (!extent->getType()->isIntegerTy(32) && !extent->getType()->isIntegerTy(64))
            return "has an extent that is neither i32 nor i64";
        const ConstantInt *constant = constantExtent(*extent);
        if (!constant) {
            buffer.isConstant = false;
            continue;
        }
        // The argument of `malloc` is unsigned.
        const bool negative = constant->isNegative() && !buffer.hasOriginalCalls;
        buffer.constantBytes =
            SaturatingMultiply<uint64_t>(buffer.constantBytes, negative ? 0 : constant->getZExtValue());
    }
    return {};
}

std::string readOriginalCalls(Buffer &buffer) {
    const CallBase &marker = *buffer.marker;
    if (marker.countOperandBundlesOfType(originalBundle) == 0)
        return {};
    const auto isOne = [&](unsigned operand) {
        const ConstantInt *constant = constantAt(marker, operand);
        return constant && constant->isOne();
    };
    buffer.hasOriginalCalls = buffer.request == Request::Raised && originalCallsOf(marker) &&
                              isOne(Operand::ElementBytes) && isOne(Operand::Condition);
    return buffer.hasOriginalCalls
               ? ""
               : formatv("has an \"{0}\" bundle that is not as raise-allocations makes it", originalBundle)
                     .str();
}

/// Chooses the buffer's placement. The first rule that matches wins.
void choosePlacement(Buffer &buffer, bool isScalar, uint64_t stackLimit) {
    const auto choose = [&](Placement placement, std::string reason) {
        buffer.placement = placement;
        buffer.reason = std::move(reason);
    };
    const bool fits = buffer.isConstant && buffer.constantBytes <= stackLimit;
    const std::string size = buffer.isConstant ? formatv("its size is {0} the stack limit of {1} bytes",
                                                         fits ? "constant and within" : "over", stackLimit)
                                                     .str()
                                               : "its size is known only at run time";
    if (isScalar)
        choose(Placement::Register, "it is a scalar, which sroa can keep in a register");
    else if (buffer.request == Request::Register)
        choose(Placement::Stack, "it asks for registers, which means the stack whatever its size");
    else if (buffer.request == Request::Heap)
        choose(Placement::Heap, "it asks for the heap");
    else if (fits)
        choose(Placement::Stack, size);
    else if (buffer.request == Request::Stack)
        choose(Placement::Pseudostack, "it asks for the stack, but " + size);
    else
        choose(Placement::Heap, size);
}

} // namespace

Limits::Limits(const Options &options, const DataLayout &layout)
    : addressable(maxIntN(std::min(layout.getPointerSizeInBits(), 64U))),
      size(std::min<uint64_t>(addressable, maxIntN(options.largeBuffers ? 64 : 32))),
      stack(std::min(addressable, options.stackLimit)), raisedStack(4 * stack),
      heapAlignment(std::min<uint64_t>(2 * PowerOf2Ceil(layout.getPointerSize()), 16)) {}

std::string readBuffer(Buffer &buffer, const Limits &limits) {
    const CallBase &marker = *buffer.marker;
    StringRef name;
    if (!isa<Constant>(marker.getArgOperand(Operand::Name)) ||
        !getConstantStringInfo(marker.getArgOperand(Operand::Name), name))
        return "a buffer's name must be a constant string";
    buffer.name = name;
    const auto problem = [&](const std::string &what) { return "buffer '" + buffer.name + "' " + what; };

    buffer.adopted = markerCalledBy(marker) == Marker::Adopt;
    if (buffer.adopted) {
        buffer.reason = "it is adopted, so its memory comes from elsewhere";
        const bool hasDeleter = !isa<ConstantPointerNull, UndefValue>(marker.getArgOperand(Operand::Deleter));
        return hasDeleter ? "" : problem("is adopted without a function that frees it");
    }

    const ConstantInt *request = constantAt(marker, Operand::Request);
    if (!request || request->getZExtValue() > static_cast<unsigned>(Request::Raised))
        return problem("needs a constant placement: 0 auto, 1 heap, 2 stack, 3 register or 4 raised");
    buffer.request = static_cast<Request>(request->getZExtValue());
    const ConstantInt *scalar = constantAt(marker, Operand::ScalarBytes);
    if (!scalar || scalar->getZExtValue() > limits.addressable / paddingScalars)
        return problem(
            formatv("needs a constant scalar size from 0 to {0} bytes", limits.addressable / paddingScalars));
    for (const auto read : {readOriginalCalls, readSize})
        if (const std::string what = read(buffer); !what.empty())
            return problem(what);
    buffer.alignment = readAlignment(buffer);

    const bool isScalar = marker.arg_size() == Operand::FirstExtent;
    if (!buffer.isConstant && (isScalar || buffer.request == Request::Register))
        return problem(std::string(isScalar ? "is a scalar" : "asks for registers") +
                       ", but its size is known only at run time");
    if (buffer.isConstant && buffer.constantBytes > limits.size &&
        (isScalar || buffer.request != Request::Raised)) {
        const bool overflows = buffer.constantBytes == UINT64_MAX;
        const bool canBeRaised = buffer.constantBytes <= limits.addressable;
        return problem(formatv("has {0}{1} bytes, which is over the limit of {2}{3}",
                               overflows ? "at least " : "", buffer.constantBytes, limits.size,
                               canBeRaised ? "; the parameter large-buffers raises the limit" : ""));
    }
    choosePlacement(buffer, isScalar, limits.stack);
    if (buffer.canFail())
        buffer.padding = paddingScalars * scalar->getZExtValue();
    return {};
}

} // namespace irscope::allocations
