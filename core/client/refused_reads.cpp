#include "client/refused_reads.h"

#include <QRegularExpression>

namespace irscope {

std::string refusedReadIn(const Failure &failure) {
    // The words are those of clang, the assembler and glslang.
    static const QRegularExpression line(
        "^.*(Permission denied|Could not (find incbin|find include|process include)).*",
        QRegularExpression::MultilineOption);
    return line.match(QString::fromStdString(failure.message)).captured().toStdString();
}

void explainRefusedRead(Failure &failure) {
    if (!refusedReadIn(failure).empty())
        failure = {failure.message + "\nThis document may not read your files. If you trust its author, give "
                                     "--trust once, or choose File > Trust this document."};
}

} // namespace irscope
