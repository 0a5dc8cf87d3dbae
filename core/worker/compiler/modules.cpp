#include "worker/compiler/modules.h"

#include "base/function_names.h"

#include <llvm/ADT/StringExtras.h>

namespace irscope {
namespace {

using llvm::StringRef;

constexpr const char *ltoSuffix = " (LTO)";
constexpr const char *preLinkSuffix = " (pre-link)";

std::string fileNameOf(const SeenModule &module) {
    return std::filesystem::path(module.identifier).filename();
}

} // namespace

bool JobModule::isPreLink() const {
    return name.ends_with(preLinkSuffix);
}

std::vector<JobModule> nameModules(const Plan &plan, std::size_t job, std::vector<SeenModule> seen) {
    const Job &owner = plan.jobs[job];
    if (owner.kind == Job::Kind::Cc1 || owner.kind == Job::Kind::Opt)
        return {{job, {.functions = seen.empty() ? Words() : std::move(seen.front().functions)}, owner.name}};
    // lld's modules follow its command line. rustc's are numbered.
    const auto position = [&](const SeenModule &module) {
        const StringRef file = StringRef(module.identifier).split('(').first;
        return std::pair(module.isLto, llvm::find(owner.words, file) - owner.words.begin());
    };
    std::ranges::sort(seen, [&](const SeenModule &a, const SeenModule &b) {
        return position(a) != position(b) ? position(a) < position(b)
                                          : StringRef(a.identifier).compare_numeric(b.identifier) < 0;
    });
    const bool hasLto = llvm::any_of(seen, [](const SeenModule &module) { return module.isLto; });
    std::map<std::pair<std::string, bool>, int> uses;
    for (const SeenModule &module : seen)
        ++uses[{fileNameOf(module), module.isLto}];
    std::vector<JobModule> modules;
    for (SeenModule &module : seen) {
        std::string name =
            uses[{fileNameOf(module), module.isLto}] == 1 ? fileNameOf(module) : module.identifier;
        // An object that the command itself has compiled is in a scratch folder, whose name differs in each
        // run.
        if (const std::string scratch = owner.output.parent_path() / ""; name.starts_with(scratch))
            name.erase(0, scratch.size());
        module.identifier = name;
        name += module.isLto ? ltoSuffix : hasLto ? preLinkSuffix : "";
        modules.push_back({job, std::move(module), std::move(name)});
    }
    return modules;
}

bool isLtoName(const std::string &name) {
    return name.ends_with(ltoSuffix);
}

std::optional<JobModule> moduleNamed(const Plan &plan, const std::string &name) {
    StringRef identifier = name;
    const bool isLto = identifier.consume_back(ltoSuffix);
    identifier.consume_back(preLinkSuffix);
    std::optional<JobModule> first;
    for (const auto &[index, job] : llvm::enumerate(plan.jobs)) {
        if (job.kind == Job::Kind::Rustc || (job.kind == Job::Kind::Lld && isLto))
            return JobModule{index, {identifier.str(), isLto}, name};
        if ((job.kind == Job::Kind::Cc1 || job.kind == Job::Kind::Opt) && !isLto &&
            (!first || job.name == name))
            first = JobModule{index, {}, job.name};
    }
    return first;
}

Result<JobModule> chooseModule(const std::vector<JobModule> &modules, const RunRequest &request) {
    const std::string &wanted = request.settings.module;
    const auto find = [&](const std::function<bool(const JobModule &)> &matches) {
        return llvm::find_if(modules, matches);
    };
    const auto defines = [&](bool (*matches)(StringRef, StringRef)) {
        return find([&](const JobModule &module) {
            return llvm::any_of(module.seen.functions, [&](StringRef function) {
                return matches(function, request.wantedFunction);
            });
        });
    };
    if (wanted.empty()) {
        auto found = defines([](StringRef a, StringRef b) { return a == b; });
        if (found == modules.end() && !request.wantedFunction.empty())
            found = defines([](StringRef name, StringRef typed) { return isShortNameOf(typed, name); });
        return found == modules.end() ? modules.front() : *found;
    }
    std::size_t number = 0;
    const bool isNumber = llvm::to_integer(wanted, number, 10);
    if (isNumber && number >= 1 && number <= modules.size())
        return modules[number - 1];
    auto found = find([&](const JobModule &module) { return module.name == wanted; });
    if (found == modules.end() && !isNumber)
        found = find([&](const JobModule &module) { return StringRef(module.name).contains(wanted); });
    if (found != modules.end())
        return *found;
    constexpr std::size_t mostListed = 20;
    std::string message = request.input.name + " has no module '" + wanted + "'. Its modules are:";
    for (std::size_t i = 0; i < std::min(modules.size(), mostListed); ++i)
        message += (llvm::Twine("\n  ") + llvm::Twine(i + 1) + "  " + modules[i].name).str();
    return Failure{modules.size() > mostListed
                       ? message + "\n  and more; `irscope-cli modules` lists them all"
                       : message};
}

} // namespace irscope
