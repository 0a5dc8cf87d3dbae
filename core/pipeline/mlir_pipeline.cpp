#include "pipeline/mlir_pipeline.h"

#include "pipeline/text.h"

#include <algorithm>

namespace irscope {
namespace {

using Nodes = std::vector<PassNode>;

constexpr std::string_view space = " \t\r\n";

class Parser {
public:
    explicit Parser(std::string_view text) : text_(text) {}

    Result<Nodes> all() {
        Nodes nodes;
        if (list(nodes, 0) && peek() != '\0')
            fail(peek() == ')' ? "this ')' closes nothing" : "expected ',' between passes");
        if (!error_.empty())
            return Failure{error_};
        return nodes;
    }

private:
    /// Skips white space, and returns the character after it.
    char peek() {
        at_ = std::min(text_.find_first_not_of(space, at_), text_.size());
        return at_ < text_.size() ? text_[at_] : '\0';
    }

    bool accept(char c) {
        const bool isThere = peek() == c;
        at_ += isThere;
        return isThere;
    }

    bool fail(const std::string &cause) {
        error_ = "pipeline, column " + std::to_string(at_ + 1) + ": " + cause;
        return false;
    }

    bool list(Nodes &nodes, int depth) {
        if (depth > maximumNesting)
            return fail("nested more than " + std::to_string(maximumNesting) + " deep");
        if (peek() == ')' || peek() == '\0')
            return true;
        do {
            if (!element(nodes.emplace_back(), depth))
                return false;
        } while (accept(','));
        return true;
    }

    bool element(PassNode &node, int depth) {
        peek();
        const std::size_t end = std::min(text_.find_first_of("{}(), \t\r\n", at_), text_.size());
        node = {
            .id = NodeId{++lastId_}, .name = std::string(text_.substr(at_, end - at_)), .stage = Stage::Mlir};
        if (node.name.empty())
            return fail("expected the name of a pass");
        at_ = end;
        if (!accept('(')) {
            node.sourceIndex = ++leaves_;
            return !accept('{') || options(node);
        }
        node.splitGroup = node.id;
        return list(node.children, depth + 1) &&
               (accept(')') || fail("expected ')' to close the list of '" + node.name + "'"));
    }

    /// As in MLIR, options end with the brace that matches theirs, whatever is quoted.
    bool options(PassNode &node) {
        peek();
        const std::size_t begin = at_;
        for (int open = 1; open > 0; ++at_) {
            if (at_ == text_.size())
                return fail("expected '}' to close the options of '" + node.name + "'");
            open += (text_[at_] == '{') - (text_[at_] == '}');
        }
        node.parameters = text_.substr(begin, at_ - 1 - begin);
        node.parameters.erase(node.parameters.find_last_not_of(space) + 1);
        return true;
    }

    std::string_view text_;
    std::size_t at_ = 0;
    std::uint32_t lastId_ = 0;
    std::uint32_t leaves_ = 0;
    std::string error_;
};

/// Leaves out the containers that have nothing to run, which mlir-opt refuses.
std::string printList(std::span<const PassNode> nodes) {
    std::string text;
    for (const PassNode &node : nodes)
        if (const std::string inner = printList(node.children);
            node.enabled && (!node.isContainer() || !inner.empty()))
            text += (text.empty() ? "" : ",") +
                    (node.isContainer() ? node.name + '(' + inner + ')' : printMlirPass(node));
    return text;
}

} // namespace

Result<Nodes> parseMlirPipeline(std::string_view text) {
    return Parser(text).all();
}

std::string printMlirPass(const PassNode &node) {
    return node.parameters.empty() ? node.name : node.name + '{' + node.parameters + '}';
}

std::string printMlirPipeline(std::span<const PassNode> nodes, const std::string &root) {
    return root + '(' + printList(nodes) + ')';
}

std::string printMlirPassAlone(std::span<const PassNode *const> path, const std::string &root) {
    std::string text = root + '(';
    for (const PassNode *container : path.first(path.size() - 1))
        text.append(container->name).push_back('(');
    return text + printMlirPass(*path.back()) + std::string(path.size(), ')');
}

} // namespace irscope
