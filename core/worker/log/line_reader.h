/// Reads a log line by line, in memory that does not grow with the log.
#pragma once

#include "base/descriptor.h"
#include "protocol/request.h"

#include <fstream>
#include <optional>

namespace irscope::log {

class LineReader {
public:
    /// Reads the input's stream, or its bytes if it has none.
    explicit LineReader(const Input &input);

    /// Reads what a running program writes to a pipe.
    explicit LineReader(Descriptor pipe);

    /// Makes `next` return the line last read once more.
    void unread() { repeats_ = true; }
    /// Returns true if a pipe has no further line, and stays silent for a moment.
    [[nodiscard]] bool isIdle() const;

    /// Returns the next line as UTF-8, without line end, colours or BOM. It is valid until the next call.
    [[nodiscard]] std::optional<std::string_view> next();

    /// Returns the number of the line last read, counted from 1.
    [[nodiscard]] std::uint64_t number() const { return number_; }
    /// Returns how many spaces were removed from the end of the line last read.
    [[nodiscard]] std::size_t trailingSpaces() const { return trailingSpaces_; }
    /// Returns true if the log ends in the middle of the line last read.
    [[nodiscard]] bool isTruncated() const { return isTruncated_; }
    [[nodiscard]] record::Progress progress() const { return progress_; }
    /// Returns why the file could not be read to its end, or an empty string.
    [[nodiscard]] const std::string &error() const { return error_; }

private:
    bool fill();
    void convertBareReturns(std::string &chunk);

    std::ifstream file_;
    Descriptor pipe_;
    std::string_view bytes_;
    std::string utf16Bom_;      ///< The byte-order mark of UTF-16.
    std::string leadSurrogate_; ///< A leading surrogate whose partner is in the next chunk.
    std::string returns_; ///< The CRs that ended the last chunk. The next chunk may start with their LF.
    std::string buffer_;
    std::string cleanedLine_;
    std::string_view line_;
    std::size_t trailingSpaces_ = 0;
    bool repeats_ = false;
    std::size_t at_ = 0;
    std::uint64_t number_ = 0;
    bool isTruncated_ = false;
    record::Progress progress_;
    std::string error_;
};

/// Appends a line to what a compiler has printed beside its dumps. The middle of a very long text is dropped.
void appendOutput(std::string &output, std::string_view line);

} // namespace irscope::log
