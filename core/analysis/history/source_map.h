/// Where in the source the instructions of a function come from, by their debug locations or OpLines.
#pragma once

#include "model/trace.h"

#include <unordered_map>

namespace irscope {

struct SourceFile {
    std::string name;      ///< As the compiler was given it.
    std::string directory; ///< Where the compiler ran; may be empty.
    bool operator==(const SourceFile &) const = default;
};

struct SourceLocation {
    std::size_t file = 0;     ///< Index into `SourceMap::files`.
    std::uint32_t line = 0;   ///< From 1.
    std::uint32_t column = 0; ///< From 1; 0 if it is not known.
    bool operator==(const SourceLocation &) const = default;
};

/// Remembers the locations that it has read, so keep one for as long as its trace.
class SourceMap {
public:
    struct LocatedInstruction {
        ValueId instruction{};
        ValueId block{};
        /// Where it is written, then each call that it was inlined through. Never empty.
        std::span<const SourceLocation> locations;
    };

    explicit SourceMap(const Trace &trace) : trace_(trace) {}

    /// The instructions that have a place, in their order.
    [[nodiscard]] std::vector<LocatedInstruction> locate(const Version &version);
    [[nodiscard]] const std::vector<SourceFile> &files() const { return files_; }

private:
    [[nodiscard]] std::span<const SourceLocation> locationsOf(AnnotationId location);
    [[nodiscard]] std::span<const SourceLocation> locationsOfOpLine(InstructionIndex index);
    [[nodiscard]] std::size_t indexOf(SourceFile file);

    const Trace &trace_;
    std::vector<SourceFile> files_;
    std::unordered_map<AnnotationId, std::size_t> filesOfScopes_;
    std::unordered_map<AnnotationId, std::vector<SourceLocation>> locations_;
    std::unordered_map<InstructionIndex, SourceLocation> opLines_;
};

} // namespace irscope
