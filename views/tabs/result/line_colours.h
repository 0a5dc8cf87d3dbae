/// The background colours that tie source lines to their code.
#pragma once

#include "render/theme.h"

#include <map>
#include <set>

namespace irscope {

/// How a source line, and the code from it, stand out.
enum class Emphasis : std::uint8_t { None, Hovered, Current };

class LineColours {
public:
    /// Gives each new line a hue that its neighbours do not have. Known lines keep theirs.
    void add(const std::set<int> &lines);
    [[nodiscard]] QColor of(const Theme &theme, int line, Emphasis emphasis) const;

private:
    std::map<int, std::size_t> hues_; ///< By line, an index into the palette.
};

} // namespace irscope
