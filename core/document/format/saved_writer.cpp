/// Prints a document as JSON. QJsonDocument would sort the keys, and spread each pass over six lines.
#include "document/format/saved_keys.h"

namespace irscope {
namespace {

using namespace saved_keys;
using Items = std::vector<std::string>;

constexpr std::size_t longestRow = 200;
constexpr std::size_t base64Row = 100;
constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

void appendQuoted(std::string &out, std::string_view text) {
    out += '"';
    // Escape a leading byte-order mark, which Qt would drop when it reads the string.
    if (text.starts_with(byteOrderMark)) {
        out += "\\ufeff";
        text.remove_prefix(byteOrderMark.size());
    }
    for (const char c : text) {
        if (c == '"' || c == '\\')
            out += {'\\', c};
        else if (c == '\t' || c == '\r')
            out += c == '\t' ? "\\t" : "\\r";
        else if (c >= 0 && c < ' ')
            out += {'\\', 'u', '0', '0', "01"[c / 16], "0123456789abcdef"[c % 16]};
        else
            out += c;
    }
    out += '"';
}

std::string newLine(int depth) {
    return '\n' + std::string(std::size_t{2} * depth, ' ');
}

/// Returns the items in brackets: on one line if that is short, else with a line for each item.
std::string enclose(char open, const Items &items, char close, int depth, bool mayShareLine = true) {
    std::size_t length = 0;
    for (const std::string &item : items)
        length += item.size() + 2;
    const bool isRow = items.empty() || (mayShareLine && length <= longestRow &&
                                         std::ranges::all_of(items, [](const std::string &item) {
                                             return item.find('\n') == std::string::npos;
                                         }));
    std::string out(1, open);
    for (const std::string &item : items) {
        if (&item != items.data())
            out += isRow ? ", " : ",";
        if (!isRow)
            out += newLine(depth + 1);
        out += item;
    }
    return std::move(out) + (isRow ? "" : newLine(depth)) + close;
}

std::string linesOf(std::string_view text, int depth) {
    std::string out;
    if (text.find('\n') == text.npos) {
        appendQuoted(out, text);
        return out;
    }
    const std::string indent = newLine(depth + 1);
    for (std::size_t at = 0, end = 0; at <= text.size(); at = end + 1) {
        end = std::min(text.find('\n', at), text.size());
        out += at == 0 ? '[' : ',';
        out += indent;
        appendQuoted(out, text.substr(at, end - at));
    }
    return std::move(out) + newLine(depth) + ']';
}

std::string textOf(const std::string &bytes, int depth) {
    if (bytes.find('\0') == std::string::npos && QByteArrayView(bytes).isValidUtf8())
        return linesOf(bytes, depth);
    const QByteArray digits = QByteArray::fromStdString(bytes).toBase64();
    std::string rows;
    for (qsizetype at = 0; at < digits.size(); at += base64Row)
        rows += (at == 0 ? "" : "\n") + digits.mid(at, base64Row).toStdString();
    return "{\"base64\": " + linesOf(rows, depth) + '}';
}

template <class T>
std::string json(const T &value, int depth);

template <class T>
void addMembers(Items &members, const T &value, int depth) {
    static const T plain{};
    forEachKey(value, [&](const auto &key) {
        if (key.presence != UnlessDefault || key.in(value) != key.in(plain))
            members.push_back('"' + std::string(key.name) + "\": " + json(key.in(value), depth + 1));
    });
}

template <class T>
std::string json(const T &value, int depth) {
    Items items;
    if constexpr (std::is_same_v<T, std::string>) {
        return textOf(value, depth);
    } else if constexpr (std::is_same_v<T, Target>) {
        return textOf(value.name, depth);
    } else if constexpr (std::is_same_v<T, bool>) {
        return value ? "true" : "false";
    } else if constexpr (Worded<T>) {
        const auto words = wordsOf(value);
        return textOf(std::ranges::find(words, value, &Word<T>::first)->second, depth);
    } else if constexpr (std::is_integral_v<T> || std::is_same_v<T, NodeId>) {
        return std::to_string(static_cast<std::uint32_t>(value));
    } else if constexpr (Keyed<T>) {
        addMembers(items, value, depth);
        return enclose('{', items, '}', depth, !std::is_same_v<T, Settings>);
    } else if constexpr (requires { value.has_value(); }) {
        return json(*value, depth);
    } else {
        for (const auto &element : value)
            items.push_back(json(element, depth + 1));
        return enclose('[', items, ']', depth, !Keyed<typename T::value_type>);
    }
}

} // namespace

QByteArray serialize(const SavedDocument &saved, int version) {
    Items members = {R"("format": "irscope")", "\"version\": " + std::to_string(version)};
    addMembers(members, saved, 0);
    return QByteArray::fromStdString(enclose('{', members, '}', 0, false) + '\n');
}

} // namespace irscope
