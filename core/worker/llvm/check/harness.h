/// Makes some functions of a module callable on their own, with checks for undefined behaviour, and loads
/// them into this process.
///
/// Each function gets an entry that takes its arguments from memory. Each call of an undefined function goes
/// to a stub, which hands its arguments to a callback in the same way.
#pragma once

#include "base/result.h"
#include "passes/undefined/interface.h"

#include <llvm/ADT/StringSet.h>

#include <map>
#include <memory>
#include <span>

namespace llvm {
class Module;
namespace orc {
class LLJIT;
}
} // namespace llvm

namespace irscope::check {

/// The size of a buffer, and of a global that the module only declares.
constexpr std::size_t bufferSize = 16384;

/// A scalar, or one element of a vector or an aggregate, in memory.
struct Lane {
    [[nodiscard]] std::uint32_t size() const { return (width + 7) / 8; }
    bool operator==(const Lane &) const = default;

    std::uint32_t offset = 0;
    std::uint32_t width = 0; ///< In bits.
    undefined::LaneKind kind = undefined::LaneKind::Integer;
};

struct Parameter {
    std::string name;
    std::vector<Lane> lanes;
    bool isNoAlias = false;
    bool isUninitialised = false; ///< What it points to has no value yet, as with sret.
    bool isDeadOnReturn = false;  ///< What it points to has no value afterwards.
    bool isRead = false;          ///< An undefined function reads what it points to.
    bool isWritten = false;       ///< An undefined function may write there.
};

/// The layout of one block of memory that holds a call's arguments and its result.
struct Signature {
    std::vector<Parameter> parameters;
    std::vector<Lane> result;
    std::uint32_t size = 0;
};

struct Entry {
    Signature signature;
    void (*call)(std::uint8_t *block) = nullptr;
    bool comparesWithNull = false;
    /// The numbers that the function and its callees compare with.
    std::vector<std::int64_t> integers;
    std::vector<double> floats;
};

struct Stub {
    std::string callee; ///< Empty for a generated pointer.
    Signature signature;
    bool isPure = false;
    bool returns = true;
    bool isRemovable = false; ///< A pass may drop the call, or replace it by others.
    bool isBuiltin = false;
    bool isPrintf = false;
    bool allocates = false;
};

/// The functions of this process that the loaded code calls.
struct Callbacks {
    void (*callStub)(std::uint64_t index, std::uint8_t *block);
    /// Returns true for a generated pointer, which stands for an undefined function when it is called.
    bool (*isGenerated)(const void *callee);
    void *(*allocate)();
    void (*free)();
};

struct Harness {
    Harness();
    Harness(Harness &&) noexcept;
    ~Harness();

    std::map<std::string, Entry> entries;
    std::vector<Stub> stubs;
    llvm::StringSet<> declaredGlobals;
    llvm::StringSet<> definedFunctions;
    std::map<std::uint64_t, std::string> functionsByAddress; ///< The name of a local function is empty.
    const undefined::ModuleInfo *info = nullptr;
    std::unique_ptr<llvm::orc::LLJIT> jit;
};

/// Changes the module. A function that it lacks, or that cannot be called, gets no entry.
[[nodiscard]] Result<Harness> loadHarness(llvm::Module &module, std::span<const std::string> functions,
                                          const Callbacks &callbacks);

} // namespace irscope::check
