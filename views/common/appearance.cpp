#include "views/common/appearance.h"

#include <QApplication>
#include <QPalette>
#include <QStyle>
#include <QToolTip>

namespace irscope {

Appearance::Appearance() {
    const bool dark = QApplication::palette().window().color().lightness() < 128;
    // The one style that takes all its colours from the palette, on every desktop.
    QApplication::setStyle("Fusion");
    setDark(dark);
}

void Appearance::setDark(bool dark) {
    theme_ = dark ? Theme::dark() : Theme::light();
    QPalette palette(dark ? theme_.panel.lighter(135) : theme_.panel, theme_.panel);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText, QPalette::HighlightedText}) {
        palette.setColor(role, theme_.ink);
        palette.setColor(QPalette::Disabled, role, theme_.wash(theme_.faint, 0.75F));
    }
    palette.setColor(QPalette::Base, theme_.paper);
    palette.setColor(QPalette::AlternateBase, theme_.panel);
    palette.setColor(QPalette::ToolTipBase, theme_.paper);
    palette.setColor(QPalette::PlaceholderText, theme_.faint);
    palette.setColor(QPalette::Highlight, theme_.wash(theme_.accent, 0.3F));
    palette.setColor(QPalette::Link, theme_.accent);
    palette.setColor(QPalette::Mid, theme_.rule);
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
    emit changed();
}

void Appearance::setCodePixels(int pixels) {
    codePixels_ = std::clamp(pixels, 7, 40);
    emit changed();
}

} // namespace irscope
