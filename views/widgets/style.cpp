#include "views/widgets/style.h"

#include "views/widgets/icons.h"

#include <QMainWindow>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>

namespace irscope {
namespace {

QColor mix(const QColor &from, const QColor &to, float share) {
    const auto between = [share](float a, float b) { return a + (b - a) * share; };
    return QColor::fromRgbF(between(from.redF(), to.redF()), between(from.greenF(), to.greenF()),
                            between(from.blueF(), to.blueF()));
}

bool has(const QStyleOption &option, QStyle::State flags) {
    return (option.state & flags) == flags;
}

QColor foregroundOf(const QStyleOption &option) {
    return option.palette.color(has(option, QStyle::State_Enabled) ? QPalette::Active : QPalette::Disabled,
                                QPalette::WindowText);
}

/// Returns `colour`, shaded if the control is pressed or under the mouse.
QColor withFeedback(const QStyleOption &option, const QColor &colour) {
    const float share = !has(option, QStyle::State_Enabled)    ? 0
                        : has(option, QStyle::State_Sunken)    ? 0.14F
                        : has(option, QStyle::State_MouseOver) ? 0.07F
                                                               : 0;
    return mix(colour, option.palette.windowText().color(), share);
}

QColor borderOf(const QStyleOption &option) {
    return has(option, QStyle::State_HasFocus | QStyle::State_Enabled) ? option.palette.link().color()
                                                                       : option.palette.mid().color();
}

QColor fieldOf(const QStyleOption &option) {
    return (has(option, QStyle::State_Enabled) ? option.palette.base() : option.palette.window()).color();
}

void drawBox(QPainter &painter, const QRectF &area, const QColor &fill, const QColor &border,
             double radius = 4) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(border);
    painter.setBrush(fill);
    painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    painter.restore();
}

void drawCentredIcon(QPainter &painter, const QString &name, const QRect &area, int side,
                     const QColor &colour) {
    drawIcon(painter, name, QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, {side, side}, area),
             colour);
}

QRect bottomOf(const QRect &area, int height = 1) {
    return {area.left(), area.bottom() + 1 - height, area.width(), height};
}

void drawToolButtonPanel(const QStyleOption &option, QPainter &painter) {
    const QColor window = option.palette.window().color();
    if (has(option, QStyle::State_On)) {
        const QColor accent =
            option.palette.color(has(option, QStyle::State_Enabled) ? QPalette::Link : QPalette::Mid);
        drawBox(painter, option.rect, withFeedback(option, mix(window, accent, 0.12F)),
                mix(window, accent, 0.5F));
    } else if (has(option, QStyle::State_AutoRaise)) {
        drawBox(painter, option.rect, withFeedback(option, window), Qt::transparent);
    } else {
        drawBox(painter, option.rect, withFeedback(option, fieldOf(option)), borderOf(option));
    }
}

void drawTab(const QStyleOption &option, QPainter &painter) {
    if (has(option, QStyle::State_Selected))
        painter.fillRect(bottomOf(option.rect.adjusted(4, 0, -4, 0), 2), option.palette.link());
    else if (has(option, QStyle::State_MouseOver | QStyle::State_Enabled))
        painter.fillRect(bottomOf(option.rect.adjusted(4, 0, -4, 0), 2), option.palette.mid());
}

/// Returns a part of a scroll bar that has no arrow buttons.
QRect scrollBarPart(const QStyleOptionSlider &bar, QStyle::SubControl part) {
    const bool isVertical = bar.orientation == Qt::Vertical;
    const int length = isVertical ? bar.rect.height() : bar.rect.width();
    const qint64 total = qint64(bar.maximum) - bar.minimum + bar.pageStep;
    const int slider =
        std::min(length, std::max(28, total > 0 ? int(qint64(length) * bar.pageStep / total) : length));
    const int start = QStyle::sliderPositionFromValue(bar.minimum, bar.maximum, bar.sliderPosition,
                                                      length - slider, bar.upsideDown);
    const auto between = [&](int from, int to) {
        return isVertical ? QRect(0, from, bar.rect.width(), to - from)
                          : QRect(from, 0, to - from, bar.rect.height());
    };
    return part == QStyle::SC_ScrollBarGroove    ? between(0, length)
           : part == QStyle::SC_ScrollBarSubPage ? between(0, start)
           : part == QStyle::SC_ScrollBarSlider  ? between(start, start + slider)
           : part == QStyle::SC_ScrollBarAddPage ? between(start + slider, length)
                                                 : QRect();
}

/// Returns true for a tool button that only opens a menu. Its arrow is drawn with its label.
bool opensMenu(const QStyleOption *option) {
    const auto *button = qstyleoption_cast<const QStyleOptionToolButton *>(option);
    return button && (button->features & QStyleOptionToolButton::HasMenu) &&
           !(button->features & QStyleOptionToolButton::MenuButtonPopup);
}

/// Returns the room that a tool button needs beside its label: a margin before it, and an arrow after it.
QMargins paddingOf(const QStyleOptionToolButton &button) {
    if (button.toolButtonStyle == Qt::ToolButtonIconOnly && !button.icon.isNull())
        return {};
    const bool hasIcon =
        button.toolButtonStyle == Qt::ToolButtonTextBesideIcon; // Qt adds room after its text.
    return {hasIcon ? 3 : 0, 0, !opensMenu(&button) ? 0 : hasIcon ? 3 : 9, 0};
}

class FlatStyle : public QProxyStyle {
public:
    FlatStyle() : QProxyStyle("Fusion") {}

    int pixelMetric(PixelMetric metric, const QStyleOption *option, const QWidget *widget) const override {
        switch (metric) {
        case PM_DockWidgetSeparatorExtent: // Qt widens the area that takes the mouse.
        case PM_SplitterWidth:
        case PM_TabBarBaseHeight:
        case PM_TabBarBaseOverlap:
            return 1;
        case PM_TabBarTabShiftVertical:
            return 0;
        case PM_TabBarTabHSpace:
            return 20;
        case PM_TabBarTabVSpace:
            return 14;
        case PM_HeaderMargin:
            return 4;
        case PM_ScrollBarExtent:
            return 11;
        case PM_ToolBarItemSpacing:
            return 2;
        case PM_ToolBarSeparatorExtent:
            return 11;
        case PM_ToolBarIconSize:
            return 16;
        default:
            return QProxyStyle::pixelMetric(metric, option, widget);
        }
    }

    QIcon standardIcon(StandardPixmap which, const QStyleOption *option,
                       const QWidget *widget) const override {
        const bool closes = which == SP_TitleBarCloseButton || which == SP_DockWidgetCloseButton ||
                            which == SP_LineEditClearButton;
        return closes ? icon("close") : QProxyStyle::standardIcon(which, option, widget);
    }

    QSize sizeFromContents(ContentsType type, const QStyleOption *option, const QSize &contents,
                           const QWidget *widget) const override {
        const QSize size = QProxyStyle::sizeFromContents(type, option, contents, widget);
        const auto *button = qstyleoption_cast<const QStyleOptionToolButton *>(option);
        return type == CT_ToolButton && button ? size.grownBy(paddingOf(*button)) : size;
    }

    QRect subElementRect(SubElement element, const QStyleOption *option,
                         const QWidget *widget) const override {
        const QRect area = QProxyStyle::subElementRect(element, option, widget);
        const auto *frame = qstyleoption_cast<const QStyleOptionFrame *>(option);
        return element == SE_LineEditContents && frame && frame->lineWidth > 0 ? area.adjusted(3, 0, -2, 0)
                                                                               : area;
    }

    QRect subControlRect(ComplexControl control, const QStyleOptionComplex *option, SubControl part,
                         const QWidget *widget) const override {
        const auto *bar =
            control == CC_ScrollBar ? qstyleoption_cast<const QStyleOptionSlider *>(option) : nullptr;
        return bar ? scrollBarPart(*bar, part) : QProxyStyle::subControlRect(control, option, part, widget);
    }

    void drawPrimitive(PrimitiveElement element, const QStyleOption *option, QPainter *painter,
                       const QWidget *widget) const override {
        const QRect area = option->rect;
        const QPalette &colours = option->palette;
        const auto *frame = qstyleoption_cast<const QStyleOptionFrame *>(option);
        const auto *button = qstyleoption_cast<const QStyleOptionButton *>(option);
        if (element == PE_IndicatorArrowDown && opensMenu(option))
            return;
        if (element == PE_PanelButtonTool) {
            drawToolButtonPanel(*option, *painter);
        } else if (element == PE_PanelButtonCommand) {
            const bool isDefault = button && (button->features & QStyleOptionButton::DefaultButton) &&
                                   has(*option, State_Enabled);
            drawBox(*painter, area, withFeedback(*option, fieldOf(*option)),
                    isDefault ? colours.link().color() : borderOf(*option));
        } else if (element == PE_PanelLineEdit && frame && frame->lineWidth > 0) {
            drawBox(*painter, area, fieldOf(*option), borderOf(*option));
        } else if (element == PE_PanelLineEdit && widget && widget->parent() &&
                   widget->parent()->inherits("QComboBox")) {
            return; // The combo box has drawn the background.
        } else if (element == PE_IndicatorCheckBox && !has(*option, State_NoChange)) {
            const bool isEnabled = has(*option, State_Enabled);
            drawBox(*painter, area, fieldOf(*option),
                    mix(colours.base().color(), colours.placeholderText().color(), isEnabled ? 0.7F : 0.3F),
                    3);
            if (has(*option, State_On))
                drawIcon(*painter, "check", area, isEnabled ? colours.link().color() : foregroundOf(*option));
        } else if (element == PE_IndicatorBranch) {
            if (has(*option, State_Children))
                drawCentredIcon(*painter, has(*option, State_Open) ? "expand" : "collapsed", area, 12,
                                colours.placeholderText().color());
        } else if (element == PE_IndicatorDockWidgetResizeHandle) {
            painter->fillRect(area, colours.mid());
        } else if (element == PE_FrameTabBarBase) {
            painter->fillRect(bottomOf(area), colours.mid());
        } else if (element == PE_IndicatorToolBarSeparator && has(*option, State_Horizontal)) {
            painter->fillRect(area.center().x(), area.top() + 4, 1, area.height() - 8, colours.mid());
        } else if (element == PE_Frame) {
            drawBox(*painter, area, Qt::transparent, colours.mid().color(), 0);
        } else {
            QProxyStyle::drawPrimitive(element, option, painter, widget);
        }
    }

    void drawControl(ControlElement element, const QStyleOption *option, QPainter *painter,
                     const QWidget *widget) const override {
        const QRect area = option->rect;
        const auto *tab = qstyleoption_cast<const QStyleOptionTab *>(option);
        const auto *button = qstyleoption_cast<const QStyleOptionToolButton *>(option);
        const auto *item = qstyleoption_cast<const QStyleOptionMenuItem *>(option);
        if (element == CE_ToolButtonLabel && button) {
            QStyleOptionToolButton label = *button;
            label.rect = area.marginsRemoved(paddingOf(*button));
            QProxyStyle::drawControl(element, &label, painter, widget);
            if (paddingOf(*button).right() > 0)
                drawCentredIcon(*painter, "expand",
                                QRect(area.right() - 13, area.top() + 1, 12, area.height()), 12,
                                foregroundOf(*option));
        } else if (element == CE_MenuBarItem && item) {
            painter->fillRect(area, option->palette.window());
            if (has(*option, State_Selected))
                drawBox(*painter, area, mix(option->palette.window().color(), foregroundOf(*option), 0.12F),
                        Qt::transparent);
            painter->setPen(foregroundOf(*option));
            painter->drawText(area, int(Qt::AlignCenter) | Qt::TextShowMnemonic, item->text);
        } else if (element == CE_MenuBarEmptyArea) {
            painter->fillRect(area, option->palette.window());
        } else if (element == CE_TabBarTabShape) {
            drawTab(*option, *painter);
        } else if (element == CE_TabBarTabLabel && tab && has(*tab, State_Enabled) &&
                   !has(*tab, State_Selected)) {
            QStyleOptionTab dimmed = *tab;
            dimmed.palette.setColor(QPalette::WindowText, tab->palette.placeholderText().color());
            QProxyStyle::drawControl(element, &dimmed, painter, widget);
        } else if (element == CE_ToolBar) {
            if (widget && qobject_cast<const QMainWindow *>(widget->parent()))
                painter->fillRect(bottomOf(area), option->palette.mid());
        } else if (element == CE_Splitter) {
            painter->fillRect(has(*option, State_Horizontal)
                                  ? QRect(area.center().x(), area.top(), 1, area.height())
                                  : QRect(area.left(), area.center().y(), area.width(), 1),
                              option->palette.mid());
        } else if (element == CE_HeaderSection) {
            painter->fillRect(area, option->palette.window());
            painter->fillRect(bottomOf(area), option->palette.mid());
        } else {
            QProxyStyle::drawControl(element, option, painter, widget);
        }
    }

    void drawComplexControl(ComplexControl control, const QStyleOptionComplex *option, QPainter *painter,
                            const QWidget *widget) const override {
        const QPalette &colours = option->palette;
        if (control == CC_ComboBox) {
            drawBox(*painter, option->rect, fieldOf(*option), borderOf(*option));
            drawCentredIcon(*painter, "expand", subControlRect(control, option, SC_ComboBoxArrow, widget), 14,
                            foregroundOf(*option));
        } else if (control == CC_ScrollBar) {
            painter->fillRect(option->rect, colours.base());
            const bool isActive = option->state & (State_MouseOver | State_Sunken);
            const auto *bar = qstyleoption_cast<const QStyleOptionSlider *>(option);
            if (bar && bar->maximum > bar->minimum)
                drawBox(
                    *painter, scrollBarPart(*bar, SC_ScrollBarSlider).adjusted(2, 2, -2, -2),
                    mix(colours.base().color(), colours.placeholderText().color(), isActive ? 0.7F : 0.42F),
                    Qt::transparent, 3);
        } else {
            QProxyStyle::drawComplexControl(control, option, painter, widget);
        }
    }
};

} // namespace

QStyle *makeStyle() {
    return new FlatStyle;
}

QWidget *makeDivider() {
    auto *line = new QWidget;
    line->setFixedHeight(1);
    line->setAutoFillBackground(true);
    line->setBackgroundRole(QPalette::Mid);
    return line;
}

} // namespace irscope
