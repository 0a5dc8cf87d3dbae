/// Recognises the markers: the `irscope.*` calls by which a front end allocates, adopts and frees a buffer.
#pragma once

#include <llvm/IR/InstrTypes.h>

#include <optional>

namespace irscope::allocations {

enum class Marker { Allocate, Adopt, Free };

/// The operand positions of `irscope.allocate` and of `irscope.adopt`. `Name` comes first in both.
struct Operand {
    enum : unsigned { Name, Request, ElementBytes, ScalarBytes, Condition, FirstExtent };
    enum : unsigned { Memory = 1, Deleter, AdoptCondition };
};

/// The placement that the front end asks for, by its number in the marker.
enum class Request { Auto, Heap, Stack, Register, Raised };

/// The operand bundle by which a raised allocation remembers its calls. On `irscope.allocate` it holds the
/// allocator, its counterpart and, for `halide_malloc`, the context. On `irscope.free` it holds the context.
inline constexpr const char *originalBundle = "irscope.original";

struct OriginalCalls {
    llvm::Function *allocate = nullptr;
    llvm::Function *free = nullptr;
    llvm::Value *context = nullptr;
};

[[nodiscard]] llvm::StringRef nameOf(Marker marker);
[[nodiscard]] llvm::FunctionType *typeOf(Marker marker, llvm::LLVMContext &context);
[[nodiscard]] std::optional<Marker> asMarker(const llvm::Value &callee);
[[nodiscard]] std::optional<Marker> markerCalledBy(const llvm::Instruction &instruction);

/// Reads the call's `irscope.original` bundle. Returns nothing if it is missing or malformed.
[[nodiscard]] std::optional<OriginalCalls> originalCallsOf(const llvm::CallBase &allocate);

/// Returns the single underlying value of a pointer, through casts and phis, or null if there are several.
[[nodiscard]] llvm::Value *originOf(llvm::Value &pointer);

} // namespace irscope::allocations
