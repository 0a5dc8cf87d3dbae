#include "views/tools/command/command_bar.h"

#include "io/shell.h"
#include "toolchain/compiler_command.h"
#include "toolchain/mlir_command.h"
#include "toolchain/shader_command.h"
#include "views/tools/command/compiler_menu.h"
#include "views/widgets/icons.h"
#include "views/widgets/question.h"
#include "views/widgets/widgets.h"

#include <QAction>
#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QToolButton>

namespace irscope {
namespace {

/// Shows the text from its start, unless the user is typing in the field.
void showIn(QLineEdit &field, const std::string &text) {
    if (const QString wanted = QString::fromStdString(text); !field.isModified() && field.text() != wanted) {
        field.setText(wanted);
        field.setCursorPosition(0);
    }
}

} // namespace

CommandBar::CommandBar(Document &document) : document_(document) {
    const auto choose = [this](const std::string &program) {
        document_.edit(tr("Change the compiler"), [&](Settings &settings) { settings.compiler = program; });
    };
    compiler_ = addField("compiler", tr("Compiler"),
                         [=](const QString &text) { choose(text.trimmed().toStdString()); });
    QAction *offer =
        named("chooseCompiler", new QAction(icon("expand"), tr("Choose an installed compiler"), this));
    auto *menu = named("compilers", new CompilerMenu(document, choose, this));
    compilers_ = buttonFor(offer);
    connect(offer, &QAction::triggered, this,
            [this, menu] { menu->popup(compilers_->mapToGlobal(compilers_->rect().bottomLeft())); });
    compiler_->setFixedWidth(fontMetrics().horizontalAdvance("clang++-22") + 28);
    command_ = addField("command", tr("Compiler's command"),
                        [this](const QString &text) { setCommand(typedArguments(text)); });
    flags_ = addField("flags", tr("Compiler flags"), [this](const QString &text) {
        document_.edit(tr("Change the compiler flags"),
                       [&](Settings &settings) { settings.compilerFlags = typedArguments(text); });
    });

    QAction *copy =
        named("copyCompilerCommand", new QAction(icon("copy"), tr("Copy the command in use"), this));
    connect(copy, &QAction::triggered, this, [this] {
        QGuiApplication::clipboard()->setText(shellLine());
        emit commandCopied();
    });
    copy_ = buttonFor(copy);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    QBoxLayout *layout = hbox({compiler_, compilers_, {command_, 3}, {flags_, 2}, copy_}, this);
    layout->setContentsMargins(0, 0, 6, 0);
    layout->setSpacing(4);

    connect(&document, &Document::opened, this, &CommandBar::restore);
    for (const auto signal : {&Document::settingsChanged, &Document::hostChanged})
        connect(&document, signal, this, &CommandBar::refresh);
    refresh();
}

QLineEdit *CommandBar::addField(const char *name, const QString &title,
                                std::function<void(const QString &)> apply) {
    auto *field = new QLineEdit;
    setNames(*field, name, title);
    field->setToolTip(tr("%1. Enter applies a change, and Escape takes it back.").arg(title));
    field->setMaxLength(std::numeric_limits<int>::max());
    connect(field, &QLineEdit::returnPressed, this, [this, field, apply = std::move(apply)] {
        if (field->isModified()) {
            field->setModified(false);
            apply(field->text());
        }
        refresh();
        if (!field->isModified())
            emit editingFinished();
    });
    return field;
}

void CommandBar::setCommand(const Words &command) {
    const Input &input = document_.input();
    const Words &old = document_.settings().command;
    // The window's title, the editor and the watch all belong to the input's file.
    const bool dropsInput =
        std::ranges::count(old, input.name) > 0 && std::ranges::count(command, input.name) == 0;
    if (command.empty() || dropsInput) {
        command_->setModified(true);
        emit failed(tr("the command must still compile %1. To see another file, open it.")
                        .arg(QString::fromStdString(input.name)));
        return;
    }
    document_.edit(tr("Change the command"), [&](Settings &settings) {
        if (withoutLaunchers(command).front() != withoutLaunchers(settings.command).front())
            settings.compiler.clear();
        settings.command = command;
    });
}

void CommandBar::refresh() {
    const Settings &settings = document_.settings();
    const Words &inUse = document_.host().command;
    const bool hasCommand = !settings.command.empty();
    const bool isForLlvm = document_.input().language() == Language::Llvm;
    const Input kind{.format = document_.input().format};
    compiler_->setVisible((!hasCommand || !settings.compiler.empty()) && kind.format != Input::Format::Glsl);
    compilers_->setVisible(isForLlvm);
    compiler_->setPlaceholderText(QString::fromStdString(isForLlvm       ? compilerCommand(kind, {}).front()
                                                         : kind.isMlir() ? mlirProgram({})
                                                                         : shaderCompilerFor(kind, {})));
    const bool isRust = document_.input().format == Input::Format::Rust;
    flags_->setPlaceholderText(tr("Flags, such as %1, then Enter")
                                   .arg(isRust          ? "-Copt-level=s"
                                        : isForLlvm     ? "-O3"
                                        : kind.isMlir() ? "--mlir-print-debuginfo"
                                                        : "-DNAME=1"));
    command_->setVisible(hasCommand);
    flags_->setVisible(!hasCommand || !settings.compilerFlags.empty());
    showIn(*compiler_, settings.compiler);
    showIn(*command_, shellJoin(settings.command));
    showIn(*flags_, shellJoin(settings.compilerFlags));
    copy_->defaultAction()->setToolTip(plainTooltip(tr("Copy the command in use:\n%1").arg(shellLine())));
    copy_->setVisible(isForLlvm || kind.isMlir());
    copy_->defaultAction()->setEnabled(!inUse.empty());
}

void CommandBar::restore() {
    for (QLineEdit *field : {compiler_, command_, flags_})
        field->setModified(false);
    refresh();
}

QString CommandBar::shellLine() const {
    const Settings &settings = document_.settings();
    Words words = settings.environment;
    if (!words.empty())
        words.insert(words.begin(), "env");
    std::ranges::copy(document_.host().command, std::back_inserter(words));
    const std::string folder =
        settings.directory.empty() ? "" : shellJoin({"cd", settings.directory}) + " && ";
    return QString::fromStdString(folder + shellJoin(words));
}

void CommandBar::offerCompilers() {
    compilers_->defaultAction()->trigger();
}

void CommandBar::focusFlags() {
    QLineEdit *field = flags_->isHidden() ? command_ : flags_;
    field->setFocus();
    field->end(false);
}

void CommandBar::keyPressEvent(QKeyEvent *event) {
    if (event->key() != Qt::Key_Escape)
        return QWidget::keyPressEvent(event);
    restore();
    emit editingFinished();
}

} // namespace irscope
