#include "views/shell/opener.h"

#include "document/files.h"
#include "io/paths.h"
#include "protocol/input_detection.h"
#include "toolchain/shader_entries.h"
#include "views/shell/document_controller.h"
#include "views/shell/source_buffer.h"
#include "views/shell/workbench.h"
#include "views/widgets/widgets.h"

#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMenu>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QSettings>

namespace irscope {
namespace {

constexpr qsizetype maxRecentFiles = 10;
constexpr const char *recentKey = "recentFiles";
constexpr const char *hasStartedKey = "hasStarted";

bool isLogText(const std::string &text) {
    LogDetector detector;
    return detector.feed(text) || detector.feed("\n");
}

/// Returns true for a log, SPIR-V text or machine IR, which have no language to choose.
bool isKnownByContent(const std::string &text) {
    return isLogText(text) || isSpirvText(text) || isMachineIr(text);
}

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
    if (isLogText(input.bytes))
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

void Opener::openInEditor(Input input, RunOptions options) {
    openText(std::move(input), std::move(options), [this] {
        workbench_.showView("result");
        emit workbench_.source().code().focusRequested();
    });
}

void Opener::openNew(const InputLanguage &language) {
    const Result<Input> example = readInput(QStringLiteral(":/examples/new.") + language.suffix);
    RunOptions options;
    if (language.format == Input::Format::OpenCl)
        options.settings.target = {Target::openCl};
    if (example)
        openInEditor(inputFromText("untitled", QString::fromStdString(example->bytes), language),
                     std::move(options));
    else
        emit failed(QString::fromStdString(example.failure().message));
}

void Opener::openAtStart() {
    QSettings settings;
    if (!settings.value(hasStartedKey).toBool())
        openNew(inputLanguages.front());
    settings.setValue(hasStartedKey, true);
}

void Opener::askForFile() {
    auto *dialog = deletedOnClose(
        new QFileDialog(&workbench_.frame(), tr("Open"), QFileInfo(recentFiles().value(0, ".")).path()));
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->setNameFilters(
        {tr("Documents, projects, modules, sources and logs (*.irscope "
            "compile_commands.json *.ll *.bc *.c *.cc *.cpp "
            "*.cxx *.cl *.clcpp *.rs *.mlir *.mlirbc *.spv *.spvasm "
            "*.cu *.hip *.hlsl *.slang *.comp *.frag *.vert *.geom *.tesc *.tese *.mesh *.task *.rgen "
            "*.rchit *.rahit *.rmiss *.rint *.rcall *.glsl *.mir *.opt.yaml *.log)"),
         tr("All files (*)")});
    // Queued, so that the dialog is gone before a question is asked.
    connect(dialog, &QFileDialog::fileSelected, this, &Opener::openPath, Qt::QueuedConnection);
    dialog->open();
}

void Opener::askForFolder(const QString &title, bool opensRemarks) {
    auto *dialog = deletedOnClose(
        new QFileDialog(&workbench_.frame(), title, QFileInfo(recentFiles().value(0, ".")).path()));
    dialog->setFileMode(QFileDialog::Directory);
    const auto open = [this, opensRemarks](const QString &path) {
        workbench_.documents().open(
            {.file = path.toStdString(), .limits = document_.limits, .opensRemarks = opensRemarks});
    };
    connect(dialog, &QFileDialog::fileSelected, this, open, Qt::QueuedConnection);
    dialog->open();
}

void Opener::askForProject() {
    askForFolder(tr("Open a build folder or a capture"), false);
}

void Opener::openData(const QMimeData &data, const InputLanguage *language) {
    const QUrl url = data.urls().value(0);
    const QString text = data.text();
    if (url.isLocalFile())
        openPath(url.host().isEmpty()
                     ? escapeNonUtf8(QByteArray::fromPercentEncoding(url.path(QUrl::FullyEncoded).toLatin1()))
                     : url.toLocalFile());
    else if (text.trimmed().isEmpty())
        emit failed(tr("there is neither text nor a local file to open"));
    else if (!language && isKnownByContent(text.toStdString()))
        openText({"pasted text", "", Input::Format::Ir, text.toStdString()});
    else if (const InputLanguage *known = language ? language : guessLanguage(text); !known)
        askForLanguage(text);
    else if (Input input = inputFromText("pasted", text, *known); input.isSource())
        openInEditor(std::move(input));
    else
        openText(std::move(input));
}

void Opener::askForLanguage(const QString &text) {
    auto *box =
        deletedOnClose(named("pasteLanguage", new QMessageBox(QMessageBox::Question, tr("Paste"),
                                                              tr("Which language is this text in?"),
                                                              QMessageBox::Cancel, &workbench_.frame())));
    for (const InputLanguage &language : inputLanguages)
        // Queued, so that the box is gone before another question is asked.
        connect(
            named(language.key, box->addButton(language.title, QMessageBox::AcceptRole)),
            &QPushButton::clicked, this,
            [this, text, &language] { openInEditor(inputFromText("pasted", text, language)); },
            Qt::QueuedConnection);
    box->open();
}

bool Opener::openIfOtherLanguage(const QString &text) {
    const Input &open = document_.input();
    if (!open.path.empty() || !workbench_.documents().file().isEmpty())
        return false;
    const SourceLanguage current = sourceLanguageOf(open);
    if (isKnownByContent(text.toStdString()) && current != SourceLanguage::Spirv) {
        openText({"pasted text", "", Input::Format::Ir, text.toStdString()});
        return true;
    }
    const InputLanguage *language = guessLanguage(text);
    if (!language)
        return false;
    Input input = inputFromText("pasted", text, *language);
    // Text that looks like C may also be C++, OpenCL C or GLSL. A shader of another stage needs another name.
    const bool fits =
        language->language == SourceLanguage::C
            ? current != SourceLanguage::Rust && open.isSource()
            : language->language == current && shaderStageOf(input.name) == shaderStageOf(open.name);
    if (!fits)
        openInEditor(std::move(input));
    return !fits;
}

void Opener::paste(const InputLanguage *language) {
    const QMimeData nothing;
    const QMimeData *data = QGuiApplication::clipboard()->mimeData();
    openData(data ? *data : nothing, language);
}

void Opener::addTo(QMenu &menu) {
    QMenu *fresh = menu.addMenu(tr("&New"));
    fresh->menuAction()->setObjectName("new");
    for (const InputLanguage &language : inputLanguages)
        fresh->addAction(language.title, this, [this, &language] { openNew(language); })
            ->setObjectName(QStringLiteral("new") + language.key);
    menu.addAction(tr("&Open…"), QKeySequence::Open, this, &Opener::askForFile)->setObjectName("open");
    menu.addAction(tr("Open pro&ject…"), this, &Opener::askForProject)->setObjectName("openProject");
    menu.addAction(tr("Open a build's remar&ks…"), this,
                   [this] { askForFolder(tr("Open the .opt.yaml files of a folder"), true); })
        ->setObjectName("openRemarks");
    QMenu *recent = named("recent", menu.addMenu(tr("Open &recent")));
    connect(recent, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString &path : recentFiles())
            recent->addAction(plainMenuText(path), this, [this, path] { openPath(path); });
        if (recent->isEmpty())
            recent->addAction(tr("None yet"))->setEnabled(false);
    });
    QMenu *samples = menu.addMenu(tr("Open &example"));
    for (const Example &example : examples())
        samples->addAction(example.title, this, [this, &example] { openExample(example); });
    menu.addAction(tr("&Paste"), QKeySequence::Paste, this, [this] { paste(); });
    QMenu *languages = menu.addMenu(tr("Paste as lan&guage"));
    for (const InputLanguage &language : inputLanguages)
        languages->addAction(language.title, this, [this, &language] { paste(&language); });
    workbench_.source().code().takeWholePaste = [this](const QString &text) {
        return openIfOtherLanguage(text);
    };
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
