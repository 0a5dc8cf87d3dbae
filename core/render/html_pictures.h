/// Drawings as SVG inside a web page: small, and in the page's light or dark colours.
#pragma once

#include "render/image.h"

#include <QHash>
#include <QStringList>

namespace irscope {

/// The pictures of one page share their styles.
class HtmlPictures {
public:
    /// An `svg` element. `draw` must draw the same shapes in every theme.
    [[nodiscard]] QString add(const std::function<Drawing(const Theme &)> &draw);

    /// The classes that the pictures use.
    [[nodiscard]] QString rules() const;
    /// The custom properties that those refer to.
    [[nodiscard]] QString colours(bool dark) const;

private:
    [[nodiscard]] QString colourOf(const QString &light, const QString &dark);

    QHash<QString, qsizetype> classes_; ///< By their declarations.
    QString rules_;
    QList<std::pair<QString, QString>> colours_;
};

} // namespace irscope
