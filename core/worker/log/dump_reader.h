/// Splits a log into dumps, and each dump into functions, globals and other compiler output.
#pragma once

#include "worker/log/banner.h"
#include "worker/log/line_reader.h"

namespace irscope::log {

/// A banner and the text that follows it, up to the next banner.
struct Dump {
    enum class Form : std::uint8_t {
        None,
        Functions, ///< Whole functions.
        Module,
        Loop,   ///< The blocks of a loop, without their function.
        Region, ///< The blocks of a region with one entry and one exit, without their function.
        Diff,   ///< Unreadable: the output of -print-changed=diff.
        Mixed,  ///< Unreadable: several threads or processes wrote at the same time.
    };

    struct Piece {
        Version::Kind kind = Version::Kind::Function;
        Language language = Language::Llvm;
        std::string name; ///< Without quotes; its number if it has none.
        bool isNamed = true;
        std::size_t begin = 0;
        std::size_t end = 0;
    };

    DumpBanner banner;
    std::uint64_t line = 0;
    Form form = Form::None;
    bool isTruncated = false; ///< The dump is incomplete, so none of it can be trusted.
    bool isPrelude = false;   ///< Only the output before the first banner.
    bool isLast = false;
    std::string code; ///< The text of the pieces, or of the blocks.
    std::vector<Piece> pieces;
    std::string moduleName;
    std::string settings;      ///< The source file name, data layout, triple and module asm.
    std::string types;         ///< Types and comdats. Both are printed only while they are used.
    std::string namedMetadata; ///< Lines such as `!llvm.ident = !{!3}`.
    std::string definitions;   ///< The definitions of metadata nodes and attribute groups.
    std::string otherOutput;   ///< All text that is not code.

    [[nodiscard]] llvm::StringRef textOf(const Piece &piece) const {
        return llvm::StringRef(code).slice(piece.begin, piece.end);
    }
};

class DumpReader {
public:
    explicit DumpReader(LineReader &lines) : lines_(lines) {}

    /// Returns the next dump, valid until the next call, or null at the end or at a dump of another language.
    /// The first dump has no banner and no code, only the output before the first banner.
    [[nodiscard]] const Dump *next();

private:
    enum class ParseState : std::uint8_t { Outside, Function, Machine, Blocks, PastCode };

    void reset();
    bool numbersGoBack(llvm::StringRef line);
    bool takeBanner(llvm::StringRef line);
    [[nodiscard]] bool showsMixing(llvm::StringRef line) const;
    bool takeCode(llvm::StringRef line);
    bool takeTopLevel(llvm::StringRef line);
    bool takeMachineLine(llvm::StringRef line);
    void open(Version::Kind kind, llvm::StringRef line);
    void append(llvm::StringRef line);
    void close();
    [[nodiscard]] bool isIncomplete() const;

    LineReader &lines_;
    Dump dump_;
    std::optional<DumpBanner> nextBanner_;
    std::string nextModuleName_;
    bool hasStarted_ = false;
    ParseState state_ = ParseState::PastCode;
    std::optional<std::uint32_t> lastNumber_; ///< The last value number seen in the current function.
    bool endsInCode_ = false;
    bool followsOpenFunction_ = false; ///< The banner of this dump came in the middle of a function.
    std::string definedModule_;        ///< The name of the last module, if it ended with definitions.
};

} // namespace irscope::log
