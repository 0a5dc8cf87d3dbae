/// A trace made up at random, without a compiler, and so without replacements, as that of a log is.
#pragma once

#include "model/trace.h"

namespace irscope::test {

struct Invention {
    unsigned seed = 1;
    Language language = Language::Llvm;
    int blocks = 3; ///< A single one stays single.
    int instructions = 12;
    int versions = 30;
    int editsPerVersion = 2;
};

/// One function, whose instructions are added, deleted, changed, moved and made again, and whose blocks are
/// split, merged and reordered.
[[nodiscard]] std::unique_ptr<Trace> invent(const Invention &invention);

} // namespace irscope::test
