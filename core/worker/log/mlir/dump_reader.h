/// Splits what --mlir-print-ir-after-all and its relatives print into dumps and other output.
#pragma once

#include "worker/log/line_reader.h"

#include <llvm/ADT/StringRef.h>

namespace irscope::log::mlir {

struct Dump {
    enum class Kind : std::uint8_t {
        Unannounced, ///< No banner: the program's input or result.
        Before,
        After,
        Failed,
    };
    /// What the dump shows. Only the blank lines after it tell, and copying may have lost them.
    enum class Scope : std::uint8_t { Unknown, TopLevel, Nested };

    Kind kind = Kind::Unannounced;
    std::string pass; ///< Its name in a pipeline if the banner has it, and else its class.
    /// With --mlir-print-ir-module-scope, the operation that the pass runs on, and its symbol if it has one.
    std::string operation;
    std::string symbol;
    Scope scope = Scope::Unknown;
    std::uint64_t line = 0;
    bool isTruncated = false;

    std::string output;  ///< What was printed between the dump before and this one.
    std::string aliases; ///< The definitions above the code.
    std::string code;    ///< One operation.
    std::string trailer; ///< The locations and resources below the code.
};

[[nodiscard]] bool isBanner(llvm::StringRef line);

/// Returns true if any dump has two blank lines after it, as those of the top-level operation do, unless they
/// are printed with --mlir-print-local-scope.
[[nodiscard]] bool hasTopLevelMarks(const Input &log);

class DumpReader {
public:
    /// With `isLog`, a module without a banner is a dump too, and a dump of LLVM IR ends the reading.
    DumpReader(LineReader &lines, bool isLog) : lines_(lines), isLog_(isLog) {}

    /// Returns the next dump, valid until the next call, or null at the end.
    [[nodiscard]] const Dump *next();
    /// Returns what was printed after the last dump.
    [[nodiscard]] const std::string &lastOutput() const { return dump_.output; }

    bool marksTopLevel = true; ///< If false, one blank line does not make a dump a nested one.

private:
    bool findStart();
    void readCode();
    void readTrailer();

    LineReader &lines_;
    bool isLog_;
    Dump dump_;
};

/// Returns the message of the first error among MLIR's diagnostics, and then its place on a line of its own.
[[nodiscard]] std::string firstErrorIn(llvm::StringRef output);

/// Returns the text that mlir-opt has written as its result, as a dump.
[[nodiscard]] Dump dumpOf(const std::string &module);

} // namespace irscope::log::mlir
