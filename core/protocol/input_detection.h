/// Detects the format of an input from its content: SPIR-V binary, SPIR-V text, machine IR or a compiler's
/// log.
#pragma once

#include <string>
#include <string_view>

namespace irscope {

/// Returns true if the bytes start with SPIR-V's magic number, in either byte order.
[[nodiscard]] bool isSpirvBinary(std::string_view bytes);

/// Returns true if the first line that is not a comment is a SPIR-V instruction.
[[nodiscard]] bool isSpirvText(std::string_view bytes);

/// Returns "1.3" if the leading comments of SPIR-V text include "; Version: 1.3"; empty if there is none.
[[nodiscard]] std::string declaredSpirvVersion(std::string_view text);

/// Returns true if the text starts like a .mir file.
[[nodiscard]] bool isMachineIr(std::string_view bytes);

/// Returns true for MLIR's bytecode, and for text whose first line of code is typical of MLIR.
[[nodiscard]] bool isMlir(std::string_view bytes);

/// Starts the line above each dump of MLIR.
constexpr std::string_view mlirBanner = "// -----// IR Dump ";
/// Returns true for the line above a dump of `spirv-opt --print-all`.
[[nodiscard]] constexpr bool isSpirvBanner(std::string_view line) {
    return line.starts_with("; IR before pass ") || line == "; IR after last pass";
}

/// Returns true for the first line of a remark in a YAML file.
[[nodiscard]] bool startsRemark(std::string_view line);
/// Where several files of remarks are joined, a line of this text and the file's path comes before each.
constexpr std::string_view remarkFileMark = "# Remarks of ";

/// Detects a file of remarks, or a log of a compiler's IR dumps, in text that arrives in chunks. A single
/// dump is a module that can be run, so a log needs two dumps, or one dump and a line that no module
/// contains.
class LogDetector {
public:
    /// Scans the next chunk. Returns true if the text so far is a log.
    bool feed(std::string_view bytes);

private:
    void endLine();

    std::string line_; ///< The start of the current line.
    bool started_ = false;
    bool isWide_ = false;
    bool isBinary_ = false;
    int banners_ = 0;
    bool hasOtherSigns_ = false;
    bool hasLine_ = false;
    bool hasRemarks_ = false;
};

} // namespace irscope
