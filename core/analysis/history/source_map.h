/// Maps the instructions of a function to source locations, using debug locations or SPIR-V's OpLine.
#pragma once

#include "model/trace.h"

#include <unordered_map>

namespace irscope {

struct SourceFile {
    std::string name;      ///< The path as it was passed to the compiler.
    std::string directory; ///< Where the compiler ran; may be empty.
    bool operator==(const SourceFile &) const = default;
};

struct SourceLocation {
    std::size_t file = 0;     ///< Index into `SourceMap::files`.
    std::uint32_t line = 0;   ///< From 1.
    std::uint32_t column = 0; ///< From 1; 0 if it is not known.
    bool operator==(const SourceLocation &) const = default;
};

/// Reads and caches source locations. Keep one instance for the lifetime of the trace.
class SourceMap {
public:
    struct LocatedInstruction {
        ValueId instruction{};
        ValueId block{};
        /// The instruction's own location, then each call site that it was inlined through. Never empty.
        std::span<const SourceLocation> locations;
    };

    explicit SourceMap(const Trace &trace) : trace_(trace) {}

    /// Returns the instructions that have a source location, in order.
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
