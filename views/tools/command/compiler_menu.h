/// A menu of the installed compilers that can replace the document's.
#pragma once

#include <QMenu>

namespace irscope {

class Document;

class CompilerMenu : public QMenu {
public:
    /// The menu is filled each time that it opens. `choose` gets a name on the PATH, or a path.
    CompilerMenu(const Document &document, std::function<void(const std::string &)> choose, QWidget *parent);

private:
    void fill();
    void askForProgram();

    const Document &document_;
    std::function<void(const std::string &)> choose_;
};

/// Returns the compiler that the document's source is given to; empty if it has none with LLVM.
[[nodiscard]] std::string compilerOf(const Document &document);

} // namespace irscope
