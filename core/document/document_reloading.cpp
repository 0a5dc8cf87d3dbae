/// The members of Document that read its files again, on request or when they change.
#include "client/background.h"
#include "client/checkpoint_store.h"
#include "document/document.h"
#include "document/file_watch.h"
#include "document/files.h"
#include "io/paths.h"
#include "pipeline/stages.h"

#include <QFileInfo>

namespace irscope {

void Document::reload() {
    driverJobs_ = {};
    // A stage whose file is gone stays as it was.
    for (Input &shader : settings_.shaders)
        if (Result<Input> fresh =
                shader.path.empty() ? Failure() : readShader(QString::fromStdString(shader.path)))
            shader.bytes = std::move(fresh->bytes);
    if (!input_->path.empty()) {
        readFile(false);
        return;
    }
    // A document's module may be irreplaceable.
    if (!compiled_.isSaved)
        compiled_ = {};
    rerunFromInput();
}

bool Document::isReloading() const {
    return reading_->isRunning();
}

void Document::readFile(bool onlyIfChanged) {
    const QString path = QString::fromStdString(input_->path);
    const auto read = [path, onlyIfChanged, old = input_]() -> std::optional<Result<Input>> {
        Result<Input> fresh = readInput(path);
        if (onlyIfChanged && fresh && !fresh->isLog() && fresh->bytes == old->bytes)
            return std::nullopt;
        return fresh;
    };
    reading_->start(inBackground(read, poolForReading(path)), [this](std::optional<Result<Input>> fresh) {
        if (fresh)
            replaceInput(std::move(*fresh));
    });
}

void Document::replaceInput(Result<Input> fresh) {
    if (keepsUnsavedText(fresh))
        return;
    if (!fresh) {
        inputError_ = fresh.failure();
        emit finished();
        return;
    }
    // The file may have become a log, or stopped being one. A log ignores the settings, so they are kept.
    const bool isOtherKind = input_->isLog() != fresh->isLog();
    fresh->name = input_->name;
    if (!isOtherKind)
        fresh->format = input_->format;
    input_ = std::make_shared<Input>(std::move(*fresh));
    emit inputReloaded();
    if (isOtherKind) {
        // A file that was a log when it was opened has had no pipeline of its own language yet.
        if (Pipeline &pipeline = settings_.pipeline; !pipeline.expanded && !input_->isLog()) {
            if (pipeline.source == defaultPasses(pipeline.language, settings_.target))
                pipeline.source = defaultPasses(input_->language(), settings_.target);
            pipeline.language = input_->language();
        }
        emit settingsChanged();
    }
    compiled_ = {};
    driverJobs_ = {};
    rerunFromInput();
}

void Document::rerunFromInput() {
    isolated_ = {};
    checkpoints_->clear();
    start();
}

void Document::watch() {
    watch_ = std::make_unique<FileWatch>([this](const QStringList &paths) { watchedFilesChanged(paths); });
    watchFiles();
}

void Document::watchedFilesChanged(const QStringList &paths) {
    const auto exists = [](const QString &path) { return QFileInfo::exists(pathForQt(path)); };
    const QString input = QString::fromStdString(input_->path);
    QStringList plugins;
    bool mustCompile = false;
    // Other missing files are ignored: a linker or an editor may delete a file before it writes the new one.
    for (const QString &path : paths) {
        if (path == input || !exists(path))
            continue;
        if (std::ranges::count(settings_.plugins, path.toStdString()) > 0)
            plugins << path;
        else
            mustCompile = true;
    }
    const bool hasInputChanged = paths.contains(input);
    const bool wasMissing = hasInputChanged && std::exchange(isInputMissing_, !exists(input));
    if (mustCompile) {
        compiled_ = {};
        reload();
    } else if (hasInputChanged && !isInputMissing_) {
        readFile(!wasMissing && !inputError_ && !isReloading() && !hasUnsavedText());
    } else if (hasInputChanged && run_ && !isBusy()) {
        emit finished(); // The window then says that the file is gone, as at the end of any run.
    }
    if (!plugins.empty()) {
        checkpoints_->clear();
        start();
    }
    for (const QString &path : std::as_const(plugins))
        emit pluginRebuilt(path);
}

void Document::watchFiles() {
    if (!watch_)
        return;
    QStringList paths;
    if (!input_->path.empty())
        paths << QString::fromStdString(input_->path);
    for (const Input &shader : settings_.shaders)
        if (!shader.path.empty())
            paths << QString::fromStdString(shader.path);
    for (const auto *files : {&settings_.plugins, &dependencies_})
        for (const std::string &file : *files)
            paths << QString::fromStdString(file);
    watch_->setFiles(paths);
}

} // namespace irscope
