/// The list of the panes and tools that are added to the window. For the tabs, see model/view_kind.h.
#pragma once

/// Each line names a function `void (Workbench &)`, which is defined in that feature's folder. The order is
/// that of the features' items in the menus.
#define IRSCOPE_FEATURES(FEATURE)                                                                            \
    FEATURE(addHelp)                                                                                         \
    FEATURE(addCommandBar)                                                                                   \
    FEATURE(addHtmlExport)                                                                                   \
    FEATURE(addModules)                                                                                      \
    FEATURE(addAnalysis)                                                                                     \
    FEATURE(addHistory)                                                                                      \
    FEATURE(addComparing)                                                                                    \
    FEATURE(addBothRuns)                                                                                     \
    FEATURE(addRecorderBuild)                                                                                \
    FEATURE(addBisecting)                                                                                    \
    FEATURE(addEditing)                                                                                      \
    FEATURE(addIsolation)                                                                                    \
    FEATURE(addSource)                                                                                       \
    FEATURE(addPassTable)                                                                                    \
    FEATURE(addRemarks)                                                                                      \
    FEATURE(addCosts)                                                                                        \
    FEATURE(addRegisterPressure)                                                                             \
    FEATURE(addDialects)                                                                                     \
    FEATURE(addAblation)                                                                                     \
    FEATURE(addPlugins)                                                                                      \
    FEATURE(addStages)                                                                                       \
    FEATURE(addCodeGeneration)                                                                               \
    FEATURE(addLessons)
