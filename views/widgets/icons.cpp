#include "views/widgets/icons.h"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QPixmapCache>
#include <QSvgRenderer>

// Outside any namespace, as Qt requires.
static void loadIcons() {
    Q_INIT_RESOURCE(icons);
}

namespace irscope {
namespace {

QPixmap pixmapOf(const QString &name, QSize pixels, const QColor &colour) {
    const QString key = QStringLiteral("irscope %1 %2 %3 %4")
                            .arg(name, colour.name())
                            .arg(pixels.width())
                            .arg(pixels.height());
    QPixmap pixmap;
    if (pixels.isEmpty() || QPixmapCache::find(key, &pixmap))
        return pixmap;
    loadIcons();
    pixmap = QPixmap(pixels);
    pixmap.fill(Qt::transparent);
    if (QFile file(":/icons/" + name + ".svg"); file.open(QIODevice::ReadOnly)) {
        QPainter painter(&pixmap);
        QSvgRenderer(file.readAll().replace("currentColor", colour.name().toLatin1())).render(&painter);
    }
    QPixmapCache::insert(key, pixmap);
    return pixmap;
}

class ThemedIcon : public QIconEngine {
public:
    explicit ThemedIcon(QString name) : name_(std::move(name)) {}

    void paint(QPainter *painter, const QRect &area, QIcon::Mode mode, QIcon::State) override {
        drawIcon(*painter, name_, area, colourOf(mode));
    }

    QPixmap pixmap(const QSize &size, QIcon::Mode mode, QIcon::State) override {
        const int side = std::min(size.width(), size.height());
        return pixmapOf(name_, {side, side}, colourOf(mode));
    }

    [[nodiscard]] QIconEngine *clone() const override { return new ThemedIcon(name_); }

private:
    static QColor colourOf(QIcon::Mode mode) {
        return QApplication::palette().color(mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active,
                                             mode == QIcon::Selected ? QPalette::HighlightedText
                                                                     : QPalette::WindowText);
    }

    QString name_;
};

} // namespace

QIcon icon(const QString &name) {
    return QIcon(new ThemedIcon(name));
}

void drawIcon(QPainter &painter, const QString &name, const QRectF &area, const QColor &colour) {
    const QPixmap pixmap =
        pixmapOf(name, (area.size() * painter.device()->devicePixelRatio()).toSize(), colour);
    painter.drawPixmap(area, pixmap, pixmap.rect());
}

} // namespace irscope
