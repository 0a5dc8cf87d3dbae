/// Colours and the code font.
#pragma once

#include "diff/flow.h"
#include "diff/tokens.h"

#include <QColor>
#include <QFont>

#include <array>

namespace irscope {

struct Theme {
    bool isDark = false;
    QColor paper; ///< Behind code.
    QColor panel; ///< Behind titles, folds and the graph.
    QColor ink;
    QColor faint;  ///< Text that matters less.
    QColor rule;   ///< Borders and dividers.
    QColor accent; ///< The selection.
    QColor found;  ///< Behind search hits.
    QColor added;
    QColor removed;
    QColor changed;
    QColor moved;
    QColor loop;
    std::array<QColor, 10> tokens; ///< By Token::Kind.

    [[nodiscard]] static Theme light();
    [[nodiscard]] static Theme dark();

    [[nodiscard]] QColor of(Mark mark) const;
    [[nodiscard]] QColor of(Fate fate) const;
    [[nodiscard]] QColor of(Token::Kind kind) const { return tokens.at(number(kind)); }
    /// The paper tinted with a colour, from 0 (not at all) to 1.
    [[nodiscard]] QColor wash(const QColor &colour, float strength) const;
};

/// Unhinted and without ligatures, so that every character is as wide as the next at any zoom.
[[nodiscard]] QFont codeFont(int pixels);

/// A name from a module, fit to show on one line.
[[nodiscard]] QString displayed(std::string_view name);

} // namespace irscope
