#include "views/shell/source_buffer.h"

#include "client/worker.h"
#include "views/shell/workbench.h"

#include <QFileInfo>
#include <QScopedValueRollback>

#include <algorithm>

namespace irscope {
namespace {

constexpr std::size_t maxEditedBytes = std::size_t{1} << 20;
constexpr std::size_t maxShownBytes = std::size_t{16} << 20;

// In milliseconds. A quick run starts at once, since the next key only replaces it. Errors wait longer,
// since a line that is half typed always has some.
constexpr qint64 longestQuickRun = 1000;
constexpr int slowRunDelay = 200;
constexpr int markDelay = 350;
constexpr int spareDelay = 15; // The run's own request is sent first.

/// Replaces the characters at which QTextDocument would start a new line. Returns true if there were any.
bool replaceSeparators(QString &text) {
    const QString old = text;
    for (const char16_t separator : {u'\x2029', u'\xFDD0', u'\xFDD1'})
        text.replace(separator, QChar::ReplacementCharacter);
    return text != old;
}

} // namespace

struct SourceBuffer::Prepared {
    std::optional<DecodedText> decoded;
    QString whyReadOnly;
};

SourceBuffer::SourceBuffer(Workbench &workbench)
    : workbench_(workbench), code_(workbench.appearance), preparing_(std::make_unique<Job<Prepared>>()) {
    Document &document = workbench.document;
    runDelay_.setSingleShot(true);
    runDelay_.setTimerType(Qt::PreciseTimer);
    markDelay_.setSingleShot(true);
    connect(&runDelay_, &QTimer::timeout, &document, [this, &document] {
        const QScopedValueRollback typed(isStartingRun_, true);
        document.start();
        QTimer::singleShot(spareDelay, this, &Worker::startSpare);
    });
    connect(&markDelay_, &QTimer::timeout, this, &SourceBuffer::markDiagnostics);
    connect(&code_, &CodeDocument::edited, this, &SourceBuffer::textEdited);
    connect(&document, &Document::opened, this, [this] {
        runDelay_.stop();
        runDelay_.setInterval(0);
        markDelay_.stop();
        wasEdited_ = showsConflict_ = false;
        showInput(false);
    });
    connect(&document, &Document::inputReloaded, this, [this] { showInput(true); });
    connect(&document, &Document::textChanged, this, [this, &document] {
        wasEdited_ |= document.hasUnsavedText();
        showConflict();
    });
    connect(&document, &Document::runStarted, this, [this] {
        isTypedRun_ = runDelay_.isActive() || isStartingRun_;
        runDelay_.stop();
        markDelay_.stop();
        runClock_.start();
        runCompiles_ = workbench_.document.inputFor(workbench_.document.settings()).compiled.empty();
        runText_ = code_.isReadOnly() ? QString() : code_.text();
    });
    connect(&document, &Document::finished, this, &SourceBuffer::runEnded);
    connect(&workbench.selection, &Selection::traceReplaced, this, [this] {
        if (workbench_.selection.isCurrent() && !code_.isReadOnly())
            code_.setCompiledText(runText_);
    });
}

SourceBuffer::~SourceBuffer() = default;

bool SourceBuffer::isBusy() const {
    return runDelay_.isActive() || markDelay_.isActive() || preparing_->isRunning() ||
           (code_.isLoading() && code_.visibleEditors > 0);
}

SourceBuffer::Prepared SourceBuffer::prepare(std::string_view bytes) {
    Prepared prepared{decodeText(bytes)};
    if (!prepared.decoded)
        return {.whyReadOnly = tr("This input is binary, so it has no text to edit.")};
    QString &text = prepared.decoded->text;
    if (replaceSeparators(text) ||
        (bytes.size() <= maxEditedBytes && encodeText(text, prepared.decoded->format) != bytes))
        prepared.whyReadOnly = tr("Read-only: the file has characters that saving would change.");
    if (cutLongLines(text))
        prepared.whyReadOnly =
            tr("Read-only: lines of more than %L1 characters are cut short.").arg(maxLineLength);
    if (bytes.size() > maxEditedBytes)
        prepared.whyReadOnly = tr("Read-only: the file is larger than 1 MiB.");
    return prepared;
}

void SourceBuffer::showInput(bool isSameInput) {
    const Input &input = workbench_.document.input();
    preparing_->cancel();
    if (input.isLog()) {
        show({.whyReadOnly = tr("A log has no source.")}, false);
    } else if (input.format == Input::Format::Command) {
        show({.whyReadOnly = tr("This command has no single source file to edit.")}, false);
    } else if (input.bytes.size() > maxShownBytes) {
        show({.whyReadOnly = tr("The file is larger than 16 MiB, so its text is not shown.")}, false);
    } else if (input.bytes.size() > maxEditedBytes) {
        show({DecodedText(), tr("Loading…")}, false);
        preparing_->start(inBackground([bytes = input.bytes] { return prepare(bytes); }),
                          [this](const Prepared &prepared) { show(prepared, false); });
    } else {
        show(prepare(input.bytes), isSameInput);
    }
}

void SourceBuffer::show(const Prepared &prepared, bool isSameInput) {
    const QScopedValueRollback showing(isShowingInput_, true);
    const DecodedText decoded = prepared.decoded.value_or(DecodedText());
    const SourceLanguage language = sourceLanguageOf(workbench_.document.input());
    hasText_ = prepared.decoded.has_value();
    format_ = decoded.format;
    if (isSameInput && prepared.whyReadOnly.isEmpty() && !code_.isReadOnly() && language == code_.language())
        return code_.replaceText(decoded.text);
    code_.load(decoded.text, language, !prepared.whyReadOnly.isEmpty());
    code_.setNotice({prepared.whyReadOnly});
}

void SourceBuffer::textEdited() {
    if (isShowingInput_ || code_.isReadOnly())
        return;
    markDelay_.stop();
    runDelay_.start();
    workbench_.document.setText(encodeText(code_.text(), format_));
    emit edited();
}

void SourceBuffer::runNow() {
    if (runDelay_.isActive())
        workbench_.document.start();
}

void SourceBuffer::runEnded() {
    if (runDelay_.isActive()) // The run was of older text.
        return;
    // Where a run takes seconds, starting one for each key would only slow the machine.
    if (runClock_.isValid() && !workbench_.document.failure())
        runDelay_.setInterval(runClock_.elapsed() > longestQuickRun ? slowRunDelay : 0);
    runClock_.invalidate();
    if (isTypedRun_ && !code_.hasErrors() && (failsToLoad() || !diagnostics().empty()))
        markDelay_.start(markDelay);
    else
        markDiagnostics();
}

bool SourceBuffer::failsToLoad() const {
    const Run *run = workbench_.document.run();
    return run && run->failure() && !run->wasCancelled() && run->trace()->latest() == StepIndex::Input;
}

std::vector<Diagnostic> SourceBuffer::diagnostics() const {
    const Document &document = workbench_.document;
    const Run *run = document.run();
    if (!run || !hasText_ || code_.isLoading() || preparing_->isRunning())
        return {};
    const std::string &name = document.input().name;
    if (!failsToLoad())
        return diagnosticsIn(run->trace()->outputOf(StepIndex::Input).output, name);
    std::vector<Diagnostic> found = diagnosticsIn(run->failure()->message, name);
    if (isTypedRun_ && std::ranges::none_of(found, &Diagnostic::isError))
        found.push_back(
            {.message = QString::fromStdString(run->failure()->message).simplified().toStdString()});
    return found;
}

void SourceBuffer::markDiagnostics() {
    const Document &document = workbench_.document;
    // A run that reuses the compiled module does not repeat the compiler's warnings.
    if (!runCompiles_ && !document.failure() && !code_.hasErrors())
        return;
    const Selection &selection = workbench_.selection;
    const bool showsOld = !selection.isCurrent() && selection.trace().hasInput();
    code_.setDiagnostics(diagnostics(), showsOld ? tr("The last good result stays on show.") : QString());
}

bool SourceBuffer::showsFailure() const {
    const Document &document = workbench_.document;
    if (!document.failure() || document.hasInputError() || !wasEdited_ || code_.visibleEditors == 0)
        return false;
    return std::ranges::any_of(diagnostics(), &Diagnostic::isError);
}

void SourceBuffer::showConflict() {
    Document &document = workbench_.document;
    if (std::exchange(showsConflict_, document.hasConflict()) == document.hasConflict())
        return;
    if (!showsConflict_)
        return code_.setNotice({});
    const QString name = QFileInfo(QString::fromStdString(document.input().path)).fileName();
    code_.setNotice({tr("%1 has changed on disk, and you have unsaved changes.").arg(name),
                     {{tr("&Keep my text"), [&document] { document.resolveConflict(false); }},
                      {tr("&Load the file"), [&document] { document.resolveConflict(true); }}}});
    if (code_.visibleEditors == 0)
        workbench_.showStatus(
            tr("%1 has changed on disk. Your unsaved text is kept: see the Result tab.").arg(name));
}

} // namespace irscope
