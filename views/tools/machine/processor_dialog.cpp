/// The dialog for choosing the CPU, target features and optimisation level of code generation.
#include "client/run.h"
#include "toolchain/processors.h"
#include "views/shell/workbench.h"
#include "views/widgets/widgets.h"

#include <QComboBox>
#include <QCompleter>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>

namespace irscope {
namespace {

/// Completes the last item of a comma-separated list.
class ListCompleter : public QCompleter {
public:
    ListCompleter(const QStringList &words, QLineEdit *field) : QCompleter(words, field), field_(field) {
        setFilterMode(Qt::MatchContains);
    }

    [[nodiscard]] QStringList splitPath(const QString &path) const override {
        return {path.section(',', -1).trimmed()};
    }
    [[nodiscard]] QString pathFromIndex(const QModelIndex &index) const override {
        return field_->text().left(field_->text().lastIndexOf(',') + 1) + index.data().toString();
    }

private:
    QLineEdit *field_;
};

class ProcessorDialog : public QDialog {
public:
    ProcessorDialog(const Settings &settings, QWidget *parent);

    void applyTo(Settings &settings) const;

private:
    void askForNames(const std::string &target);
    void showNames();

    QComboBox *cpu_;
    QLineEdit *features_;
    QComboBox *level_;
    QLabel *note_;
    std::unique_ptr<Run> namesRun_;
};

ProcessorDialog::ProcessorDialog(const Settings &settings, QWidget *parent)
    : QDialog(parent), cpu_(named("cpu", new QComboBox)), features_(named("features", new QLineEdit)),
      level_(named("codegenLevel", new QComboBox)), note_(new QLabel) {
    setObjectName("processorDialog");
    setWindowTitle(tr("Code generation"));
    cpu_->setEditable(true);
    cpu_->setInsertPolicy(QComboBox::NoInsert);
    cpu_->completer()->setCompletionMode(QCompleter::PopupCompletion);
    cpu_->lineEdit()->setPlaceholderText(tr("the target's default"));
    cpu_->setCurrentText(QString::fromStdString(settings.cpu));
    features_->setPlaceholderText(tr("+name or -name, with commas between"));
    features_->setText(QString::fromStdString(settings.features));
    level_->addItem(tr("Default: the compiler's level, or 2 for IR"), int{Settings::defaultLevel});
    int level = 0;
    for (const QString &name : {tr("0: none"), tr("1: less"), tr("2: normal"), tr("3: aggressive")})
        level_->addItem(name, level++);
    level_->setCurrentIndex(level_->findData(int{settings.codegenLevel}));
    note_->setTextFormat(Qt::PlainText);
    note_->setWordWrap(true);
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto *form = new QFormLayout(this);
    form->addRow(tr("&Processor:"), cpu_);
    form->addRow(tr("&Features:"), features_);
    form->addRow(tr("Optimisation &level:"), level_);
    form->addRow(note_);
    form->addRow(buttons);
    setMinimumWidth(480);

    if (!settings.target.isSet()) {
        note_->setText(tr("No target is chosen, so the run stops before code generation. Choose one in the "
                          "toolbar to see its passes, and its processors here."));
    } else if (settings.target.isGpu()) {
        note_->setText(tr("SPIR-V is not specific to a processor. For Vulkan the level is always 0."));
    } else {
        note_->setText(tr("A function that names a processor of its own, as clang's do, keeps it. A source "
                          "file is compiled again for the one chosen here."));
        askForNames(settings.target.name);
    }
}

void ProcessorDialog::askForNames(const std::string &target) {
    RunRequest request{.input = {.name = "processors", .bytes = "declare void @f()\n"},
                       .settings = {.target = {target}, .cpu = "help"}};
    namesRun_ = std::make_unique<Run>(std::move(request), Limits());
    connect(namesRun_.get(), &Run::finished, this, &ProcessorDialog::showNames);
}

void ProcessorDialog::showNames() {
    const Processors known = processorsIn(namesRun_->failure() ? namesRun_->failure()->message : "");
    const QString typed = cpu_->currentText();
    cpu_->addItems({"", "native"});
    for (const std::string &name : known.names)
        cpu_->addItem(QString::fromStdString(name));
    cpu_->setCurrentText(typed);
    QStringList features;
    for (const char sign : {'+', '-'})
        for (const std::string &name : known.features)
            features << QString::fromStdString(sign + name);
    features_->setCompleter(new ListCompleter(features, features_));
}

void ProcessorDialog::applyTo(Settings &settings) const {
    settings.cpu = cpu_->currentText().trimmed().toStdString();
    settings.features = features_->text().remove(' ').toStdString();
    settings.codegenLevel = static_cast<std::uint8_t>(level_->currentData().toInt());
}

} // namespace

void addCodeGeneration(Workbench &workbench) {
    Document &document = workbench.document;
    QAction *action =
        workbench.menu(Workbench::Menu::Pipeline)
            .addAction(QObject::tr("Code &generation…"), &workbench.owner(), [&] {
                auto *dialog = deletedOnClose(new ProcessorDialog(document.settings(), &workbench.frame()));
                QObject::connect(dialog, &QDialog::accepted, &workbench.owner(), [&document, dialog] {
                    document.edit(QObject::tr("Change code generation"),
                                  [&](Settings &settings) { dialog->applyTo(settings); });
                });
                dialog->open();
            });
    action->setObjectName("codeGeneration");
    workbench.requireInput(action, Capability::Rerun);
    QObject::connect(&document, &Document::settingsChanged, action, [&document, action] {
        if (document.input().language() == Language::Spirv)
            action->setEnabled(false);
    });
}

} // namespace irscope
