#include "worker/log/line_reader.h"

#include "worker/common/text_input.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <utility>

namespace irscope::log {
namespace {

constexpr std::size_t chunkSize = std::size_t{1} << 18;

/// Removes a terminal's escape sequences, such as those that set a colour.
void removeColours(std::string &line) {
    std::string plain;
    for (llvm::StringRef rest = line; !rest.empty();) {
        const auto [text, sequence] = rest.split("\x1b[");
        plain += text;
        rest = sequence.drop_until(llvm::isAlpha).substr(1);
    }
    line = std::move(plain);
}

} // namespace

LineReader::LineReader(const Input &input) {
    if (input.stream.empty()) {
        bytes_ = input.bytes;
        progress_.total = bytes_.size();
        return;
    }
    file_.open(input.stream, std::ios::binary);
    std::error_code unknown;
    if (!file_)
        error_ = std::strerror(errno);
    else if (const std::uintmax_t size = std::filesystem::file_size(input.stream, unknown); !unknown)
        progress_.total = size;
}

LineReader::LineReader(Descriptor pipe) : pipe_(std::move(pipe)), progress_{.total = UINT64_MAX} {
    fcntl(pipe_.number(), F_SETPIPE_SZ, 4 * chunkSize);
}

bool LineReader::isIdle() const {
    constexpr int milliseconds = 200;
    pollfd waiting{pipe_.number(), POLLIN};
    return pipe_ && !repeats_ && at_ == buffer_.size() && poll(&waiting, 1, milliseconds) == 0;
}

bool LineReader::fill() {
    // Text that a compiler appends meanwhile is ignored until the log is read again.
    std::string chunk(std::min<std::uint64_t>(chunkSize, progress_.total - progress_.done), '\0');
    if (pipe_) {
        // A compiler writes a few bytes at a time. Waking up for each write would slow both processes down.
        if (int waiting = 0;
            ioctl(pipe_.number(), FIONREAD, &waiting) == 0 && std::size_t(waiting) < chunkSize / 16)
            usleep(2000);
        chunk.resize(
            std::max<ssize_t>(TEMP_FAILURE_RETRY(read(pipe_.number(), chunk.data(), chunk.size())), 0));
    } else if (file_.is_open()) {
        chunk.resize(file_.read(chunk.data(), std::ssize(chunk)).gcount());
        if (file_.bad())
            error_ = std::strerror(errno);
    } else {
        bytes_.copy(chunk.data(), chunk.size(), progress_.done);
    }
    if (chunk.empty())
        return false;
    const bool isFirst = progress_.done == 0;
    progress_.done += chunk.size();
    if (isFirst && (chunk.starts_with("\xFF\xFE") || chunk.starts_with("\xFE\xFF"))) {
        utf16Bom_ = chunk.substr(0, 2);
        chunk.erase(0, 2);
    }
    if (!utf16Bom_.empty()) {
        chunk = utf16Bom_ + std::exchange(leadSurrogate_, {}) + chunk.substr(0, chunk.size() / 2 * 2);
        if ((chunk[chunk.size() - (utf16Bom_ == "\xFF\xFE" ? 1 : 2)] & 0xFC) == 0xD8) {
            leadSurrogate_ = chunk.substr(chunk.size() - 2);
            chunk.resize(chunk.size() - 2);
        }
    }
    buffer_.erase(0, std::exchange(at_, 0));
    if (isFirst || !utf16Bom_.empty())
        chunk = plainText(std::move(chunk));
    convertBareReturns(chunk);
    buffer_ += chunk;
    return true;
}

/// A CR ends a line unless an LF follows. Text that was converted to CRLF twice has two CRs before each LF.
void LineReader::convertBareReturns(std::string &chunk) {
    chunk.insert(0, std::exchange(returns_, {}));
    while (progress_.done < progress_.total && returns_.size() < 2 && chunk.ends_with('\r')) {
        returns_ += '\r';
        chunk.pop_back();
    }
    for (std::size_t at = 0; (at = chunk.find('\r', at)) != std::string::npos;) {
        const std::size_t end = std::min(chunk.find_first_not_of('\r', at), chunk.size());
        if (chunk[end] != '\n')
            chunk.replace(at, end - at, end - at, '\n');
        at = end;
    }
}

std::optional<std::string_view> LineReader::next() {
    if (std::exchange(repeats_, false))
        return line_;
    std::size_t end = buffer_.find('\n', at_);
    while (end == std::string::npos) {
        const std::size_t searched = buffer_.size() - at_;
        if (fill()) {
            end = buffer_.find('\n', searched);
        } else if (searched == 0) {
            return std::nullopt;
        } else {
            isTruncated_ = true;
            end = buffer_.size();
            buffer_ += '\n';
        }
    }
    std::string_view line = std::string_view(buffer_).substr(at_, end - at_);
    at_ = end + 1;
    ++number_;
    // Text that is copied from a web page or a terminal has no-break spaces, colours or padding.
    if (constexpr std::string_view noBreak = "\xC2\xA0";
        line.find(noBreak) != std::string_view::npos || line.find('\x1b') != std::string_view::npos) {
        cleanedLine_ = line;
        removeColours(cleanedLine_);
        for (std::size_t at = 0; (at = cleanedLine_.find(noBreak, at)) != std::string::npos;)
            cleanedLine_.replace(at, noBreak.size(), " ");
        line = cleanedLine_;
    }
    line_ = line.substr(0, line.find_last_not_of(" \t\r") + 1);
    trailingSpaces_ = llvm::StringRef(line).drop_front(line_.size()).count(' ');
    return line_;
}

void appendOutput(std::string &output, std::string_view line) {
    constexpr std::size_t maxBytes = std::size_t{1} << 20;
    output.append(line).push_back('\n');
    if (output.size() > 2 * maxBytes)
        output.replace(maxBytes / 2, output.size() - maxBytes, "\n[some text is left out]\n");
}

} // namespace irscope::log
