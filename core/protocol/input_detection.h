/// What the first bytes of an input say about it.
#pragma once

#include <string>
#include <string_view>

namespace irscope {

/// Whether it starts with SPIR-V's magic number, in either byte order.
[[nodiscard]] bool isSpirvBinary(std::string_view bytes);

/// Whether the first line that is no comment is a SPIR-V instruction.
[[nodiscard]] bool isSpirvText(std::string_view bytes);

/// "1.3" if "; Version: 1.3" is among the comments that open SPIR-V text; else empty.
[[nodiscard]] std::string declaredSpirvVersion(std::string_view text);

/// Tells a log of a compiler's dumps from other text, which it is given piece by piece. A single dump of IR
/// is a module that can be run, so it takes two, or one and something that no module has.
class LogDetector {
public:
    /// Whether the text is a log, going by all of it so far.
    bool feed(std::string_view bytes);

private:
    void endLine();

    std::string line_; ///< The start of the current one.
    bool started_ = false;
    bool isWide_ = false;
    bool isBinary_ = false;
    int banners_ = 0;
    bool hasOtherSigns_ = false;
};

} // namespace irscope
