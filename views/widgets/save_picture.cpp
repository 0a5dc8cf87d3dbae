#include "views/widgets/save_picture.h"

#include "document/files.h"
#include "views/widgets/save_dialog.h"

#include <QFileInfo>
#include <QObject>

namespace irscope {

void savePicture(QWidget &parent, const QString &name, std::function<Drawing()> drawing,
                 std::function<std::string()> dot, std::function<void(const QString &)> report) {
    const auto write = [drawing = std::move(drawing), dot = std::move(dot),
                        report = std::move(report)](const QString &path) {
        const QString suffix = QFileInfo(path).suffix().toLower();
        if (suffix != "svg" && suffix != "png" && suffix != "dot")
            report(QObject::tr("%1: the extension names the format: use .svg, .png or .dot").arg(path));
        else if (const auto failure = writeFile(path, suffix == "svg"   ? svgOf(drawing())
                                                      : suffix == "png" ? pngOf(drawing())
                                                                        : dot()))
            report(QString::fromStdString(failure->message));
    };
    askWhereToSave(parent, QObject::tr("Export the graph"), name,
                   {"SVG image (*.svg)", "PNG image (*.png)", "Graphviz source (*.dot)"}, write);
}

} // namespace irscope
