if(NOT GRIDWAVE_CUDA_RUNTIME)
  return()
endif()

# A plugin needs the library's headers, and does not link it.
add_library(thread-per-cell MODULE thread_per_cell.cu)
target_include_directories(thread-per-cell PRIVATE ${PROJECT_SOURCE_DIR}/engine/include)
set_target_properties(thread-per-cell PROPERTIES
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
