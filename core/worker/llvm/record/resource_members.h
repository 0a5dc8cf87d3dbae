/// Lists the nested members of a resource in LLVM IR, and finds which of them a function uses.
#pragma once

#include "model/resources.h"
#include "passes/resources/access.h"

namespace irscope {

/// Prints a type without the body of a struct.
[[nodiscard]] std::string textOf(const llvm::Type &type);

/// Returns the members of a struct, or of the element type of an array of structs. `type` may be null.
[[nodiscard]] std::vector<Resource::Member> membersOf(llvm::Type *type, const llvm::DataLayout &layout);

/// Returns the members that loads and stores reach. Any other access may reach them all.
[[nodiscard]] std::vector<std::uint32_t> usedMembers(const IrResource &resource, const Accesses &accesses,
                                                     const llvm::DataLayout &layout);

} // namespace irscope
