#include "views/shell/reading.h"

#include "client/background.h"
#include "document/files.h"
#include "views/shell/workbench.h"

namespace irscope {
namespace {

/// In the window, source for a CPU goes on to assembly, unless the user or a document chose otherwise.
void generateCodeByDefault(PreparedInput &prepared, const RunOptions &options) {
    const Input::Format format = prepared.saved.input.format;
    Target &target = prepared.saved.settings.target;
    if (!prepared.isDocument && !options.comparesFiles && !target.isSet() && !options.givenOptions.contains("--target") &&
        (format == Input::Format::C || format == Input::Format::Cxx || format == Input::Format::Rust))
        target = {Target::native};
}

} // namespace

QString firstViewFor(const Bookmark &saved, const Input &input, const QString &current) {
    if (saved.pane == "sourcePane") // Documents of format version 1 can name the pane that Result replaced.
        return "result";
    if (!saved.view.empty())
        return QString::fromStdString(saved.view);
    return input.isSource() ? "result" : current == "result" ? "text" : current;
}

Task<std::optional<PreparedInput>> readAndPrepare(Workbench &workbench, RunOptions options, bool canAsk,
                                                  std::optional<Input> text) {
    const QString path = QString::fromStdString(options.file);
    Result<Input> input = text ? std::move(*text) : Input();
    if (!text)
        input = co_await Detached(inBackground([path] { return readInput(path); }, poolForReading(path)));
    Result<PreparedInput> prepared = co_await Detached(
        inBackground([input = std::move(input), options]() mutable -> Result<PreparedInput> {
            return input ? prepareInput(std::move(*input), options) : input.failure();
        }));
    if (prepared)
        generateCodeByDefault(*prepared, options);
    if (prepared && !prepared->requests.empty() && !canAsk)
        prepared = refusalOf(*prepared);
    if (prepared)
        co_return std::move(*prepared);
    workbench.showError(QString::fromStdString(prepared.failure().message));
    co_return std::nullopt;
}

} // namespace irscope
