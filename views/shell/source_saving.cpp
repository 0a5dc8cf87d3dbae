#include "views/shell/source_saving.h"

#include "client/background.h"
#include "document/files.h"
#include "document/languages.h"
#include "io/paths.h"
#include "views/shell/opener.h"
#include "views/shell/source_buffer.h"
#include "views/shell/workbench.h"

#include <QFileInfo>

namespace irscope {
namespace {

Task<bool> write(Workbench &workbench, QString path, std::string bytes, bool isOwnInput) {
    const std::optional<Failure> failure = co_await inBackground(
        [&] { return writeFiles({{.path = path, .bytes = bytes, .isOwnInput = isOwnInput}}); });
    if (failure)
        workbench.showError(QString::fromStdString(failure->message));
    co_return !failure;
}

} // namespace

QString sourceFilterOf(const Input &input) {
    const SourceLanguage language = sourceLanguageOf(input);
    const auto *const known = std::ranges::find(inputLanguages, language, &InputLanguage::language);
    if (known == inputLanguages.end())
        return QObject::tr("SPIR-V text (*.spvasm)");
    // A shader's suffix gives its stage, and Slang and HIP are edited as HLSL and CUDA.
    const bool keepsSuffix = input.language() == Language::Spirv || input.isCudaOrHip();
    const QString own = QFileInfo(QString::fromStdString(input.name)).suffix();
    return QObject::tr("%1 source (*.%2)")
        .arg(known->title, keepsSuffix && !own.isEmpty() ? own : QString(known->suffix));
}

Task<bool> saveSource(Workbench &workbench) {
    Document &document = workbench.document;
    const std::optional<std::uint64_t> saved = document.savedTextHash();
    const QString path = QString::fromStdString(document.input().path);
    const std::string bytes = document.input().bytes;
    // The file may have changed so recently that the document has not noticed.
    const Result<Input> onDisk =
        co_await Detached(inBackground([path] { return readInput(path); }, poolForReading(path)));
    // Text that was saved before is written again if its file is gone.
    if (onDisk && !saved && !document.hasConflict())
        co_return true;
    if (onDisk && hashOfText(onDisk->bytes) != saved && onDisk->bytes != bytes) {
        if (!document.hasConflict())
            document.reload();
        workbench.showView("result");
        emit workbench.source().code().focusRequested();
        workbench.showStatus(
            QObject::tr("Not saved: %1 has changed on disk. To overwrite it, choose Keep my text.")
                .arg(QFileInfo(path).fileName()));
        co_return false;
    }
    if (!co_await write(workbench, path, bytes, true))
        co_return false;
    document.setSavedText(hashOfText(bytes));
    co_return true;
}

Task<bool> saveSourceAs(Workbench &workbench, QString path, bool isCopy) {
    Document &document = workbench.document;
    const std::string bytes = document.input().bytes;
    path = absolutePath(path);
    const bool isOwnInput = path.toStdString() == document.input().path;
    if (!co_await write(workbench, path, bytes, isOwnInput))
        co_return false;
    if (!isCopy || isOwnInput)
        document.setSavedText(hashOfText(bytes));
    if (!isCopy && !isOwnInput)
        document.setTextFile(path.toStdString());
    Opener::remember(path);
    co_return true;
}

} // namespace irscope
