/// Collects the instructions of a SPIR-V module by section, and declares LLVM's types and constants in it.
#pragma once

#include "base/result.h"
#include "worker/spirv/words.h"

#include <llvm/IR/Module.h>
#include <spirv/unified1/spirv.hpp11>

#include <array>
#include <map>
#include <set>

namespace irscope::vulkan {

using Id = std::uint32_t;
using spirv::Words;

/// The operands of an instruction: ids, numbers, enumerators, strings and lists of words, in any mix.
struct Operands {
    Words words;

    Operands(const auto &...parts) { (add(parts), ...); }
    void add(const Words &more) { words.insert(words.end(), more.begin(), more.end()); }
    void add(llvm::StringRef text);
    template <class T>
        requires std::is_integral_v<T> || std::is_enum_v<T>
    void add(T number) {
        words.push_back(std::uint32_t(number));
    }
};

/// The sections after the memory model, in the order in which a module has them.
enum class Section : std::uint8_t { EntryPoints, Strings, Names, Decorations, Declarations, Functions };

/// Memory that the host sees needs offsets and strides, and other memory must not have them.
enum class Layout : bool { None, Explicit };

class Writer {
public:
    Writer(const llvm::Module &module, unsigned vulkanMinor) : module_(module), vulkanMinor_(vulkanMinor) {}

    [[nodiscard]] Id newId() { return bound_++; }
    void write(Section section, spv::Op opcode, const Operands &operands);
    void decorate(Id target, spv::Decoration decoration, const Words &values = {});
    /// Does nothing if the text is empty.
    void name(Id target, llvm::StringRef text);
    void require(spv::Capability capability) { capabilities_.insert(capability); }
    [[nodiscard]] Id glslInstructions();
    /// Returns true if the module is SPIR-V 1.5, and false if it is 1.3.
    [[nodiscard]] bool isVersion15() const { return vulkanMinor_ >= 2; }

    /// Records the first reason why there can be no module. Returns an id that is not to be used.
    Id fail(const std::string &reason);
    [[nodiscard]] Result<Words> finish();

    /// Returns a type that needs no decoration, declaring it on first use.
    Id declareType(spv::Op opcode, const Operands &operands = {});
    /// Returns the type of values that are computed with, and requires the capabilities for that.
    Id type(llvm::Type *type, Layout layout = Layout::None);
    /// Like `type`, for values that only move between a buffer and a conversion.
    Id storedType(llvm::Type *type) { return this->type(type, Layout::Explicit); }
    /// Returns the signed counterpart of a 32-bit integer or vector type. All other integers are unsigned.
    Id signedType(llvm::Type *type);
    /// Declares a struct that is distinct from all others.
    Id structType(llvm::StructType &record, Layout layout);
    Id pointerType(spv::StorageClass storage, Id pointee);

    Id constant(const llvm::Constant &value);
    Id constant(std::uint32_t value);

private:
    Id makeType(llvm::Type *type, Layout layout);
    Id handleType(const llvm::TargetExtType &type);
    Id makeConstant(const llvm::Constant &value);

    const llvm::Module &module_;
    unsigned vulkanMinor_;
    Id bound_ = 1;
    Id glsl_ = 0;
    std::string failure_;
    std::set<spv::Capability> capabilities_{spv::Capability::Shader};
    std::array<Words, 6> sections_;
    std::map<Words, Id> plainTypes_;
    std::map<std::pair<llvm::Type *, Layout>, Id> types_;
    llvm::DenseMap<const llvm::Constant *, Id> constants_;
};

/// Returns true for the type of an image, or a sampled image, whose texels are signed integers.
[[nodiscard]] bool hasSignedTexels(const llvm::Type &type);

/// The positions of an image type's integer parameters.
enum ImageParameter : std::uint8_t { Dimension, Depth, Arrayed, Multisampled, Sampled, Format };

} // namespace irscope::vulkan
