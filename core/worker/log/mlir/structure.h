/// Finds the operations, regions and blocks in MLIR's text. It relies only on the printer's layout, and so
/// works for any dialect, in custom and generic form.
#pragma once

#include "model/code.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <optional>

namespace irscope::log::mlir {

/// Returns the length of the string at the start of the text, with its quotes. It ends with its line at the
/// latest.
[[nodiscard]] std::size_t lengthOfString(llvm::StringRef text);

/// Returns true for the name of an operation such as func.func or llvm.func, in any dialect.
[[nodiscard]] inline bool isFunction(llvm::StringRef operation) {
    return operation.ends_with("func");
}

/// The text of one operation, or of several in a row. It has its indent and its last line end.
struct Piece {
    llvm::StringRef text;
    llvm::StringRef name; ///< Such as "func.func". A bare "module" is "builtin.module".
    std::string symbol;   ///< What it defines, without "@" and quotes; empty if nothing.
    bool isSeveral = false;
};

[[nodiscard]] Piece pieceOf(llvm::StringRef operation);

/// An operation that holds functions, such as a module.
struct ModuleParts {
    llvm::StringRef opening;
    std::vector<Piece> members;
    llvm::StringRef closing;
};

/// Returns nothing if the operation is no module. Where operations without symbols pass values to each other,
/// those in a row are one member.
[[nodiscard]] std::optional<ModuleParts> partsOfModule(const Piece &piece);

struct Structure {
    /// A line, with the further rows that it is printed on.
    struct Line {
        LineKind kind = LineKind::Instruction; ///< Or Label or Closing.
        llvm::StringRef text;                  ///< With its indent.
        std::uint32_t block = 0;
        llvm::SmallVector<std::uint32_t, 1> region; ///< The blocks of the region that it opens.
    };
    struct Block {
        std::optional<std::uint32_t> parent; ///< The line that opens its region.
        std::size_t indent = 0;              ///< Of its operations.
        std::vector<std::uint32_t> lines;
    };

    std::vector<Line> lines;
    std::vector<Block> blocks; ///< In the order of the text. The first holds the outermost lines.
};

/// Returns nothing for text that is not laid out as MLIR's printer does it.
[[nodiscard]] std::optional<Structure> structureOf(llvm::StringRef text);
/// Returns one block, with a line for each row.
[[nodiscard]] Structure plainLinesOf(llvm::StringRef text);

} // namespace irscope::log::mlir
