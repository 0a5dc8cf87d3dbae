#include "worker/compiler/launch.h"

#include "base/confinement.h"
#include "protocol/resume_request.h"
#include "toolchain/recorders.h"
#include "worker/common/tool.h"

#include <llvm/Support/Path.h>

#include <fcntl.h>

namespace irscope {

namespace fs = std::filesystem;

void protectOutputs(const RunRequest &request) {
    // The user's own plugins and LLVM options are meant to write their files. An untrusted document may have
    // options too, and they must not lift the rule.
    const Settings &settings = request.settings;
    if (settings.command.empty() || !settings.plugins.empty() ||
        (!settings.llvmOptions.empty() && !request.input.confined))
        return;
    llvm::SmallString<128> cache; // Checkpoints and clang's modules go there.
    llvm::sys::path::cache_directory(cache);
    restrictWriting({request.scratchFolder, "/dev", (cache + "/irscope").str(), (cache + "/clang").str()});
}

HandoverFolder handoverFolderOf(const RunRequest &request) {
    return HandoverFolder(fs::path(request.scratchFolder) / "handover");
}

Result<int> launch(Job job, const Plan &plan, const RunRequest &request, const Handover *handover,
                   const fs::path &log) {
    const Settings &settings = request.settings;
    ProcessCall call{std::move(job.words), settings.directory, settings.environment, plan.standardInput};
    call.environment.push_back("TMPDIR=" + request.scratchFolder);
    const Descriptor logFile(
        log.empty() ? -1 : open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
    if (logFile)
        call.errors = logFile.number();

    const fs::path libraries = installationPrefix() / "lib/irscope/attach";
    // LD_PRELOAD cannot name a path with a space or a colon, so the shim is named by its descriptor.
    const Descriptor shim(handover ? open((libraries / "libirscope-shim.so").c_str(), O_RDONLY) : -1);
    if (handover) {
        const HandoverFolder folder = handoverFolderOf(request);
        if (!shim)
            return Failure{"cannot open libirscope-shim.so in " + libraries.string() +
                           ". Install irscope again"};
        if (!folder.start(*handover))
            return cannotWrite(folder.path() / "handover");
        const std::string shimPath = "/proc/self/fd/" + std::to_string(shim.number());
        const char *preloaded = getenv("LD_PRELOAD");
        // lld runs its passes from inside libLLVM, where a preloaded function is not called.
        if (job.kind == Job::Kind::Lld)
            call.command.push_back("--load-pass-plugin=" + shimPath);
        else
            call.environment.push_back("LD_PRELOAD=" + shimPath +
                                       (preloaded ? std::string(":") + preloaded : ""));
        call.environment.push_back(std::string(HandoverFolder::variable) + '=' + folder.path().string());
        call.environment.push_back("IRSCOPE_RECORDERS=" + libraries.string());
        call.environment.push_back("IRSCOPE_OWN_RECORDERS=" +
                                   ownRecordersFolder(installationPrefix()).string());
        // The shim adds this flag for a program into which LLVM is linked statically. rustc has none.
        if (job.kind != Job::Kind::Lld)
            call.environment.push_back("IRSCOPE_PLUGIN_FLAG=" +
                                       (job.kind == Job::Kind::Cc1   ? "-fpass-plugin=" + shimPath
                                        : job.kind == Job::Kind::Opt ? "-load-pass-plugin=" + shimPath
                                                                     : ""));
    }
    call.inChild = [&] {
        if (handover)
            for (const int kept : {handover->position.records, checkpointSocketNumber})
                fcntl(kept, F_SETFD, 0);
        protectOutputs(request);
    };
    return runProcess(call);
}

} // namespace irscope
