#include "views/shell/opener.h"

#include "document/files.h"
#include "io/paths.h"
#include "protocol/input_detection.h"
#include "views/shell/document_controller.h"
#include "views/shell/workbench.h"
#include "views/widgets/widgets.h"

#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMenu>
#include <QMimeData>
#include <QSettings>

namespace irscope {
namespace {

constexpr qsizetype maxRecentFiles = 10;
constexpr const char *recentKey = "recentFiles";

} // namespace

Opener::Opener(Document &document, Workbench &workbench) : document_(document), workbench_(workbench) {}

QStringList Opener::recentFiles() {
    return QSettings().value(recentKey).toStringList();
}

void Opener::remember(const QString &path) {
    QStringList recent = recentFiles();
    recent.removeAll(path);
    recent.prepend(path);
    QSettings().setValue(recentKey, recent.mid(0, maxRecentFiles));
}

void Opener::openPath(const QString &path) {
    workbench_.documents().open({.file = path.toStdString(), .limits = document_.limits});
}

void Opener::openText(Input input, RunOptions options, std::function<void()> opened) {
    if (LogDetector detector; detector.feed(input.bytes) || detector.feed("\n"))
        input.format = Input::Format::Log;
    options.limits = document_.limits;
    workbench_.documents().open(options, std::move(opened), std::move(input));
}

void Opener::openExample(const Example &example) {
    Result<Input> input = readInput(":/examples/" + example.file);
    if (!input) {
        emit failed(QString::fromStdString(input.failure().message));
        return;
    }
    input->name = example.file.toStdString();
    input->path.clear(); // A compiler cannot read a Qt resource path.
    openText(std::move(*input), {.passes = example.passes, .settings = {.target = {example.target}}},
             [this, example] { emit exampleOpened(example); });
}

void Opener::askForFile() {
    auto *dialog = deletedOnClose(
        new QFileDialog(&workbench_.frame(), tr("Open"), QFileInfo(recentFiles().value(0, ".")).path()));
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->setNameFilters({tr("Documents, projects, modules, sources and logs (*.irscope "
                               "compile_commands.json *.ll *.bc *.c *.cc *.cpp "
                               "*.cxx *.cl *.rs *.spv *.spvasm "
                               "*.comp *.frag *.vert *.glsl *.log)"),
                            tr("All files (*)")});
    // Queued, so that the dialog is gone before a question is asked.
    connect(dialog, &QFileDialog::fileSelected, this, &Opener::openPath, Qt::QueuedConnection);
    dialog->open();
}

void Opener::askForProject() {
    auto *dialog = deletedOnClose(new QFileDialog(&workbench_.frame(), tr("Open a build folder or a capture"),
                                                  QFileInfo(recentFiles().value(0, ".")).path()));
    dialog->setFileMode(QFileDialog::Directory);
    connect(dialog, &QFileDialog::fileSelected, this, &Opener::openPath, Qt::QueuedConnection);
    dialog->open();
}

void Opener::openData(const QMimeData &data, Input::Format format) {
    const QUrl url = data.urls().value(0);
    const QString text = data.text();
    if (url.isLocalFile())
        openPath(url.host().isEmpty()
                     ? escapeNonUtf8(QByteArray::fromPercentEncoding(url.path(QUrl::FullyEncoded).toLatin1()))
                     : url.toLocalFile());
    else if (text.trimmed().isEmpty())
        emit failed(tr("there is neither text nor a local file to open"));
    else
        openText({"pasted text", "", format, text.toStdString()});
}

void Opener::paste(Input::Format format) {
    const QMimeData nothing;
    const QMimeData *data = QGuiApplication::clipboard()->mimeData();
    openData(data ? *data : nothing, format);
}

void Opener::addTo(QMenu &menu) {
    menu.addAction(tr("&Open…"), QKeySequence::Open, this, &Opener::askForFile)->setObjectName("open");
    menu.addAction(tr("Open pro&ject…"), this, &Opener::askForProject)->setObjectName("openProject");
    QMenu *recent = named("recent", menu.addMenu(tr("Open &recent")));
    connect(recent, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString &path : recentFiles())
            recent->addAction(QString(path).replace('&', "&&"), this, [this, path] { openPath(path); });
        if (recent->isEmpty())
            recent->addAction(tr("None yet"))->setEnabled(false);
    });
    QMenu *samples = menu.addMenu(tr("Open &example"));
    for (const Example &example : examples())
        samples->addAction(example.title, this, [this, &example] { openExample(example); });
    menu.addAction(tr("&Paste IR"), QKeySequence::Paste, this, [this] { paste(); });
    QMenu *sources = menu.addMenu(tr("Paste so&urce"));
    for (const auto &[name, format] : {std::pair("C", Input::Format::C),
                                       {"C++", Input::Format::Cxx},
                                       {"OpenCL C", Input::Format::OpenCl},
                                       {"Rust", Input::Format::Rust}})
        sources->addAction(name, this, [this, format] { paste(format); });
}

const std::vector<Opener::Example> &Opener::examples() {
    static const std::vector<Example> all = {
        {tr("C through -O2"), "tour.c", "default<O2>"},
        {tr("A spin lock, laid out"), "spin-lock.ll", "function(block-layout)", "cfg", "block-layout"},
        {tr("An OpenCL filter's buffers"), "shared-buffer.cl",
         "function(sroa),map-resources,direct-resource-access,deadargelim", "resources",
         "direct-resource-access"},
        {tr("An image pipeline's memory"), "image-pipeline.c", "function(sroa),lower-allocations", "memory",
         "lower-allocations"},
        {tr("Vectors that SPIR-V lacks"), "illegal-vectors.ll", "", "text", "legalize-vectors", "opencl"},
        {tr("A C function as a Vulkan kernel"), "invert.c", "wrap-kernels<kernel=invert>", "text",
         "wrap-kernels", "vulkan"},
    };
    return all;
}

} // namespace irscope
