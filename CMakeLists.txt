cmake_minimum_required(VERSION 3.25)
project(cipherbench LANGUAGES CXX)

set(CIPHERBENCH_KERNEL_FOLDERS "" CACHE STRING "Folders of variants, besides kernels/")
option(CIPHERBENCH_CUDA "Build the GPU variants, if there is an nvcc" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

if(CIPHERBENCH_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
endif()

add_executable(cipherbench-harness)
target_include_directories(cipherbench-harness PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_options(cipherbench-harness PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra>)
target_link_libraries(cipherbench-harness PRIVATE
  OpenSSL::Crypto OpenMP::OpenMP_CXX Threads::Threads nlohmann_json::nlohmann_json)

function(add_sources folder extension)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.${extension}")
  target_sources(cipherbench-harness PRIVATE ${sources})
endfunction()

set(folders "${PROJECT_SOURCE_DIR}/kernels" "${PROJECT_SOURCE_DIR}/kernels/variants/*" ${CIPHERBENCH_KERNEL_FOLDERS})
foreach(folder IN LISTS folders ITEMS "${PROJECT_SOURCE_DIR}/harness/native/[rtf]*")
  add_sources("${folder}" cpp)
endforeach()

if(CIPHERBENCH_CUDA AND CMAKE_CUDA_COMPILER)
  if(NOT CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES 75)
  endif()
  enable_language(CUDA)
  # The compiler's own runtime. The search below would prefer that of the environment's toolkit.
  find_library(CUDA_cudart_static_LIBRARY cudart_static
    PATHS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES} NO_DEFAULT_PATH)
  find_package(CUDAToolkit REQUIRED)
  foreach(folder IN LISTS folders ITEMS "${PROJECT_SOURCE_DIR}/harness/native/cuda")
    add_sources("${folder}" cu)
  endforeach()
  add_sources("${PROJECT_SOURCE_DIR}/harness/native/cuda" cpp)
  add_executable(cipherbench-gpu-load loadgen/native/gpu_load.cu)
  target_include_directories(cipherbench-gpu-load PRIVATE "${PROJECT_SOURCE_DIR}")
  set_target_properties(cipherbench-harness cipherbench-gpu-load PROPERTIES
    CUDA_STANDARD 20 CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}" CUDA_RUNTIME_LIBRARY Static)
  target_compile_options(cipherbench-harness PRIVATE
    $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr -lineinfo>)
  target_link_libraries(cipherbench-harness PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
else()
  add_sources("${PROJECT_SOURCE_DIR}/harness/native/no_gpu" cpp)
endif()

# The same harness with a study's own kernels, which harness/build/recipes.py compiles and lists.
add_executable(cipherbench-own EXCLUDE_FROM_ALL $<TARGET_OBJECTS:cipherbench-harness>)
set_target_properties(cipherbench-own PROPERTIES LINKER_LANGUAGE CXX)
get_target_property(libraries cipherbench-harness LINK_LIBRARIES)
target_link_libraries(cipherbench-own PRIVATE ${libraries})
target_link_options(cipherbench-own PRIVATE "LINKER:@own/objects.txt")
