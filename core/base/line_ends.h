/// Converts classic Mac OS line endings (CR) to LF.
#pragma once

#include <string>

namespace irscope {

/// If most lines of the text end with a bare CR, replaces each bare CR with LF. Other text is not changed,
/// because a CR in it may belong to a string constant.
[[nodiscard]] std::string withLineFeeds(std::string text);

} // namespace irscope
