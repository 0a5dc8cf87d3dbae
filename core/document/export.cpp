#include "document/export.h"

#include "document/files.h"
#include "document/reflection.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace irscope {
namespace {

QString pathFor(const QString &path, const std::string &kernel) {
    // A name from a module must not lead to another folder.
    static const QRegularExpression unsafe("[/\\\\\\x00-\\x1f]");
    const QString suffix = QFileInfo(path).suffix();
    return path.chopped(suffix.size()) + QString::fromStdString(kernel).replace(unsafe, "_") + '.' + suffix;
}

Result<std::vector<WrittenFile>> write(const Run &run, const ExportOptions &order) {
    if (run.failure())
        return *run.failure();
    std::vector<FileContent> files;
    Reflection reflection;
    for (const record::Exported &module : run.exportedFiles()) {
        files.push_back(
            {run.exportedFiles().size() > 1 ? pathFor(order.path, module.kernel) : order.path, module.bytes});
        reflection.add(module, QFileInfo(files.back().path).fileName());
    }
    const std::string json = reflection.text();
    if (!order.reflectionPath.isEmpty())
        files.push_back({order.reflectionPath, json});
    if (const std::optional<Failure> failure = writeFiles(files))
        return *failure;
    std::vector<WrittenFile> written;
    written.reserve(files.size());
    for (const FileContent &file : files)
        written.push_back({file.path, std::ssize(file.bytes)});
    return written;
}

} // namespace

Result<std::unique_ptr<Run>> startExport(const Document &document, const ExportOptions &order,
                                         std::function<void(Result<std::vector<WrittenFile>>)> done) {
    const Result<ExportFormat> format = exportFormatOf(order.path);
    if (!format)
        return format.failure();
    const bool reflects = !order.reflectionPath.isEmpty();
    if ((reflects || !order.kernel.empty()) && *format != ExportFormat::Spirv &&
        *format != ExportFormat::SpirvText)
        return Failure{order.path.toStdString() + ": only a .spv or .spvasm file can " +
                           (reflects ? "be reflected" : "be made of one kernel"),
                       Failure::Kind::Usage};
    std::unique_ptr<Run> run = document.exportAt(order.step, *format, order.kernel);
    QObject::connect(run.get(), &Run::finished,
                     [&run = *run, order, done = std::move(done)] { done(write(run, order)); });
    return run;
}

} // namespace irscope
