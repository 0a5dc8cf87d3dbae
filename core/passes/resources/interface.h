/// Records in the IR what an entry point needs from its host: its arguments and specialisation constants.
#pragma once

#include <llvm/IR/Function.h>
#include <llvm/IR/GlobalVariable.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace irscope {

using WorkgroupSize = std::array<unsigned, 3>;

/// Returns text such as "8x8x1".
[[nodiscard]] std::string printWorkgroupSize(const WorkgroupSize &size);

/// Without a size, the extents are the specialisation constants 0, 1 and 2, which default to 1.
void setWorkgroupSize(llvm::Function &entry, const std::optional<WorkgroupSize> &size);
/// Returns the fixed size or the default one. An extent that cannot be read is 0.
[[nodiscard]] WorkgroupSize workgroupSizeOf(const llvm::Function &entry);
[[nodiscard]] bool hasSpecializedSize(const llvm::Function &entry);

/// A dispatch has neither dimensions nor an offset, so the host gives them as specialisation constants.
constexpr unsigned workDimensionsId = 1000;
constexpr unsigned firstOffsetId = 1001;

/// What a kernel may need to know of an image or sampler, and cannot ask Vulkan for.
enum class ImageProperty : std::uint8_t { ChannelOrder, DataType, SamplerBits };

/// Returns the specialisation constant that holds a property of the image or sampler at a binding.
[[nodiscard]] constexpr unsigned imagePropertyId(unsigned binding, ImageProperty property) {
    return 2000 + 10 * binding + unsigned(property);
}

/// The length of a workgroup array that the host chooses.
struct SpecializedLength {
    static constexpr unsigned firstId = 3;

    unsigned specId;
    unsigned elementBytes; ///< Of the source's elements, in which the host counts.
};

void setSpecializedLength(llvm::GlobalVariable &array, SpecializedLength length);
[[nodiscard]] std::optional<SpecializedLength> specializedLengthOf(const llvm::GlobalVariable &array);

/// An argument of the kernel that an entry point was made of. It outlasts the removal of unused arguments.
struct KernelArgument {
    /// A handle is an image or a sampler.
    enum Kind : std::uint8_t { Buffer, PushConstant, WorkgroupArray, Handle };

    Kind kind;
    std::string name;
    llvm::Type *type; ///< The type of the value, of one element, or of an image or sampler.
    unsigned number;  ///< The binding, the offset in bytes, or the specialisation constant of the length.
    bool isRestrict = false; ///< True if no other argument reaches a buffer's memory, or none writes it.
};

constexpr const char *argumentsMetadata = "irscope.arguments";

void setArguments(llvm::Function &entry, llvm::ArrayRef<KernelArgument> arguments);
[[nodiscard]] std::vector<KernelArgument> argumentsOf(const llvm::Function &entry);

/// Describes one of the specialisation constants above.
struct HostConstant {
    std::string name; ///< Such as "workgroup.size.x" or "blur.input.channel_order".
    /// What the host must set it to, and what holds otherwise. Both are empty if most hosts can leave it.
    std::string meaning;
    std::string otherwise;
};

[[nodiscard]] HostConstant describeConstant(const llvm::Function &entry, unsigned id);

} // namespace irscope
