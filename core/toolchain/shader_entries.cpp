#include "toolchain/shader_entries.h"

#include "base/text.h"

#include <array>
#include <map>
#include <set>
#include <span>

namespace irscope {
namespace {

constexpr std::array<ShaderStage, 14> stages = {{{"vert", "vertex", "vs"},
                                                 {"tesc", "hull", "hs"},
                                                 {"tese", "domain", "ds"},
                                                 {"geom", "geometry", "gs"},
                                                 {"frag", "fragment", "ps"},
                                                 {"comp", "compute", "cs"},
                                                 {"mesh", "mesh", "ms"},
                                                 {"task", "amplification", "as"},
                                                 {"rgen", "raygeneration", "lib"},
                                                 {"rint", "intersection", "lib"},
                                                 {"rahit", "anyhit", "lib"},
                                                 {"rchit", "closesthit", "lib"},
                                                 {"rmiss", "miss", "lib"},
                                                 {"rcall", "callable", "lib"}}};

using Tokens = std::span<const std::string_view>;

bool isInWord(char c) {
    return isLetter(c) || isDigit(c) || c == '_';
}

/// Returns words, strings and single signs. Comments and preprocessor lines are left out.
std::vector<std::string_view> tokensOf(std::string_view text) {
    std::vector<std::string_view> tokens;
    while (!text.empty()) {
        const auto through = [&](std::string_view end, std::size_t from) {
            return std::min(text.find(end, from), text.size()) + end.size();
        };
        const bool isLine = text.starts_with("//") || text.front() == '#';
        std::size_t length = isLine                   ? through("\n", 0)
                             : text.starts_with("/*") ? through("*/", 2)
                             : text.front() == '"' ? through("\"", 1)
                                                   : std::ranges::find_if_not(text, isInWord) - text.begin();
        while (isLine && length < text.size() &&
               (text.substr(0, length).ends_with("\\\n") || text.substr(0, length).ends_with("\\\r\n")))
            length = through("\n", length);
        length = std::clamp<std::size_t>(length, 1, text.size());
        if (!isLine && !text.starts_with("/*") && text.front() > ' ')
            tokens.push_back(text.substr(0, length));
        text.remove_prefix(length);
    }
    return tokens;
}

/// Returns the position after the bracket that closes the one at `open`.
std::size_t endOfBrackets(Tokens tokens, std::size_t open) {
    int depth = 0;
    for (std::size_t at = open; at < tokens.size(); ++at) {
        const char sign = tokens[at].front();
        depth += (sign == '(' || sign == '[' || sign == '{') - (sign == ')' || sign == ']' || sign == '}');
        if (depth <= 0)
            return at + 1;
    }
    return tokens.size();
}

struct Function {
    std::string_view name;
    std::map<std::string, std::string_view> attributes; ///< In lower case, each with its first argument.
    Tokens results;                                     ///< What stands before its name.
    Tokens parameters;
    Tokens semantic;
    Tokens body;
};

/// The functions and structs of HLSL or Slang source. It reads neither macros nor included files.
class Outline {
public:
    explicit Outline(std::string_view text) : tokens_(tokensOf(text)) {
        const Tokens all = tokens_;
        for (std::size_t start = 0, at = 0; at < all.size();) {
            const bool isBody = all[at] == "{";
            const std::size_t end = endOfBrackets(all, at);
            if (isBody)
                addDefinition(all.subspan(start, at - start), all.subspan(at, end - at));
            if (isBody || all[at] == ";")
                start = end;
            at = end;
        }
    }

    /// Returns the functions whose attributes or semantics make them entry points. Unknown stages are empty.
    [[nodiscard]] std::vector<ShaderEntry> entryPoints() const {
        std::set<std::string_view> called;
        for (const Function &function : functions_) {
            for (std::size_t i = 1; i < function.body.size(); ++i)
                if (function.body[i] == "(")
                    called.insert(function.body[i - 1]);
            if (const auto found = function.attributes.find("patchconstantfunc");
                found != function.attributes.end())
                called.insert(found->second);
        }
        std::vector<ShaderEntry> entries;
        for (const Function &function : functions_) {
            const std::string stage = stageOf(function);
            const bool isFound = std::ranges::count(entries, function.name, &ShaderEntry::name) > 0;
            if (!isFound && (function.name == "main" || function.attributes.contains("shader") ||
                             (!stage.empty() && !called.contains(function.name))))
                entries.push_back({std::string(function.name), stage});
        }
        return entries;
    }

private:
    void addDefinition(Tokens head, Tokens body) {
        Function function{.body = body};
        while (!head.empty() && head.front() == "[") {
            const Tokens attribute = head.first(endOfBrackets(head, 0));
            std::string_view argument = attribute.size() > 3 ? attribute[3] : "";
            argument = withoutLeading(argument, "\"");
            if (attribute.size() > 1)
                function.attributes[lowerCase(std::string(attribute[1]))] =
                    argument.substr(0, argument.find('"'));
            head = head.subspan(attribute.size());
        }
        if (const auto keyword = std::ranges::find(head, "struct"); head.end() - keyword > 1) {
            structs_[keyword[1]] = body;
            return;
        }
        const std::size_t open = std::ranges::find(head, "(") - head.begin();
        if (open < 2 || open == head.size() || head[open - 2] == ":")
            return;
        function.name = head[open - 1];
        function.results = head.first(open - 1);
        function.semantic = head.subspan(endOfBrackets(head, open));
        function.parameters = head.subspan(open, head.size() - function.semantic.size() - open);
        functions_.push_back(std::move(function));
    }

    /// Returns true if the tokens, or the structs that they name, have a semantic that starts like this.
    [[nodiscard]] bool hasSemantic(Tokens tokens, std::string_view start, int depth = 2) const {
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            if (i > 0 && tokens[i - 1] == ":" && lowerCase(std::string(tokens[i])).starts_with(start))
                return true;
            if (const auto type = structs_.find(tokens[i]);
                depth > 0 && type != structs_.end() && hasSemantic(type->second, start, depth - 1))
                return true;
        }
        return false;
    }

    [[nodiscard]] bool writes(const Function &function, std::string_view semantic) const {
        for (auto at = function.parameters.begin(); at != function.parameters.end(); ++at)
            if ((*at == "out" || *at == "inout") &&
                hasSemantic({at, std::find(at, function.parameters.end(), ",")}, semantic))
                return true;
        return hasSemantic(function.results, semantic) || hasSemantic(function.semantic, semantic);
    }

    /// Each parameter of an entry point has a semantic, is a struct that has some, or is uniform.
    [[nodiscard]] bool takesOnlyStageInputs(const Function &function) const {
        const Tokens all = function.parameters.subspan(1);
        for (auto at = all.begin(); at != all.end() && *at != ")" && *at != "void";) {
            const Tokens parameter(at, std::find(at, all.end(), ","));
            const auto has = [&](const char *word) { return std::ranges::count(parameter, word) > 0; };
            // A comma may also stand between the arguments of a template.
            if (!hasSemantic(parameter, "") && !has("uniform") && !has("<"))
                return false;
            at += std::min(std::ssize(parameter) + 1, all.end() - at);
        }
        return true;
    }

    [[nodiscard]] std::string stageOf(const Function &function) const {
        const auto has = [&](const char *attribute) { return function.attributes.contains(attribute); };
        if (const ShaderStage *stage =
                has("shader") ? findShaderStage(function.attributes.at("shader")) : nullptr)
            return std::string(stage->name);
        if (has("numthreads"))
            return has("outputtopology")                                   ? "mesh"
                   : std::ranges::count(function.body, "DispatchMesh") > 0 ? "task"
                                                                           : "comp";
        for (const auto &[attribute, stage] : {std::pair("maxvertexcount", "geom"),
                                               {"outputcontrolpoints", "tesc"},
                                               {"domain", "tese"},
                                               {"earlydepthstencil", "frag"}})
            if (has(attribute))
                return stage;
        if (!takesOnlyStageInputs(function))
            return "";
        if (writes(function, "sv_target") || writes(function, "sv_depth"))
            return "frag";
        return writes(function, "sv_position") || hasSemantic(function.parameters, "sv_vertexid") ? "vert"
                                                                                                  : "";
    }

    std::vector<std::string_view> tokens_;
    std::map<std::string_view, Tokens> structs_;
    std::vector<Function> functions_;
};

/// Returns the word after the last of these flags.
std::string valueOf(const std::vector<std::string> &words, std::initializer_list<std::string_view> flags) {
    std::string value;
    for (std::size_t i = 1; i < words.size(); ++i)
        if (std::ranges::count(flags, words[i - 1]) > 0)
            value = words[i];
    return value;
}

Result<ShaderEntry> wantedEntry(const Settings &settings) {
    std::string_view rest = settings.entry;
    ShaderEntry wanted{std::string(takeThrough(rest, ':')), std::string(rest)};
    if (wanted.name.empty())
        wanted.name = valueOf(settings.compilerFlags, {"-e", "-E", "-entry"});
    if (wanted.stage.empty()) {
        const std::string flag = valueOf(settings.compilerFlags, {"-S", "-T", "-stage"});
        wanted.stage = flag.starts_with("lib") ? "" : flag.substr(0, flag.find('_'));
    }
    if (!std::ranges::all_of(wanted.name, isInWord))
        return Failure{"the entry point '" + wanted.name + "' is not the name of a function",
                       Failure::Kind::Usage};
    const ShaderStage *stage = findShaderStage(wanted.stage);
    if (stage) {
        wanted.stage = stage->name;
    } else if (!wanted.stage.empty()) {
        std::string message = "'" + wanted.stage + "' is not a shader stage. The stages are:";
        for (const ShaderStage &known : stages)
            message.append(" ").append(known.name);
        return Failure{message, Failure::Kind::Usage};
    }
    return wanted;
}

} // namespace

const ShaderStage *findShaderStage(std::string_view name) {
    const auto *const found = std::ranges::find_if(stages, [&](const ShaderStage &stage) {
        return name == stage.name || name == stage.attribute || (name == stage.profile && name != "lib") ||
               (name == "pixel" && stage.name == "frag");
    });
    return found == stages.end() ? nullptr : found;
}

std::string shaderStageOf(std::string name) {
    name = lowerCase(std::move(name));
    const bool isHlsl = name.ends_with(".hlsl");
    if (isHlsl || name.ends_with(".glsl") || name.ends_with(".slang"))
        name.resize(name.rfind('.'));
    const std::size_t separator = name.find_last_of(isHlsl ? "._" : ".");
    const std::string suffix = separator == std::string::npos ? "" : name.substr(separator + 1);
    const ShaderStage *stage = findShaderStage(suffix);
    return stage && (isHlsl || stage->name == suffix) ? std::string(stage->name) : "";
}

bool looksLikeHlsl(std::string_view text) {
    if (text.find("#version") != std::string_view::npos)
        return false;
    const std::vector<std::string_view> tokens = tokensOf(text);
    return std::ranges::adjacent_find(tokens, [](std::string_view a, std::string_view b) {
               return (a == ":" && (b.starts_with("SV_") || b == "register")) ||
                      (a == "[" && (b == "numthreads" || b == "shader"));
           }) != tokens.end();
}

Result<std::vector<ShaderEntry>> entryPointsOf(const Input &input, const Settings &settings) {
    const std::string stageOfFile = shaderStageOf(input.name);
    if (input.format == Input::Format::Glsl) {
        if (stageOfFile.empty() && std::ranges::count(settings.compilerFlags, "-S") == 0)
            return Failure{input.name +
                           ": the name does not give the shader's stage. Name it as in a.frag.glsl, or "
                           "give --cflag=-S --cflag=frag"};
        return std::vector<ShaderEntry>{{"", stageOfFile}};
    }
    const Result<ShaderEntry> wanted = wantedEntry(settings);
    if (!wanted)
        return wanted.failure();
    std::vector<ShaderEntry> entries = Outline(input.bytes).entryPoints();
    std::erase_if(entries, [&](const ShaderEntry &entry) {
        return wanted->name.empty()
                   ? !wanted->stage.empty() && !entry.stage.empty() && entry.stage != wanted->stage
                   : entry.name != wanted->name;
    });
    const bool isSlang = input.format == Input::Format::Slang;
    if (entries.empty())
        entries = {{wanted->name}};
    for (ShaderEntry &entry : entries) {
        if (!wanted->stage.empty() || entry.stage.empty())
            entry.stage = wanted->stage.empty() ? stageOfFile : wanted->stage;
        if (entry.name.empty() && !entry.stage.empty() && !isSlang)
            entry.name = "main";
        if (entry.stage.empty() && !isSlang)
            return Failure{
                input.name + ": " +
                (entry.name.empty() ? "no entry point was found" : "cannot tell the stage of " + entry.name) +
                ". Give --entry NAME:STAGE, as in --entry " + (entry.name.empty() ? "main" : entry.name) +
                ":frag, or choose Pipeline > Entry point"};
    }
    return entries;
}

} // namespace irscope
