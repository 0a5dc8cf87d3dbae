#include "worker/llvm/edit/parsed_edit.h"

#include "worker/common/text_input.h"
#include "worker/llvm/internals/ir_members.h"
#include "worker/llvm/record/template_builder.h"

#include <llvm/AsmParser/LLParser.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>

#include <set>

namespace irscope {
namespace {

/// The parser can refer to a global of the module only by name, so each unnamed global gets a temporary name:
/// this prefix and its number.
constexpr llvm::StringLiteral tempPrefix = "$irscope.";

std::string parsersName(const GlobalReference &ref) {
    return ref.numbered ? tempPrefix.str() + ref.name : ref.name;
}

/// Returns the module's unnamed globals in the order in which LLVM numbers them.
std::vector<llvm::WeakVH> unnamedGlobalsOf(llvm::Module &module) {
    std::vector<llvm::WeakVH> unnamed;
    for (llvm::GlobalValue &global : llvm::concat<llvm::GlobalValue>(module.globals(), module.aliases(),
                                                                     module.ifuncs(), module.functions()))
        if (!global.hasName())
            unnamed.emplace_back(&global);
    return unnamed;
}

llvm::GlobalValue *at(const std::vector<llvm::WeakVH> &globals, llvm::StringRef number) {
    std::size_t index = 0;
    return number.getAsInteger(10, index) || index >= globals.size()
               ? nullptr
               : llvm::cast_or_null<llvm::GlobalValue>(static_cast<llvm::Value *>(globals[index]));
}

/// Returns the line up to its first metadata or attribute number, which can differ between two printings.
llvm::StringRef stablePrefix(llvm::StringRef line) {
    return line.take_until([](char c) { return c == '!' || c == '#' || c == '\n'; }).trim();
}

/// Returns the value at fault. The verifier locates an error only by quoting instructions and blocks. A use
/// is quoted after its definition, so the last quoted instruction is taken.
const llvm::Value *culpritIn(const llvm::Function &function, llvm::StringRef quotes) {
    llvm::ModuleSlotTracker numbers(function.getParent(), /*ShouldInitializeAllMetadata=*/false);
    numbers.incorporateFunction(function);
    llvm::StringMap<const llvm::Value *> instructions;
    for (const llvm::Instruction &instruction : llvm::instructions(function)) {
        std::string text;
        llvm::raw_string_ostream stream(text);
        instruction.print(stream, numbers);
        instructions.try_emplace(stablePrefix(text), &instruction);
    }
    const llvm::Value *culprit = &function;
    for (const llvm::StringRef line : llvm::split(quotes, '\n')) {
        if (!line.empty() && llvm::isUpper(line.front()))
            break; // The next complaint.
        culprit =
            instructions.contains(stablePrefix(line)) ? instructions.lookup(stablePrefix(line)) : culprit;
    }
    return culprit;
}

} // namespace

InputNames InputNames::of(llvm::Module &module) {
    return {unnamedGlobalsOf(module), TypeNumbers(module).inputTypes()};
}

ParsedEdit::ParsedEdit(std::string text, llvm::Module &module, const InputNames &input)
    : module_(module), input_(input), text_(std::move(text)), lineStarts_{0},
      references_(globalReferencesIn(text_)), origins_(originNotesIn(text_)) {
    for (std::size_t at = 0; (at = text_.find('\n', at)) != std::string::npos;)
        lineStarts_.push_back(++at);
}

llvm::GlobalValue *ParsedEdit::resolve(const GlobalReference &ref) {
    if (!ref.numbered)
        return module_.getNamedValue(ref.name);
    if (const auto origin = origins_.find(ref.name); origin != origins_.end())
        return at(input_.unnamedGlobals, origin->second);
    llvm::GlobalValue *global = at(unnamedGlobalsOf(module_), ref.name);
    if (global && !llvm::is_contained(ambiguous_, ref.name))
        ambiguous_.push_back(ref.name);
    return global;
}

llvm::Function *ParsedEdit::findFunction(const std::string &name) {
    llvm::Function *named = module_.getFunction(name);
    return named ? named : llvm::dyn_cast_or_null<llvm::Function>(resolve({.name = name, .numbered = true}));
}

/// Finds the errors that the parser would miss, or would blame on the wrong thing.
std::optional<Failure> ParsedEdit::checkReferences(const llvm::Function &live) {
    std::set<std::string> groups;
    bool definesLive = false;
    for (const GlobalReference &ref : references_) {
        if (ref.sigil == '#' && ref.role != GlobalReference::Role::Use)
            groups.insert(ref.name);
        definesLive |= ref.role == GlobalReference::Role::Definition && resolve(ref) == &live;
    }
    if (!definesLive) {
        const auto body =
            std::ranges::find(references_, GlobalReference::Role::Definition, &GlobalReference::role);
        return errorAt(body == references_.end() ? 0 : body->offset,
                       "the text must define the function '" + live.getName().str() + "', under that name");
    }
    for (const GlobalReference &ref : references_)
        if (ref.sigil == '#' && !groups.contains(ref.name))
            return errorAt(ref.offset, "use of undefined attribute group '#" + ref.name + "'");
    return std::nullopt;
}

std::optional<Failure> ParsedEdit::runParser() {
    std::string source;
    std::size_t copied = 0;
    for (const GlobalReference &ref : references_)
        if (ref.sigil == '@' && ref.numbered) {
            prefixed_.push_back(ref.offset + 1);
            source.append(text_, copied, prefixed_.back() - copied).append(tempPrefix);
            copied = prefixed_.back();
        }
    source.append(text_, copied);

    llvm::SourceMgr sources;
    sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(source, "edit"), {});
    llvm::SMDiagnostic error;
    llvm::LLParser parser =
        locations_.parser(source, sources, error, &module_, nullptr, module_.getContext(), &slots_);
    std::vector<llvm::StructType *> types = input_.types;
    llvm::copy_if(module_.getIdentifiedStructTypes(), std::back_inserter(types),
                  [](const llvm::StructType *type) { return type->hasName(); });
    internals::addKnownTypes(parser, types);
    // The parser resets the attributes of every intrinsic in the module, also those that passes have
    // inferred.
    std::vector<std::pair<llvm::WeakVH, llvm::AttributeList>> attributes;
    for (llvm::Function &function : module_)
        attributes.emplace_back(&function, function.getAttributes());
    if (!parser.Run(/*UpgradeDebugInfo=*/false)) {
        locations_.parsed(source, module_);
        for (const auto &[function, list] : attributes)
            if (function)
                llvm::cast<llvm::Function>(function)->setAttributes(list);
        return std::nullopt;
    }
    std::string cause = error.getMessage().str();
    if (const std::size_t prefix = cause.find(tempPrefix); prefix != std::string::npos)
        cause.erase(prefix, tempPrefix.size());
    if (cause.find("expected to be numbered") != std::string::npos)
        cause += ". Numbers must rise from the top down; give a new value a name, such as %new";
    return errorAt(offsetOf(std::max(error.getLineNo(), 1) - 1, std::max(error.getColumnNo(), 0)), cause);
}

std::optional<Failure> ParsedEdit::parse(llvm::Function &live) {
    if (std::optional<Failure> failure = checkReferences(live))
        return failure;

    struct Known {
        const GlobalReference *ref = nullptr; ///< Its declaration or definition, if any.
        llvm::GlobalValue *global = nullptr;
        std::string ownName;
    };
    std::map<std::string, Known> known;
    for (const GlobalReference &ref : references_) {
        if (ref.sigil != '@')
            continue;
        const auto [entry, isNew] = known.try_emplace(parsersName(ref));
        if (isNew || ref.role != GlobalReference::Role::Use)
            entry->second = {&ref, isNew ? resolve(ref) : entry->second.global};
    }
    // A global that the text declares again gives up its name for now, since the parser allows no second one.
    for (auto &[name, entry] : known)
        if (entry.global) {
            entry.ownName = entry.global->getName();
            entry.global->setName(entry.ref->role == GlobalReference::Role::Use ? name : "");
        }
    if (std::optional<Failure> failure = runParser())
        return failure;

    for (const auto &[name, entry] : known) {
        llvm::GlobalValue *parsed = module_.getNamedValue(name);
        if (!parsed)
            continue; // An old intrinsic, which the parser has replaced.
        if (!entry.global) {
            if (entry.ref->numbered)
                parsed->setName("");
            additions_.push_back(parsed);
            continue;
        }
        if (parsed != entry.global) {
            const bool isLive = entry.global == &live;
            if (!isLive && !parsed->isDeclaration())
                return errorAt(entry.ref->offset, "the module has '@" + entry.ref->name +
                                                      "' already, and an edit changes just one function");
            if (parsed->getType() != entry.global->getType() ||
                parsed->getValueType() != entry.global->getValueType())
                return errorAt(entry.ref->offset,
                               isLive ? "the types of the parameters and of the result cannot change"
                                      : "the module has '@" + entry.ref->name + "' with another type");
            parsed->replaceAllUsesWith(entry.global);
            parsed->setName("");
            if (isLive)
                function_ = llvm::cast<llvm::Function>(parsed);
            else
                parsed->eraseFromParent();
        }
        entry.global->setName(entry.ownName);
    }
    return std::nullopt;
}

std::optional<Failure> ParsedEdit::verify() const {
    std::vector<const llvm::Function *> functions = {function_};
    for (const llvm::GlobalValue *global : additions_)
        if (llvm::isa<llvm::Function>(global) && !global->isDeclaration())
            functions.push_back(llvm::cast<llvm::Function>(global));
    for (const llvm::Function *function : functions) {
        std::string complaints;
        llvm::raw_string_ostream stream(complaints);
        if (llvm::verifyFunction(*function, &stream)) {
            const auto [cause, quotes] = llvm::StringRef(complaints).split('\n');
            return errorAt(*culpritIn(*function, quotes), cause.str());
        }
    }
    return std::nullopt;
}

std::vector<llvm::MDNode *> ParsedEdit::nodes() const {
    const auto nodes = llvm::make_second_range(slots_.MetadataNodes);
    return {nodes.begin(), nodes.end()};
}

std::optional<unsigned> ParsedEdit::numberOf(const llvm::Value &value) const {
    llvm::StringRef rest = llvm::StringRef(text_).substr(offsetOf(value)).ltrim();
    unsigned number = 0;
    if (rest.consume_front("%") != llvm::isa<llvm::Instruction>(value) || rest.consumeInteger(10, number))
        return std::nullopt;
    return number;
}

/// Converts a zero-based line and column in the parser's input to an offset in `text_`.
std::size_t ParsedEdit::offsetOf(unsigned line, unsigned column) const {
    const std::size_t start = lineStarts_[std::min<std::size_t>(line, lineStarts_.size() - 1)];
    std::size_t offset = start + column;
    for (auto at = std::ranges::lower_bound(prefixed_, start); at != prefixed_.end() && *at < offset; ++at)
        offset -= std::min(tempPrefix.size(), offset - *at);
    return std::min(offset, text_.size());
}

std::size_t ParsedEdit::offsetOf(const llvm::Value &value) const {
    const auto place = locations_.placeOf(value);
    return place ? offsetOf(place->line, place->column) : 0;
}

Failure ParsedEdit::errorAt(const llvm::Value &value, const std::string &cause) const {
    return errorAt(offsetOf(value), cause);
}

Failure ParsedEdit::errorAt(std::size_t offset, const std::string &cause) const {
    const auto line = std::prev(std::ranges::upper_bound(lineStarts_, offset));
    return {irscope::errorAt("edit", static_cast<int>(line - lineStarts_.begin()) + 1,
                             static_cast<int>(offset - *line) + 1, cause,
                             text_.substr(*line, text_.find('\n', *line) - *line))};
}

} // namespace irscope
