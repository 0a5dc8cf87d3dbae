/// Gives access to the private members of LLVM's symbol tables, its parser, its library tables and GlobalsAA.
#pragma once

#include <cstdint>
#include <span>

namespace llvm {
class GlobalsAAResult;
class GlobalValue;
class LLParser;
class StringMapEntryBase;
class StructType;
class TargetLibraryInfoImpl;
class TargetLibraryInfoWrapperPass;
class Triple;
class ValueSymbolTable;
} // namespace llvm

namespace irscope::internals {

/// The hash table of a symbol table. Both spans are empty if it has no names.
struct NameBuckets {
    std::span<llvm::StringMapEntryBase *const> names; ///< Each is a ValueName, null or the tombstone.
    std::span<const std::uint32_t> hashes; ///< The hash of each name. It follows `names` and one end marker.
};

/// Returns the table's memory. Visiting the names one by one would double the time that hashing takes.
[[nodiscard]] NameBuckets bucketsOf(const llvm::ValueSymbolTable &table);
/// Returns the number that the table last appended to a clashing name. Printing a module loses it.
[[nodiscard]] std::uint32_t &lastSuffixOf(llvm::ValueSymbolTable &table);

/// Returns the library functions that the pass was made with, or else those of the triple.
[[nodiscard]] const llvm::TargetLibraryInfoImpl &tablesOf(llvm::TargetLibraryInfoWrapperPass &pass,
                                                          const llvm::Triple &triple);

/// Tells the parser of types that its text does not define. Unnamed types are numbered in the given order.
void addKnownTypes(llvm::LLParser &parser, std::span<llvm::StructType *const> types);

/// Returns true if GlobalsAA has found that the global's address is never taken.
[[nodiscard]] bool isNeverAddressed(const llvm::GlobalsAAResult &facts, const llvm::GlobalValue *global);
/// Returns true if GlobalsAA has found that only this global points to the memory that it points to.
[[nodiscard]] bool isIndirect(const llvm::GlobalsAAResult &facts, const llvm::GlobalValue *global);
/// Drops all the facts of GlobalsAA about one global.
void forget(llvm::GlobalsAAResult &facts, llvm::GlobalValue &global);
/// Tells GlobalsAA that the address of a function with local linkage has been taken.
void markLocalFunctionAddressed(llvm::GlobalsAAResult &facts);

} // namespace irscope::internals
