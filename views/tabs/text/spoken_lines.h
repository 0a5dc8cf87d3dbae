/// The lines of a diff as a screen reader says them: each whole, once, and with its change in words.
#pragma once

#include "views/tabs/text/text_layout.h"

namespace irscope {

/// The place in a layout where a line or a remark starts.
struct SpokenLine {
    int row = 0;
    int side = 0;
};

/// Returns the lines and remarks in reading order, including those that are folded.
[[nodiscard]] std::vector<SpokenLine> spokenLinesOf(const TextLayout &layout);
[[nodiscard]] QString spokenTextOf(const TextLayout &layout, SpokenLine line);

} // namespace irscope
