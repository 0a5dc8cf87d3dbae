#include "base/line_ends.h"

#include <algorithm>

namespace irscope {

std::string withLineFeeds(std::string text) {
    const auto forEachBareReturn = [&](auto visit) {
        for (std::size_t at = 0; (at = text.find('\r', at)) != std::string::npos; ++at)
            if (text[at + 1] != '\n')
                visit(text[at]);
    };
    std::ptrdiff_t bareReturns = 0;
    forEachBareReturn([&](char) { ++bareReturns; });
    if (bareReturns > 0 && bareReturns > std::ranges::count(text, '\n'))
        forEachBareReturn([](char &c) { c = '\n'; });
    return text;
}

} // namespace irscope
