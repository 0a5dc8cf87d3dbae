#include "views/shell/run_controls.h"

#include "pipeline/edit.h"
#include "pipeline/presets.h"
#include "protocol/settings_table.h"
#include "views/widgets/question.h"
#include "views/widgets/widgets.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QStyledItemDelegate>
#include <QToolBar>

namespace irscope {
namespace {

/// Enables a control if it applies and `whyNot` is empty. The tooltip is `whyNot` if given, else `tip`.
template <class Control>
void updateControl(Control *control, bool applies, const QString &whyNot, const QString &tip = {}) {
    control->setEnabled(applies && whyNot.isEmpty());
    control->setToolTip(whyNot.isEmpty() ? tip : whyNot);
    control->setStatusTip(whyNot);
}

/// Shows a combo box's placeholder text for its empty item.
class EmptyAsPlaceholder : public QStyledItemDelegate {
public:
    explicit EmptyAsPlaceholder(QComboBox &box) : QStyledItemDelegate(&box), box_(box) {}

    [[nodiscard]] QString displayText(const QVariant &value, const QLocale &) const override {
        return value.toString().isEmpty() ? box_.lineEdit()->placeholderText() : value.toString();
    }

private:
    const QComboBox &box_;
};

} // namespace

RunControls::RunControls(Document &document, QToolBar &toolbar, QToolBar &passBar, QMenu &menu)
    : QObject(&toolbar), document_(document), presets_(new QComboBox), targets_(new QComboBox) {
    setNames(*presets_, "presets", tr("Preset"));
    presets_->setFocusPolicy(Qt::TabFocus);
    presets_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    presets_->setMinimumContentsLength(8);
    presets_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    presets_->view()->setMinimumWidth(17 * presets_->fontMetrics().height());
    connect(presets_, &QComboBox::activated, this,
            [this] { document_.setPipelineText(presets_->currentData().toString().toStdString()); });
    setNames(*targets_, "targets", tr("Target"));
    targets_->setEditable(true);
    targets_->setCompleter(nullptr);
    targets_->lineEdit()->setPlaceholderText(tr("the input's own"));
    targets_->setItemDelegate(new EmptyAsPlaceholder(*targets_));
    targets_->addItems({"", Target::native, Target::openCl, Target::vulkan, "aarch64-linux-gnu",
                        "arm64-apple-macos", "riscv64-linux-gnu", "wasm32-unknown-unknown",
                        "x86_64-linux-gnu", "x86_64-pc-windows-msvc"});
    const auto setTarget = [this] { document_.setTarget(targets_->currentText().trimmed().toStdString()); };
    connect(targets_, &QComboBox::activated, this, setTarget);
    connect(targets_->lineEdit(), &QLineEdit::returnPressed, this, setTarget);
    passBar.insertWidget(passBar.actions().value(0), presets_);
    targets_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    targets_->setMinimumContentsLength(14);
    targets_->view()->setMinimumWidth(14 * targets_->fontMetrics().height());
    toolbar.addWidget(new QLabel(tr("Target ")));
    toolbar.addWidget(targets_);
    auto *versions = new QComboBox;
    setNames(*versions, "vulkanVersion", tr("Vulkan version"));
    versions->setToolTip(tr("The version of Vulkan"));
    versions->setFocusPolicy(Qt::TabFocus);
    versions->addItems({vulkanVersions.begin(), vulkanVersions.end()});
    QAction *slot = toolbar.addWidget(versions);
    slot->setVisible(false);
    connect(versions, &QComboBox::textActivated, this, [this](const QString &version) {
        document_.edit(tr("Change the Vulkan version"),
                       [&](Settings &settings) { settings.vulkanVersion = version.toStdString(); });
    });
    connect(&document, &Document::settingsChanged, versions, [this, versions, slot] {
        versions->setCurrentText(QString::fromStdString(document_.settings().vulkanVersion));
        slot->setVisible(document_.settings().target.isVulkan() &&
                         document_.input().allows(Capability::Rerun));
    });

    const auto add = [&](const auto &setting) {
        if (setting.control.text)
            addControl(menu, toolbar, setting);
    };
    forEachSettingOf<bool, std::string>(add);
    connect(&document, &Document::settingsChanged, this, &RunControls::showSettings);
    showSettings();
}

template <class Field>
void RunControls::addControl(QMenu &menu, QWidget &parent, const Setting<Field> &setting) {
    constexpr bool isSwitch = std::is_same_v<Field, bool>;
    QAction *action = menu.addAction(tr(setting.control.text));
    action->setObjectName(setting.control.objectName);
    action->setCheckable(isSwitch);
    action->setEnabled(false);
    const QString title = action->iconText().remove(u'…');
    const auto set = [this, &setting, title](const auto &value) {
        document_.edit(isSwitch ? title : tr("Change %1").arg(QString::fromStdString(setting.noun())),
                       [&](Settings &settings) { setting.in(settings) = value; });
    };
    if constexpr (isSwitch)
        connect(action, &QAction::triggered, this, [set](bool on) { set(on); });
    else
        connect(action, &QAction::triggered, this, [this, &parent, &setting, title, set] {
            askForText(
                parent.window(), title, tr(setting.control.question), setting.in(document_.settings()),
                [this, &setting, set](const QString &text) {
                    if (setting.is(&Settings::spirvPasses)) // These also reset a stage of the pipeline.
                        document_.setSpirvPasses(text.toStdString());
                    else if (setting.is(&Settings::llvmPasses))
                        document_.setLlvmPasses(text.toStdString());
                    else
                        set(text.toStdString());
                });
        });
    connect(&document_, &Document::settingsChanged, action, [this, action, &setting] {
        const auto applies = setting.control.applies;
        updateControl(action, !applies || applies(document_.input(), document_.settings()),
                      document_.whyNot(Capability::Rerun));
        if constexpr (isSwitch)
            action->setChecked(setting.in(document_.settings()));
    });
}

void RunControls::showSettings() {
    const Settings &settings = document_.settings();
    presets_->clear();
    presets_->setPlaceholderText(document_.isOpen() ? tr("Typed") : tr("None"));
    int current = -1;
    for (const Preset &preset : presetsFor(document_.input().language())) {
        const QString title = QString::fromStdString(std::string(preset.title));
        if (document_.isOpen() && preset.text == settings.pipeline.source) {
            presets_->setPlaceholderText(tr("%1, edited").arg(title));
            current = isUnedited(settings.pipeline) ? presets_->count() : -1;
        }
        presets_->addItem(title, QString::fromStdString(std::string(preset.text)));
    }
    const QString whyNot = document_.whyNot(Capability::Rerun);
    if (!whyNot.isEmpty())
        presets_->setPlaceholderText(tr("As logged"));
    presets_->setCurrentIndex(whyNot.isEmpty() ? current : -1);
    updateControl(presets_, document_.isOpen(), whyNot, tr("The preset: a whole pipeline to start from"));
    const QString target = QString::fromStdString(settings.target.name);
    targets_->setCurrentIndex(targets_->findText(target));
    targets_->setEditText(target);
    updateControl(targets_, document_.isOpen() && document_.input().language() != Language::Spirv, whyNot,
                  tr("Choose one, or type any triple. Empty keeps the input's own."));
}

} // namespace irscope
