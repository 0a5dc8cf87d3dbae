#include "base/confinement.h"

#include <array>
#include <cerrno>
#include <fcntl.h>
#include <filesystem>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace irscope {
namespace {

namespace fs = std::filesystem;

Descriptor newRuleset(std::uint64_t access) {
    const landlock_ruleset_attr handled{.handled_access_fs = access};
    return Descriptor(static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0)));
}

void addRule(const Descriptor &rules, std::uint64_t access, const std::string &path) {
    const Descriptor file(open(path.c_str(), O_PATH | O_CLOEXEC));
    const landlock_path_beneath_attr rule{access, file.number()};
    if (rules && file)
        syscall(SYS_landlock_add_rule, rules.number(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
}

bool refuseSystemCall(unsigned call) {
    std::array<sock_filter, 4> code{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                     BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
                                     BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
                                     BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
    const sock_fprog program{code.size(), code.data()};
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

} // namespace

Confinement::Confinement(const std::vector<std::string> &readable)
    : rules_(newRuleset(LANDLOCK_ACCESS_FS_READ_FILE)) {
    std::error_code error;
    for (const fs::path prefix : {"/", "/usr", "/usr/local", LLVM_TOOLS_DIR "/.."})
        for (const char *folder : {"bin", "lib", "lib32", "lib64", "libexec", "include"})
            allow(prefix / folder);
    // A cross compiler's headers are in a folder that is named after its triple.
    for (const char *prefix : {"/usr", LLVM_TOOLS_DIR "/.."})
        for (const fs::directory_entry &entry : fs::directory_iterator(prefix, error))
            if (entry.path().filename().string().find('-') != std::string::npos)
                for (const char *folder : {"include", "sysroot"})
                    allow(entry.path() / folder);
    // Not all of /proc, which has the environment of every process.
    for (const char *file : {"/etc/ld.so.cache", "/dev/null", "/proc/cpuinfo", "/proc/self/exe"})
        allow(file);
    for (const char *folder : {"../share/irscope/include", "../lib/irscope"})
        allow(fs::read_symlink("/proc/self/exe", error).parent_path() / folder);
    // rustup keeps its compilers in the home folder.
    for (const auto &[variable, usual, folder] :
         {std::array{"RUSTUP_HOME", "/.rustup", "/"}, {"CARGO_HOME", "/.cargo", "/bin"}})
        if (const char *given = getenv(variable), *home = getenv("HOME"); given || home)
            allow((given ? given : std::string(home) + usual) + folder);
    for (const std::string &path : readable)
        allow(path);
}

void Confinement::allow(const std::string &path) const {
    addRule(rules_, LANDLOCK_ACCESS_FS_READ_FILE, path);
}

bool Confinement::enter() const {
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return false;
    if (rules_ && syscall(SYS_landlock_restrict_self, rules_.number(), 0) == 0)
        return true;
    // The C library opens every file with openat.
    return refuseSystemCall(SYS_openat) && refuseSystemCall(SYS_execve);
}

void restrictWriting(const std::vector<std::string> &folders) {
    constexpr std::uint64_t writing = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
                                      LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_DIR |
                                      LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SYM |
                                      LANDLOCK_ACCESS_FS_REFER;
    const Descriptor rules = newRuleset(writing);
    for (const std::string &folder : folders)
        addRule(rules, writing, folder);
    if (rules && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0)
        syscall(SYS_landlock_restrict_self, rules.number(), 0);
}

} // namespace irscope
