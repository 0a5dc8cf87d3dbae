/// A log's lines, one at a time, in memory that does not grow with the log.
#pragma once

#include "protocol/request.h"

#include <fstream>
#include <optional>

namespace irscope::log {

class LineReader {
public:
    /// Reads the input's stream, or its bytes if it has none.
    explicit LineReader(const Input &input);

    /// In UTF-8, without its line end, colours or a byte-order mark. It lasts until the next call.
    [[nodiscard]] std::optional<std::string_view> next();

    /// Of the line that came last, from 1.
    [[nodiscard]] std::uint64_t number() const { return number_; }
    /// Whether the log stops in the middle of the line that came last.
    [[nodiscard]] bool isCut() const { return cut_; }
    [[nodiscard]] record::Progress progress() const { return progress_; }
    /// Why the file could not be read to its end; empty if nothing is wrong.
    [[nodiscard]] const std::string &error() const { return error_; }

private:
    bool fill();
    void convertBareReturns(std::string &chunk);

    std::ifstream file_;
    std::string_view bytes_;
    std::string wideMark_; ///< The byte-order mark of UTF-16.
    std::string halfPair_; ///< A leading surrogate whose partner is in the next chunk.
    std::string returns_;  ///< The CRs that ended the last chunk. The next chunk may start with their LF.
    std::string buffer_;
    std::string mended_;
    std::size_t at_ = 0;
    std::uint64_t number_ = 0;
    bool cut_ = false;
    record::Progress progress_;
    std::string error_;
};

} // namespace irscope::log
