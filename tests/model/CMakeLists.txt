irscope_test(wire.cpp USES irscope_model)
irscope_test(fuzz.cpp USES irscope_render irscope_pipeline)

add_executable(mock-worker mock_worker.cpp)
set_target_properties(mock-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
irscope_test(damaged_worker.cpp USES irscope_document)
add_dependencies(model_damaged_worker mock-worker)
