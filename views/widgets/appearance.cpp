#include "views/widgets/appearance.h"

#include <QApplication>
#include <QFontInfo>
#include <QPainter>
#include <QPalette>
#include <QProxyStyle>
#include <QStyleOption>
#include <QToolTip>

namespace irscope {
namespace {

/// Fusion (the only style that fully follows the palette), with outlines that stay visible in dark themes.
class Style : public QProxyStyle {
public:
    Style() : QProxyStyle("Fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption *option, QPainter *painter,
                       const QWidget *widget) const override {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        // Without an outline, a checked tool button would look almost like an unchecked one.
        const bool isOn = element == PE_PanelButtonTool && (option->state & State_On);
        const bool isBox = element == PE_IndicatorCheckBox || element == PE_FrameLineEdit || isOn;
        if (!isBox || option->palette.window().color().lightness() >= 128 || (option->state & State_HasFocus))
            return;
        painter->save();
        painter->setPen(element == PE_IndicatorCheckBox ? option->palette.placeholderText().color()
                                                        : option->palette.mid().color());
        painter->setBrush(Qt::NoBrush);
        painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
        painter->restore();
    }
};

} // namespace

Appearance::Appearance() {
    const bool dark = QApplication::palette().window().color().lightness() < 128;
    QApplication::setStyle(new Style);
    setDark(dark);
}

Appearance::~Appearance() {
    if (isPresenting_)
        QApplication::setFont(usualFont_);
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
