#include "workspace/projects/module_search.h"

#include "base/function_names.h"
#include "base/suggestion.h"
#include "base/text.h"
#include "client/background.h"
#include "io/paths.h"
#include "io/shell.h"
#include "workspace/projects/command_input.h"

#include <QDirIterator>

#include <deque>

namespace irscope {
namespace {

/// What the text of a source file shows of a function. The strongest evidence comes first.
enum class Evidence : std::uint8_t { Defined, Named, None };

Evidence evidenceIn(std::string_view text, const std::string &identifier) {
    const auto isInWord = [&](std::size_t at) {
        return at < text.size() && (isLetter(text[at]) || isDigit(text[at]) || text[at] == '_');
    };
    Evidence evidence = Evidence::None;
    for (std::size_t at = 0; (at = text.find(identifier, at)) != text.npos; ++at) {
        if (isInWord(at - 1) || isInWord(at + identifier.size()))
            continue;
        evidence = Evidence::Named;
        const std::string_view rest = withoutLeading(text.substr(at + identifier.size()), " \t\n");
        const std::size_t end = rest.find_first_of(";{");
        if (text.substr(0, at).ends_with("fn ") ||
            (rest.starts_with('(') && end != rest.npos && rest[end] == '{'))
            return Evidence::Defined;
    }
    return evidence;
}

Evidence evidenceInFile(const QString &path, const std::string &identifier) {
    constexpr qint64 largestFile = qint64{64} << 20;
    QFile file(pathForQt(path));
    if (!QFileInfo(file).isFile() || !file.open(QIODevice::ReadOnly))
        return Evidence::None;
    const QByteArray text = file.read(std::min(file.size(), largestFile));
    return evidenceIn(std::string_view(text.constData(), text.size()), identifier);
}

Evidence evidenceOf(const CompileEntry &entry, const std::string &identifier) {
    if (entry.isLink() || identifier.empty())
        return Evidence::None;
    const QString path = QString::fromStdString(entry.file);
    Evidence evidence = evidenceInFile(path, identifier);
    if (!path.endsWith(".rs") || roleOf(entry) == EntryRole::BuildScript)
        return evidence;
    // A crate's other files are below its root file. A root file that defines the function comes first.
    constexpr int mostFiles = 5000;
    QDirIterator files(QFileInfo(path).path(), {"*.rs"}, QDir::Files, QDirIterator::Subdirectories);
    for (int count = 0; evidence == Evidence::None && files.hasNext() && count < mostFiles; ++count)
        if (evidenceInFile(files.next(), identifier) == Evidence::Defined)
            evidence = Evidence::Named;
    return evidence;
}

struct Candidate {
    bool isUnlikely = false;
    EntryRole role{};
    Evidence evidence{};
    std::size_t entry = 0;
    auto operator<=>(const Candidate &) const = default;
};

QFuture<std::vector<Candidate>> rankEntries(const ModuleSearch &search) {
    return inBackground([project = search.project, identifier = identifierOf(search.function)](
                            QPromise<std::vector<Candidate>> &promise) {
        std::vector<Candidate> candidates;
        for (std::size_t i = 0; i < project->entries.size() && !promise.isCanceled(); ++i) {
            const Evidence evidence = evidenceOf(project->entries[i], identifier);
            candidates.push_back({evidence == Evidence::None, roleOf(project->entries[i]), evidence, i});
        }
        std::ranges::sort(candidates);
        promise.addResult(std::move(candidates));
    });
}

QFuture<Result<PreparedInput>> prepareInBackground(const ModuleSearch &search, const ModulePlace &place) {
    return inBackground([project = search.project, place, options = search.options] {
        return prepareEntry(project, place, options);
    });
}

/// The results of the entries that a search has tried so far.
struct Findings {
    std::vector<ModulePlace> found;
    std::vector<ModulePlace> likelyButUntrusted;
    int untrusted = 0;
    int failed = 0;
    std::string firstFailure;
    std::string closestName; ///< A suggestion.

    void addFailure(const Failure &failure) {
        if (failed++ == 0)
            firstFailure = failure.message;
    }

    void add(const Run &run, std::size_t entry, const std::string &function) {
        if (run.failure())
            addFailure(*run.failure());
        for (const std::string &unit : modulesDefining(run.modules(), function))
            found.push_back({entry, run.modules().all.size() > 1 ? unit : ""});
        for (const record::CompilerModule &module : run.modules().all)
            if (closestName.empty())
                closestName = suggestion(function, module.functions);
    }

    [[nodiscard]] Failure failureOf(const ModuleSearch &search) const {
        std::string message = search.project->database.toStdString() +
                              ": no module defines a function named '" + search.function + "'." + closestName;
        if (closestName.empty() && untrusted == 0 && failed == 0)
            message += " A compiler makes no code for an inline or generic function until it is used.";
        if (untrusted > 0)
            message += "\nModules that need --trust were not searched: " + std::to_string(untrusted) + '.';
        if (failed > 0)
            message +=
                "\nModules that did not compile: " + std::to_string(failed) + ". The first: " + firstFailure;
        return {message};
    }
};

} // namespace

std::vector<std::string> modulesDefining(const record::Modules &modules, const std::string &function) {
    std::vector<std::string> exactly;
    std::vector<std::string> inShort;
    for (const auto &[name, functions] : modules.all) {
        if (std::ranges::count(functions, function) > 0)
            exactly.push_back(name);
        else if (std::ranges::any_of(functions, [&](auto &whole) { return isShortNameOf(function, whole); }))
            inShort.push_back(name);
    }
    return exactly.empty() ? inShort : exactly;
}

std::unique_ptr<Run> listModules(Input input, Settings settings, const Limits &limits) {
    return std::make_unique<Run>(RunRequest{.input = std::move(input),
                                            .settings = std::move(settings),
                                            .exportFormat = ExportFormat::ModuleList},
                                 limits);
}

Task<Result<std::vector<ModulePlace>>> searchModules(ModuleSearch search) {
    search.options.edits.clear();
    const std::vector<Candidate> candidates = co_await Detached(rankEntries(search));
    Findings findings;
    std::deque<std::unique_ptr<Run>> runs; // For the candidates from `done` on; null for one that cannot run.
    for (std::size_t done = 0; done < candidates.size(); ++done) {
        const Candidate &candidate = candidates[done];
        if (candidate.isUnlikely && findings.found.empty())
            findings.found = findings.likelyButUntrusted;
        if (!findings.found.empty() && (!search.findsAll || candidate.isUnlikely))
            break;
        if (search.progress)
            search.progress(QObject::tr("Searching %1 of %2: %3")
                                .arg(done + 1)
                                .arg(candidates.size())
                                .arg(QString::fromStdString(search.project->names[candidate.entry])));
        // The first candidate is usually right, so it runs alone.
        const std::size_t width = std::min<std::size_t>(done + 1, QThread::idealThreadCount());
        while (runs.size() < width && done + runs.size() < candidates.size() &&
               candidates[done + runs.size()].isUnlikely == candidate.isUnlikely) {
            const Candidate &next = candidates[done + runs.size()];
            Result<PreparedInput> prepared = co_await Detached(prepareInBackground(search, {next.entry}));
            runs.emplace_back();
            if (!prepared)
                findings.addFailure(prepared.failure());
            else if (prepared->requests.empty())
                runs.back() = listModules(std::move(prepared->saved.input),
                                          std::move(prepared->saved.settings), search.options.limits);
            else if (next.isUnlikely)
                ++findings.untrusted;
            else
                findings.likelyButUntrusted.push_back({next.entry});
        }
        const std::unique_ptr<Run> run = std::move(runs.front());
        runs.pop_front();
        if (run && run->isRunning())
            co_await SignalAwaiter(run.get(), &Run::finished);
        if (run)
            findings.add(*run, candidate.entry, search.function);
    }
    if (findings.found.empty())
        findings.found = findings.likelyButUntrusted;
    if (findings.found.empty())
        co_return findings.failureOf(search);
    co_return std::move(findings.found);
}

Task<Result<PreparedInput>> prepareProject(std::shared_ptr<const Project> project, RunOptions options,
                                           SearchProgress progress) {
    Result<ModulePlace> place = findModule(*project, options.settings.module);
    if (!place)
        co_return place.failure();
    const bool isChosen = !options.settings.module.empty();
    std::string function = wantedFunction(options);
    const ModuleSearch search{std::move(project), std::move(options), std::move(function), false,
                              std::move(progress)};
    std::string alsoIn;
    if (!isChosen && !search.function.empty()) {
        const Result<std::vector<ModulePlace>> found = co_await searchModules(search);
        if (!found)
            co_return found.failure();
        place = found->front();
        // rustc optimises a function before and during LTO, and only the second phase generates code.
        if (found->size() > 1 && found->back().entry == place->entry)
            alsoIn = shellJoin({nameOf(*search.project, found->back())});
    }
    Result<PreparedInput> prepared = co_await Detached(prepareInBackground(search, *place));
    if (prepared && !alsoIn.empty())
        prepared->warnings.push_back("this is " + place->unit + ". '" + search.function +
                                     "' has more steps in --module " + alsoIn);
    co_return prepared;
}

} // namespace irscope
