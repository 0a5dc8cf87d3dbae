#include "views/tools/lessons/lessons.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonValue>

// Outside any namespace, as Qt requires.
static void loadLessons() {
    Q_INIT_RESOURCE(lessons);
}

namespace irscope {

const std::vector<Lesson> &lessons() {
    static const std::vector<Lesson> all = [] {
        loadLessons();
        std::vector<Lesson> found;
        for (const QFileInfo &entry : QDir(":/lessons").entryInfoList(QDir::Files, QDir::Name))
            if (QFile file(entry.filePath()); file.open(QIODevice::ReadOnly))
                found.push_back(
                    {QJsonDocument::fromJson(file.readAll())["title"].toString(), entry.filePath()});
        return found;
    }();
    return all;
}

} // namespace irscope
