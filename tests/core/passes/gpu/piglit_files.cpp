#include "piglit_files.h"

#include "fixture.h"
#include "numbers.h"
#include "support/cli.h"

#include <QDir>
#include <QDirIterator>
#include <QJsonDocument>
#include <QRegularExpression>

#include <cmath>

namespace irscope::test {
namespace {

using Section = QMultiMap<QString, QString>;

/// Returns the `[config]` section and then each `[test]`.
QList<Section> sectionsOf(QString text) {
    if (text.contains("/*!"))
        text = text.section("/*!", 1).section("!*/", 0, 0);
    text.remove(QRegularExpression("#[^\n]*")).replace(QRegularExpression(R"(\\[ \t]*\n)"), " ");
    QList<Section> sections(1);
    for (const QString &line : text.split('\n'))
        if (line.trimmed() == "[test]")
            sections.emplace_back();
        else if (line.contains(':'))
            sections.back().insert(line.section(':', 0, 0).trimmed(), line.section(':', 1).simplified());
    return sections;
}

/// One `arg_in` or `arg_out` line: `INDEX [buffer|image] TYPE[LENGTH] [repeat] VALUES... [tolerance N
/// [ulp]]`.
struct Argument {
    int index;
    QString kind; ///< "buffer", "image", "sampler", or empty for a value.
    Scalar type;
    qsizetype lanes = 1;
    qsizetype length = 1;
    Numbers values; ///< Empty for NULL, which stands for local memory.
    QMap<QString, QString> options;

    explicit Argument(const QString &line) {
        QStringList words = line.split(' ');
        index = words.takeFirst().toInt();
        if (QStringList{"buffer", "image", "sampler"}.contains(words.front()))
            kind = words.takeFirst();
        if (kind != "sampler") {
            const auto parts = QRegularExpression(R"(([a-z]+)(\d*)(?:\[(\d+)\])?)").match(words.takeFirst());
            type.name = parts.captured(1);
            lanes = std::max(1, parts.captured(2).toInt());
            length = std::max(1, parts.captured(3).toInt());
        }
        const bool repeats = words.removeOne("repeat");
        words.removeOne("NULL");
        while (!words.isEmpty()) {
            const QByteArray word = words.takeFirst().toUtf8();
            if (word.contains('_') || word == "tolerance" || word == "ulp")
                options[word] = words.isEmpty() ? "" : words.takeFirst();
            else if (type.isReal())
                values << std::strtod(word, nullptr);
            else
                values << (word.startsWith('-') ? -1 : 1) *
                              Number(std::strtoull(word.mid(word.startsWith('-')), nullptr, 0));
        }
        for (qsizetype at = 0; repeats && values.size() < length * lanes; ++at)
            values << values[at];
        values = type.decode(type.encode(values));
        if (kind == "image")
            length = values.size() / lanes;
    }

    [[nodiscard]] qsizetype stride() const { return lanes == 3 ? 4 : lanes; }
    [[nodiscard]] qsizetype size() const { return length * stride() * type.bytes(); }

    [[nodiscard]] QByteArray bytes() const {
        QByteArray data;
        for (qsizetype at = 0; at < values.size(); at += lanes)
            data += type.encode(values.mid(at, lanes)).leftJustified(stride() * type.bytes(), 0);
        return data;
    }

    /// Describes an image or sampler as vulkan-runner takes it. piglit has only two-dimensional RGBA images.
    [[nodiscard]] QString description() const {
        const QStringList modes = {"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"};
        const QMap<QString, int> types = {
            {"SIGNED_INT8", 0x10D7}, {"UNSIGNED_INT8", 0x10DA}, {"FLOAT", 0x10DE}};
        if (kind == "sampler")
            return "sampler " + QString::number(options["normalized_coords"].toInt() +
                                                2 * modes.indexOf(options["addressing_mode"]) +
                                                (options["filter_mode"] == "LINEAR" ? 0x20 : 0x10));
        return kind == "image" ? QString("image 1 %1 %2 %3 %4 1 ")
                                     .arg(0x10B5)
                                     .arg(types[options["image_channel_data_type"]])
                                     .arg(options["image_width"], options["image_height"])
                               : QString();
    }

    /// OpenCL lets a device flush a subnormal `float` or not. Lavapipe also flushes a `double`, and says so.
    [[nodiscard]] Number flushed(Number x) const {
        const bool mayFlush = type.name == "float" || (type.name == "double" && !runsOnGpu());
        return mayFlush && std::abs(x) < type.leastNormal() ? 0 : x;
    }

    /// Describes the first value of the data that is not within the tolerance.
    [[nodiscard]] QString mismatch(const QByteArray &data) const {
        const Numbers actual = type.decode(data);
        const Number tolerance = options.value("tolerance").toDouble();
        for (qsizetype at = 0; at < std::min(values.size(), length * lanes); ++at)
            if (const Number x = actual.at(at / lanes * stride() + at % lanes);
                (flushed(x) != 0 || flushed(values[at]) != 0) &&
                !isWithin(x, values[at], tolerance * (options.contains("ulp") ? type.ulp(values[at]) : 1)))
                return QString("value %1 of argument %2 is %3, not %4")
                    .arg(at)
                    .arg(index)
                    .arg(textOf(x), textOf(values[at]));
        return {};
    }
};

QMap<int, Argument> argumentsOf(const Section &test, const QString &key) {
    QMap<int, Argument> arguments;
    for (const QString &line : test.values(key)) {
        const Argument argument(line);
        arguments.insert(argument.index, argument);
    }
    return arguments;
}

/// A value that piglit expects against Annex F of C99, which OpenCL C adopts. Tests on vectors repeat it.
struct Erratum {
    const char *test; ///< How the test's name starts.
    int position;
    int count; ///< The number of values in the test on scalars.
    Number right;
};

constexpr Erratum errata[] = {
    {"copysign float", 5, 9, 4},        // copysign(-4, NaN)
    {"fmod float", 5, 6, 3},            // fmod(3, infinity)
    {"lgamma float", 3, 6, HUGE_VALL},  // lgamma(0)
    {"lgamma_r_", 3, 6, HUGE_VALL},     // lgamma_r(0)
    {"pow float", 5, 6, 0},             // pow(2147483647, -infinity)
    {"tgamma float", 3, 6, HUGE_VALL},  // tgamma(0)
    {"fdiv 4.0, y", 10, 12, HUGE_VALL}, // 4 / 0
};

void correct(Numbers &expected, const QString &test) {
    for (const Erratum &erratum : errata)
        if (const qsizetype lanes = expected.size() / erratum.count; test.startsWith(erratum.test))
            std::fill_n(expected.begin() + erratum.position * lanes, lanes, erratum.right);
}

/// One test of a file, with the reflection of the file's export.
class TestRun {
public:
    TestRun(const Section &config, const Section &test, const QJsonObject &reflection)
        : config_(config), test_(test), reflection_(reflection), kernel_(setting("kernel_name")),
          entry_(listed("entry_points").value(0)) {}

    /// Returns false if no device takes the launch.
    bool setSizes() {
        const int dimensions = std::max(1, setting("dimensions").toInt());
        const auto extents = [&](const char *key, int axis, int otherwise) {
            const int given = axis < dimensions ? setting(key).section(' ', axis, axis).toInt() : 0;
            return given > 0 ? given : otherwise;
        };
        specialize(1000, dimensions);
        const QJsonArray ids = entry_["workgroup_size_ids"].toArray();
        for (int axis = 0; axis < 3; ++axis) {
            const bool isFree = axis < ids.size() && ids[axis].toInt(-1) >= 0;
            const int size =
                isFree ? extents("local_size", axis, 1) : entry_["workgroup_size"].toArray()[axis].toInt(1);
            if (isFree)
                specialize(ids[axis], size);
            if (size > 1024)
                return false;
            specialize(1001 + axis, extents("global_offset", axis, 0));
            launch_.groups[axis] = extents("global_size", axis, 1) / size;
        }
        return true;
    }

    /// Returns the first wrong value, or an empty string.
    QString run() {
        const QMap<int, Argument> inputs = argumentsOf(test_, "arg_in");
        QMap<int, Argument> outputs = argumentsOf(test_, "arg_out");
        if (!outputs.isEmpty())
            correct(outputs.first().values, test_.value("name"));
        QMap<int, Argument> all = outputs;
        all.insert(inputs);
        QMap<int, qsizetype> bindings;
        QJsonArray members = listed("push_constants").value(0)["members"].toArray();
        QList<QJsonObject> arrays = listed("local_arrays");
        for (const Argument &argument : all) {
            if (argument.kind.isEmpty()) {
                const int offset = members.takeAt(0)["offset"].toInt();
                launch_.pushed = launch_.pushed.leftJustified(offset, 0) + argument.bytes();
            } else if (argument.kind == "buffer" && argument.values.isEmpty()) {
                const QJsonObject array = arrays.isEmpty() ? QJsonObject() : arrays.takeFirst();
                if (const int unit = array["element_size"].toInt())
                    specialize(array["length_id"], (argument.size() + unit - 1) / unit);
            } else {
                bindings[argument.index] = launch_.buffers.size();
                describe(argument, !inputs.contains(argument.index));
                // Memory that the test does not fill must not hold the expected values by chance. One test
                // stores an int2 to a buffer of one int.
                const QByteArray data = inputs.contains(argument.index) ? argument.bytes() : QByteArray();
                launch_.buffers << data.leftJustified(std::max<qsizetype>(8, (argument.size() + 3) / 4 * 4),
                                                      char(0xA5));
            }
        }
        const Buffers after = runOnVulkan(readFile(scratch(entry_["file"].toString())), kernel_, launch_);
        if (after.isEmpty())
            return "the kernel did not run";
        for (const Argument &expected : outputs)
            if (QString mismatch = expected.mismatch(after[bindings[expected.index]]); !mismatch.isEmpty())
                return mismatch;
        return {};
    }

private:
    [[nodiscard]] QString setting(const QString &key) const { return test_.value(key, config_.value(key)); }

    [[nodiscard]] QList<QJsonObject> listed(const QString &key) const {
        QList<QJsonObject> entries;
        for (const auto &entry : reflection_[key].toArray())
            if (entry.toObject()["kernel"] == kernel_)
                entries << entry.toObject();
        return entries;
    }

    void describe(const Argument &argument, bool isWritten) {
        const QString description = argument.description();
        const int firstId = 2000 + 10 * int(launch_.buffers.size());
        launch_.descriptions << description + (argument.kind != "image" ? "" : isWritten ? "1" : "0");
        if (argument.kind == "sampler")
            specialize(firstId + 2, description.section(' ', 1, 1).toInt());
        for (int property = 0; argument.kind == "image" && property < 2; ++property)
            specialize(firstId + property, description.section(' ', 2 + property, 2 + property).toInt());
    }

    void specialize(const QJsonValue &id, qsizetype value) {
        launch_.constants << QString("%1=%2").arg(id.toInt()).arg(value);
    }

    const Section &config_;
    const Section &test_;
    const QJsonObject &reflection_;
    QString kernel_;
    QJsonObject entry_;
    Launch launch_{.groups = {1, 1, 1}};
};

} // namespace

QString piglitFolder() {
    for (const QString &root : {cached("test-piglit"), QString()})
        for (const QFileInfo &triple : QDir(root + "/usr/lib").entryInfoList({"*-linux-*"}))
            if (QFileInfo::exists(triple.filePath() + "/piglit/generated_tests/cl"))
                return triple.filePath() + "/piglit";
    return {};
}

QStringList piglitFiles() {
    const QDir root(piglitFolder());
    QStringList files;
    for (const char *folder : {"tests/cl/program/execute", "generated_tests/cl"})
        for (QDirIterator each(root.filePath(folder), {"*.cl", "*.program_test"}, QDir::Files,
                               QDirIterator::Subdirectories);
             each.hasNext();)
            files << root.relativeFilePath(each.next());
    files.sort();
    return files;
}

PiglitResult runPiglitFile(const QString &file) {
    const QFileInfo path(piglitFolder() + '/' + file);
    const QList<Section> sections = sectionsOf(readFile(path.filePath()));
    const Section &config = sections.front();
    const QString code = writeScratch(
        "piglit.cl", readFile(path.dir().filePath(config.value("program_source_file", path.fileName()))));
    QStringList flags = config.value("build_options").replace("-D ", "-D").split(' ', Qt::SkipEmptyParts);
    // Clang has made an error of this warning since piglit's tests were written.
    flags << "-Wno-incompatible-pointer-types";
    if (config.value("clc_version_min").toInt() >= 20)
        flags << "-cl-std=CL2.0";

    QStringList command = {"export",    code,
                           "--target",  "vulkan",
                           "-o",        scratch("piglit.spv"),
                           "--reflect", scratch("piglit.json")};
    for (const QString &flag : flags)
        command << "--cflag=" + flag;
    if (const Outcome exported = cli(command); exported.status != 0) {
        const bool compiles =
            run(llvmTool("clang"), QStringList{"--target=spirv64", "-fsyntax-only", code} + flags).status ==
            0;
        return {!compiles              ? PiglitResult::NotCompiled
                : exported.status == 1 ? PiglitResult::Refused
                                       : PiglitResult::Crashed,
                exported.err};
    }
    const QJsonObject reflection = QJsonDocument::fromJson(readFile(scratch("piglit.json"))).object();
    PiglitResult result;
    for (const Section &test : sections.mid(1)) {
        TestRun each(config, test, reflection);
        if (!each.setSizes())
            result.notRun << test.value("name");
        else if (const QString wrong = each.run(); !wrong.isEmpty())
            result.wrong[test.value("name")] = wrong;
        else
            ++result.passed;
    }
    return result;
}

} // namespace irscope::test
