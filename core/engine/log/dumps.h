/// Cuts a log into dumps, and each dump into functions, globals and whatever else the compiler said.
#pragma once

#include "engine/log/banner.h"
#include "engine/log/lines.h"

namespace irscope::log {

/// A banner and all that follows it, up to the next.
struct Dump {
    enum class Form : std::uint8_t { None, Parts, Module, Loop, Diff };

    struct Piece {
        Version::Kind kind = Version::Kind::Function;
        Language language = Language::Llvm;
        std::string name; ///< Without quotes; its number if it has none.
        bool isNamed = true;
        std::size_t begin = 0;
        std::size_t end = 0;
    };

    Banner banner;
    std::uint64_t line = 0;
    Form form = Form::None;
    bool isTorn = false; ///< It stops short, so nothing in it can be trusted.
    bool isLast = false;
    std::string code; ///< The text of the pieces, or of the loop.
    std::vector<Piece> pieces;
    std::string moduleName;
    std::string settings;      ///< The target and such.
    std::string types;         ///< And comdats: both are printed only while something uses them.
    std::string namedMetadata; ///< As `!llvm.ident = !{!3}`.
    std::string definitions;   ///< Of metadata nodes and attribute groups.
    std::string said;          ///< All that is not code.

    [[nodiscard]] llvm::StringRef textOf(const Piece &piece) const {
        return llvm::StringRef(code).slice(piece.begin, piece.end);
    }
};

class Dumps {
public:
    explicit Dumps(Lines &lines) : lines_(lines) {}

    /// Null at the end. The first has no banner and no code, only what was said before the first banner. Each
    /// lasts until the next call.
    [[nodiscard]] const Dump *next();

private:
    enum class Place : std::uint8_t { Outside, Function, Machine, Loop, PastCode };

    void reset();
    bool takeCode(llvm::StringRef line);
    bool takeTopLevel(llvm::StringRef line);
    bool takeMachineLine(llvm::StringRef line);
    void open(Version::Kind kind, llvm::StringRef line);
    void append(llvm::StringRef line);
    void close();
    void say(llvm::StringRef line);
    [[nodiscard]] bool stopsShort() const;

    Lines &lines_;
    Dump dump_;
    std::optional<Banner> coming_;
    std::string comingName_;
    Place place_ = Place::PastCode;
    bool endsInCode_ = false;
    std::string definedModule_; ///< The name of the last module, if it ended with definitions.
};

} // namespace irscope::log
