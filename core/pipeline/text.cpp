#include "pipeline/text.h"

#include <array>
#include <cctype>

namespace irscope {
namespace {

class Parser {
public:
    explicit Parser(std::string_view text) : text_(text) {}

    Result<std::vector<PipelineElement>> all() {
        std::vector<PipelineElement> elements;
        skipSpace();
        if (at_ < text_.size() && list(elements, 0) && at_ < text_.size())
            fail(peek() == ')' ? "this ')' closes nothing" : "expected ',' between passes");
        if (!error_.empty())
            return Failure{error_};
        return elements;
    }

private:
    [[nodiscard]] char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }

    void skipSpace() {
        while (std::isspace(static_cast<unsigned char>(peek())))
            ++at_;
    }

    bool accept(char c) {
        skipSpace();
        const bool there = peek() == c;
        at_ += there;
        skipSpace();
        return there;
    }

    bool fail(const std::string &cause) {
        error_ = "pipeline, column " + std::to_string(at_ + 1) + ": " + cause;
        return false;
    }

    bool list(std::vector<PipelineElement> &elements, int depth) {
        if (depth > maximumNesting)
            return fail("nested more than " + std::to_string(maximumNesting) + " deep");
        do {
            if (!element(elements.emplace_back(), depth))
                return false;
        } while (accept(','));
        return true;
    }

    bool element(PipelineElement &element, int depth) {
        element.column = at_ + 1;
        const std::size_t end = std::min(text_.find_first_of("<>(), \t\r\n", at_), text_.size());
        element.name = text_.substr(at_, end - at_);
        if (element.name.empty())
            return fail("expected the name of a pass");
        at_ = end;
        if (peek() == '<' && !parameters(element))
            return false;
        if (peek() == '<') { // In print<da><normalized-results>, the first brackets are part of the name.
            element.name = text_.substr(element.column - 1, at_ - (element.column - 1));
            if (!parameters(element))
                return false;
        }
        element.hasList = accept('(');
        if (!element.hasList)
            return true;
        if (!list(element.list, depth + 1))
            return false;
        return accept(')') || fail("expected ')' to close the list of '" + element.name + "'");
    }

    bool parameters(PipelineElement &element) {
        const std::size_t begin = ++at_;
        for (int open = 1; open > 0; ++at_) {
            if (peek() == ',')
                return fail("the parameters of '" + element.name +
                            "' are separated by ';', and end with '>'");
            if (at_ == text_.size() || peek() == '(' || peek() == ')')
                return fail("expected '>' to close the parameters of '" + element.name + "'");
            open += (peek() == '<') - (peek() == '>');
        }
        element.parameters = text_.substr(begin, at_ - 1 - begin);
        return true;
    }

    std::string_view text_;
    std::size_t at_ = 0;
    std::string error_;
};

} // namespace

Result<std::vector<PipelineElement>> parsePipeline(std::string_view text) {
    return Parser(text).all();
}

std::string printPipeline(const std::string &name, const std::string &parameters) {
    // Unless told otherwise, LLVM's parser gives the instcombine of LLVM's own tests, which aborts on much
    // ordinary code because one round does not reach a fixpoint.
    if (name == "instcombine" && parameters.find("verify-fixpoint") == std::string::npos)
        return name + "<no-verify-fixpoint" + (parameters.empty() ? "" : ";") + parameters + '>';
    return parameters.empty() ? name : name + '<' + parameters + '>';
}

std::string printPipeline(const std::vector<PipelineElement> &elements) {
    std::string text;
    for (const PipelineElement &element : elements) {
        text += (text.empty() ? "" : ",") + printPipeline(element.name, element.parameters);
        if (element.hasList)
            text += '(' + printPipeline(element.list) + ')';
    }
    return text;
}

std::string printPipeline(const std::vector<PassNode> &passes) {
    std::string text;
    for (const PassNode &node : passes) {
        if (!node.enabled)
            continue;
        text += (text.empty() ? "" : ",") + printPipeline(node.name, node.parameters);
        // An adaptor with nothing left in it still prepares loops and drops analyses.
        if (node.isContainer() && takesList(node)) {
            const std::string inner = printPipeline(node.children);
            text += '(' + (inner.empty() ? noOp(node.inner) : inner) + ')';
        }
    }
    return text;
}

std::string stepName(const std::string &name, const std::string &parameters) {
    const bool isFamily = name == "require" || name == "invalidate" || name == "print" || name == "verify";
    return isFamily ? printPipeline(name, parameters) : name;
}

std::string noOp(Level level) {
    return std::string("no-op-") + nameOf(level);
}

const char *nameOf(Level level) {
    return std::array{"module", "cgscc", "function", "loop"}.at(number(level));
}

bool takesList(const PassNode &container) {
    return !container.name.starts_with("extra-");
}

std::string optimisationLevel(const std::string &text) {
    for (const std::string preset : {"default<O", "lto<O", "lto-pre-link<O"})
        if (const std::size_t at = text.find(preset); at != std::string::npos) {
            const std::string level = text.substr(at + preset.size(), 1);
            if (level.find_first_of("0123sz") == 0)
                return 'O' + level;
        }
    return "O2";
}

} // namespace irscope
