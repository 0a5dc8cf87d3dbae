/// Parses one remark of a file that `-fsave-optimization-record` wrote.
#pragma once

#include "base/result.h"
#include "model/remark.h"

#include <optional>

namespace irscope::log {

struct SavedRemark {
    struct Location {
        std::string file;
        std::uint32_t line = 0;
        std::uint32_t column = 0;
    };

    struct Argument {
        std::string key;
        std::string value;
        std::optional<Location> location;
    };

    Remark::Kind kind = Remark::Kind::Analysis;
    std::string pass;
    std::string name;
    std::string function;
    std::optional<Location> location;
    std::uint64_t hotness = 0;
    std::vector<Argument> arguments;
};

/// Takes one YAML document. LLVM's own parser of remarks is not used, since it leaves escapes in strings.
[[nodiscard]] Result<SavedRemark> parseRemark(std::string_view document);

} // namespace irscope::log
