/// Parses a .irscope file, and rejects any value that the rest of the program cannot handle.
#include "base/suggestion.h"
#include "base/text.h"
#include "document/format/saved_keys.h"
#include "document/format/version1.h"
#include "model/view_kind.h"
#include "pipeline/stages.h"
#include "pipeline/text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStringDecoder>

#include <set>

namespace irscope {
namespace {

using namespace saved_keys;
using Names = std::vector<std::string>;

/// The limit on numbers leaves room for the ids that later edits allocate.
constexpr qint64 maxNumber = std::numeric_limits<std::int32_t>::max();
/// Moving passes can add adaptors, so a tree can be deeper than pipeline text allows.
constexpr int maxDepth = 2 * maximumNesting;
constexpr std::size_t maxPasses = 100'000;

std::string child(const std::string &path, const std::string &key) {
    return path.empty() ? key : path + '.' + key;
}

std::string item(const std::string &path, std::size_t index) {
    return path + '[' + std::to_string(index) + ']';
}

/// Reads JSON into the structs of saved_keys.h, and keeps the first error.
class Reader {
public:
    std::string firstError;

    void require(bool holds, const std::string &path, const std::string &cause) {
        if (!holds && firstError.empty())
            firstError = path + ": " + cause;
    }

    template <class T>
    void read(const QJsonValue &json, T &value, const std::string &path) {
        if (!firstError.empty())
            return;
        if constexpr (std::is_same_v<T, std::string>) {
            value = text(json, path);
        } else if constexpr (std::is_same_v<T, Target>) {
            value.name = text(json, path);
        } else if constexpr (std::is_same_v<T, bool>) {
            require(json.isBool(), path, "expected true or false");
            value = json.toBool();
        } else if constexpr (Worded<T>) {
            Names words;
            for (const Word<T> &word : wordsOf(value))
                words.emplace_back(word.second);
            value = wordsOf(value)[choice(json.toString().toStdString(), words, path)].first;
        } else if constexpr (std::is_integral_v<T> || std::is_same_v<T, NodeId>) {
            const qint64 largest = std::is_same_v<T, std::uint8_t> ? 255 : maxNumber;
            const qint64 number = json.toInteger(-1);
            require(number >= 0 && number <= largest, path,
                    "expected a whole number from 0 to " + std::to_string(largest));
            value = static_cast<T>(number);
        } else if constexpr (Keyed<T>) {
            require(json.isObject(), path, "expected an object");
            members(json.toObject(), value, path);
        } else if constexpr (requires { value.has_value(); }) {
            if (!json.isNull())
                read(json, value.emplace(), path);
        } else {
            require(json.isArray(), path, "expected an array");
            require(++depth_ <= maxDepth, path.substr(0, path.find('[')),
                    "nested more than " + std::to_string(maxDepth) + " deep");
            const QJsonArray array = json.toArray();
            for (qsizetype i = 0; i < array.size() && firstError.empty(); ++i)
                read(array[i], value.emplace_back(), item(path, i));
            --depth_;
        }
    }

    template <class T>
    void members(const QJsonObject &object, T &value, const std::string &path) {
        Names known;
        forEachKey(value, [&](const auto &key) { known.emplace_back(key.name); });
        // Reject unknown keys: ignoring a key would lose it at the next save.
        for (const QString &key : object.keys())
            if (const std::string name = key.left(80).toStdString();
                firstError.empty() && std::ranges::count(known, name) == 0)
                require(false, child(path, name), "there is no such key." + suggestion(name, known));
        forEachKey(value, [&](const auto &key) {
            constexpr bool mayBeNull = std::is_same_v<decltype(key), const CompiledKey &>;
            if (const QJsonValue json = object[QLatin1String(key.name)];
                !json.isUndefined() && !(mayBeNull && json.isNull()))
                read(json, key.in(value), child(path, key.name));
            else
                require(key.presence != Required, child(path, key.name), "this key is missing");
        });
        if (firstError.empty())
            check(value, path);
    }

private:
    std::size_t choice(const std::string &word, const Names &words, const std::string &path) {
        const auto found = std::ranges::find(words, word);
        if (found != words.end())
            return found - words.begin();
        require(false, path, "expected one of \"" + join(words, "\", \"") + '"');
        return 0;
    }

    std::string lines(const QJsonValue &json, std::string_view separator, const std::string &path) {
        require(json.isString() || json.isArray(), path, "expected a string, or an array of lines");
        std::string joined = json.toString().toStdString();
        const QJsonArray array = json.toArray();
        for (qsizetype i = 0; i < array.size(); ++i) {
            const QJsonValue line = array[i];
            if (!line.isString())
                require(false, item(path, i), "expected a string");
            joined.append(i == 0 ? "" : separator).append(line.toString().toStdString());
        }
        return joined;
    }

    std::string text(const QJsonValue &json, const std::string &path) {
        if (json.toObject().size() != 1 || json["base64"].isUndefined())
            return lines(json, "\n", path);
        const std::string where = child(path, "base64");
        const auto bytes =
            QByteArray::fromBase64Encoding(QByteArray::fromStdString(lines(json["base64"], "", where)),
                                           QByteArray::AbortOnBase64DecodingErrors);
        require(bool(bytes), where, "this is not base64");
        return bytes.decoded.toStdString();
    }

    void check(const auto &, const std::string &) {}

    void check(Input &input, const std::string &path) {
        require(!input.name.empty(), child(path, "name"), "it must not be empty");
    }

    void check(Bookmark &bookmark, const std::string &path) {
        if (!bookmark.view.empty())
            choice(bookmark.view, {viewNames.begin(), viewNames.end()}, child(path, "view"));
    }

    void check(Exercise &exercise, const std::string &path) {
        const std::size_t count = exercise.choices.size();
        require(exercise.choices.empty() != exercise.goal.empty(), path,
                "it needs either choices or a goal, and not both");
        require(count <= Exercise::maxChoices, child(path, "choices"),
                "there are more than " + std::to_string(Exercise::maxChoices) + ", which is the limit");
        require(exercise.goal.size() <= Exercise::maxChoices, child(path, "goal"),
                "there are more than " + std::to_string(Exercise::maxChoices) +
                    " conditions, which is the limit");
        require(count == 0 || (exercise.answer >= 1 && exercise.answer <= count), child(path, "answer"),
                "expected the number of a choice, from 1 to " + std::to_string(count));
    }

    void check(Settings &settings, const std::string &path) {
        forEachSettingOf<std::uint8_t>([&](const auto &setting) {
            std::string expected = "expected 0";
            for (int i = 1; i <= setting.maximum; ++i)
                expected += (i < setting.maximum ? ", " : " or ") + std::to_string(i);
            require(setting.in(settings) <= setting.maximum || setting.isDefaultIn(settings),
                    child(path, setting.key), expected);
        });
        forEachSettingOf<std::string>([&](const auto &setting) {
            if (!setting.choices.empty())
                choice(setting.in(settings), Names(setting.choices.begin(), setting.choices.end()),
                       child(path, setting.key));
        });
    }

    void check(Pipeline &pipeline, const std::string &path) {
        for (const std::string &option : pipeline.spirvOptions)
            require(option.starts_with("--"), child(path, "spirv_options"), "each starts with \"--\"");
        require(std::ranges::is_sorted(pipeline.passes, {}, &PassNode::stage), child(path, "passes"),
                "they are not in the order of their stages");
        ids_.clear();
        checkNodes(pipeline.passes, nullptr, false, pipeline.lastId, child(path, "passes"));
        require(ids_.size() <= maxPasses, child(path, "passes"),
                "there are more than " + std::to_string(maxPasses) + ", which is the limit");
    }

    template <class T>
        requires requires(T run) { run.input; }
    void check(T &run, const std::string &path) {
        require(run.input.compiled.empty() || hasCompiledModule(run.input, run.settings),
                child(path, "compiled"), "only source code has a compiled module");
        require(run.input.format != Input::Format::Command || !run.settings.command.empty(),
                child(path, "settings.command"), "an input of the kind \"command\" needs one");
        require(run.input.isMlir() || run.input.isLog() ||
                    passesIn(run.settings.pipeline, Stage::Mlir, Stage::Translate).empty(),
                child(path, "settings.pipeline"), "only MLIR input has the stages mlir and translate");
        run.settings.pipeline.language = run.input.language();
    }

    /// Checks a container. Returns true if its children are inside a loop adaptor.
    bool checkContainer(const auto &container, bool inLoop, const std::string &path) {
        inLoop |= container.name.starts_with("loop");
        require(inLoop || container.inner != Level::Loop, child(path, "inner"),
                "only a loop adaptor can hold loop passes");
        return inLoop;
    }

    void checkNodes(const std::vector<PassNode> &nodes, const PassNode *parent, bool inLoop,
                    std::uint32_t lastId, const std::string &list) {
        for (std::size_t i = 0; i < nodes.size() && firstError.empty(); ++i) {
            const PassNode &node = nodes[i];
            const std::string path = item(list, i);
            require(node.id != NodeId::None && number(node.id) <= lastId, child(path, "id"),
                    "ids go from 1 to last_id, which is " + std::to_string(lastId));
            require(ids_.insert(node.id).second, child(path, "id"), "another pass has this id too");
            require(!parent || parent->stage == node.stage, child(path, "stage"),
                    "it differs from that of the container around it");
            require(node.stage > Stage::Lower || node.level == (parent ? parent->inner : Level::Module),
                    child(path, "level"), "a pass of this level cannot stand here");
            require(node.isContainer() || node.children.empty(), child(path, "family"),
                    "a pass that holds others needs one");
            require(!node.isContainer() || node.stage <= Stage::Lower, child(path, "stage"),
                    "this stage has no containers");
            bool homeInLoop = false;
            for (std::size_t j = 0; j < node.originalParents.size(); ++j)
                homeInLoop =
                    checkContainer(node.originalParents[j], homeInLoop, item(child(path, "home"), j));
            checkNodes(node.children, &node, checkContainer(node, inLoop, path), lastId,
                       child(path, "passes"));
        }
    }

    int depth_ = 0;
    std::set<NodeId> ids_;
};

Failure syntaxFailure(const QByteArray &text, const QJsonParseError &error, const std::string &name) {
    if (text.trimmed().isEmpty())
        return {name + ": the document is empty"};
    const QByteArray before = text.left(error.offset);
    return {name + ':' + std::to_string(before.count('\n') + 1) + ':' +
            std::to_string(std::max<qsizetype>(1, before.size() - before.lastIndexOf('\n') - 1)) +
            ": the document is damaged or cut short: " + error.errorString().toStdString()};
}

} // namespace

Result<SavedDocument> parseSaved(const QByteArray &text, const std::string &name) {
    const auto encoding = QStringDecoder::encodingForData(text).value_or(QStringDecoder::Utf8);
    const QByteArray utf8 =
        encoding == QStringDecoder::Utf8 ? text : QString(QStringDecoder(encoding)(text)).toUtf8();
    QJsonParseError error;
    QJsonObject object = QJsonDocument::fromJson(utf8, &error).object();
    if (error.error != QJsonParseError::NoError)
        return syntaxFailure(utf8, error, name);
    if (object.take("format") != "irscope")
        return Failure{name + R"(: this is not an irscope document: it lacks "format": "irscope")"};
    const qint64 version = object.take("version").toInteger();
    if (version > savedFormatVersion)
        return Failure{name + ": this document has format version " + std::to_string(version) +
                       ", from a newer irscope. This one reads up to version " +
                       std::to_string(savedFormatVersion) + "; update it to open the file."};
    Reader reader;
    SavedDocument saved;
    reader.require(version >= 1, "version", "expected a whole number from 1");
    if (version == 1)
        mergeRepairStage(object);
    reader.members(object, saved, "");
    if (!reader.firstError.empty())
        return Failure{name + ": the document is damaged at " + reader.firstError};
    if (version == 1)
        upgradeFromVersion1(saved);
    return saved;
}

} // namespace irscope
