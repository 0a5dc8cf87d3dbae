irscope_library(WITHOUT program.cpp)
target_include_directories(irscope_worker_checker PUBLIC ${PROJECT_BINARY_DIR}/include/base ${PROJECT_BINARY_DIR}/include/passes)

# The library that a program from `detect-undefined` loads. It is built apart from the one above, since a plugin has
# no sanitizers. It brings its own C++ library, so that it never calls the program's operator new.
get_target_property(sources irscope_worker_checker SOURCES)
add_library(irscope-checker MODULE program.cpp ${sources})
target_include_directories(irscope-checker PRIVATE $<TARGET_PROPERTY:irscope_worker_checker,INCLUDE_DIRECTORIES>)
target_link_options(irscope-checker PRIVATE -static-libstdc++ LINKER:-Bsymbolic,--exclude-libs,ALL)
set_target_properties(irscope-checker PROPERTIES
  CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/irscope/attach)
install(TARGETS irscope-checker DESTINATION lib/irscope/attach)
