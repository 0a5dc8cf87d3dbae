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

} // namespace irscope
