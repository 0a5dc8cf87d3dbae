/// An optimisation remark: what a pass says that it did, did not do, or found.
#pragma once

#include "model/ids.h"

#include <string>
#include <vector>

namespace irscope {

struct SourcePosition {
    TextId file{};          ///< As the compiler was given it.
    TextId path{};          ///< The same file with its folder, if that is known.
    std::uint32_t line = 0; ///< From 1; 0 without debug locations.
    std::uint32_t column = 0;
    bool operator==(const SourcePosition &) const = default;
};

struct Remark {
    enum class Kind : std::uint8_t { Passed, Missed, Analysis };

    /// A named part of the message, such as the callee, or the store that clobbers a load.
    struct Argument {
        TextId key{};
        std::uint32_t end = 0; ///< Its offset in the message. It starts where the argument before it ends.
        SourcePosition position;
    };

    Kind kind = Kind::Passed;
    std::string function;
    std::string message;
    std::string name; ///< The remark's identifier within its pass, such as "NotInlined".
    ValueId functionId{};
    ValueId block{};       ///< None if it is not known.
    ValueId instruction{}; ///< None if it is about a whole block or function. The step may have deleted it.
    TextId pass{};         ///< The name that it is reported under, such as "regalloc" for the pass greedy.
    SourcePosition position;
    std::vector<Argument> arguments;
    std::uint64_t hotness = 0; ///< From a profile, if the compiler was asked for it.
    bool fromLlvm = false;     ///< True unless the pass is irscope's own. LLVM's remarks are very numerous.

    [[nodiscard]] std::string_view valueOf(const Argument &argument) const {
        const std::uint32_t begin = &argument == arguments.data() ? 0 : (&argument - 1)->end;
        return std::string_view(message).substr(begin, argument.end - begin);
    }
    void addArgument(TextId key, std::string_view value, SourcePosition at) {
        message += value;
        arguments.push_back({key, static_cast<std::uint32_t>(message.size()), at});
    }
};

} // namespace irscope
