#include "views/widgets/appearance.h"

#include "demangle/readable_names.h"
#include "views/widgets/style.h"
#include "views/widgets/widgets.h"

#include <QAction>
#include <QApplication>
#include <QFontInfo>
#include <QPalette>
#include <QToolTip>

namespace irscope {

Appearance::Appearance()
    : exactText_(makeSwitch("exactText", tr("E&xact text"),
                            tr("Show code and names as LLVM prints them (F9)"), false)),
      shortNames_(makeSwitch("shortNames", tr("Short &names"),
                             tr("Demangle C++ and Rust names, and drop their arguments and hashes"), true)),
      sameLabels_(makeSwitch("sameLabels", tr("Same &labels on both sides"),
                             tr("An unnamed value or block has the same number before and after"), true)),
      debugRecords_(makeSwitch("hideDebugRecords", tr("Hide &debug records"),
                               tr("Such as #dbg_value and OpLine, unless only they changed"), true)),
      metadata_(makeSwitch("hideMetadata", tr("Hide &metadata"),
                           tr("Such as !dbg and !tbaa, unless it is what changed"), true)),
      attributes_(makeSwitch("hideAttributes", tr("Hide &attributes"),
                             tr("Such as noundef and #0, unless they are what changed"), true)),
      explanations_(makeSwitch("explainOnHover", tr("&Explain on hover"),
                               tr("Say what an instruction, flag or attribute means"), true)) {
    exactText_->setShortcut(Qt::Key_F9);
    const auto enableSwitches = [this] {
        for (QAction *action : {shortNames_, sameLabels_, debugRecords_, metadata_, attributes_})
            action->setEnabled(!exactText_->isChecked());
    };
    connect(exactText_, &QAction::toggled, this, enableSwitches);
    enableSwitches();
    const bool dark = QApplication::palette().window().color().lightness() < 128;
    QApplication::setStyle(makeStyle());
    setDark(dark);
}

Appearance::~Appearance() {
    if (isPresenting_)
        QApplication::setFont(usualFont_);
}

QAction *Appearance::makeSwitch(const char *name, const QString &text, const QString &tip, bool initially) {
    QAction *action = makeSavedOption(*this, name, text, tip, initially);
    connect(action, &QAction::toggled, this, &Appearance::changed);
    return action;
}

ReadableOptions Appearance::readable() const {
    if (exactText_->isChecked())
        return {};
    return {{debugRecords_->isChecked(), metadata_->isChecked(), attributes_->isChecked()},
            shortNames_->isChecked(),
            sameLabels_->isChecked()};
}

bool Appearance::explains() const {
    return explanations_->isChecked();
}

QString Appearance::nameOf(std::string_view text) const {
    return readable().shortNames ? displayName(readableName(text)) : displayName(text);
}

QList<QAction *> Appearance::readableActions() const {
    return {shortNames_, sameLabels_, debugRecords_, metadata_, attributes_, explanations_};
}

void Appearance::setDark(bool dark) {
    setTheme(dark ? Theme::dark() : Theme::light());
}

void Appearance::setTheme(const Theme &theme) {
    theme_ = theme;
    QPalette palette(theme_.isDark ? theme_.panel.lighter(135) : theme_.panel, theme_.panel);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                            QPalette::HighlightedText}) {
        palette.setColor(role, theme_.text);
        palette.setColor(QPalette::Disabled, role, theme_.tint(theme_.dimText, 0.75F));
    }
    palette.setColor(QPalette::Base, theme_.background);
    palette.setColor(QPalette::AlternateBase, theme_.panel);
    palette.setColor(QPalette::ToolTipBase, theme_.background);
    palette.setColor(QPalette::PlaceholderText, theme_.dimText);
    palette.setColor(QPalette::Highlight, theme_.tint(theme_.accent, Theme::maxTint));
    if (theme_.kind == Theme::Kind::HighContrast) {
        palette.setColor(QPalette::Highlight, theme_.accent);
        palette.setColor(QPalette::HighlightedText, theme_.background);
    }
    palette.setColor(QPalette::Link, theme_.accent);
    palette.setColor(QPalette::Mid, theme_.border);
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
    emit changed();
}

void Appearance::setCodePixels(int pixels) {
    (isPresenting_ ? presentedPixels_ : codePixels_) = std::clamp(pixels, 7, 40);
    emit changed();
}

double Appearance::magnification() const {
    constexpr double pixelsInPictures = 12;
    return isPresenting_ ? presentedPixels_ / pixelsInPictures : 1;
}

void Appearance::setPresenting(bool presenting) {
    if (std::exchange(isPresenting_, presenting) == presenting)
        return;
    if (presenting)
        usualFont_ = QApplication::font();
    QFont font = usualFont_;
    constexpr int presentedFontPixels = 18;
    if (presenting && QFontInfo(font).pixelSize() < presentedFontPixels)
        font.setPointSizeF(QFontInfo(font).pointSizeF() * presentedFontPixels / QFontInfo(font).pixelSize());
    QApplication::setFont(font);
    QToolTip::setFont(font);
    // Widgets must have their new font before the signal is emitted.
    QCoreApplication::sendPostedEvents(nullptr, QEvent::ApplicationFontChange);
    emit changed();
}

} // namespace irscope
