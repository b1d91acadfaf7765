# The harness and every GPU variant, compiled as plain C++ against a stand-in for CUDA. It shows
# whether they compute the right answer on a machine with no GPU; its times mean nothing.
cmake_minimum_required(VERSION 3.25)
project(simulator LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(nlohmann_json 3.10 REQUIRED)

cmake_path(SET tree NORMALIZE "${PROJECT_SOURCE_DIR}/../..")
file(GLOB host CONFIGURE_DEPENDS *.cpp "${tree}/harness/native/[rtf]*/*.cpp"
  "${tree}/harness/native/cuda/*.cpp" "${tree}/kernels/variants/cpu/cpu_openssl.cpp" "${tree}/kernels/variants/cpu/cpu_vaes.cpp")
file(GLOB device CONFIGURE_DEPENDS
  "${tree}/kernels/variants/gpu/*.cu" "${tree}/harness/native/cuda/*.cu" "${tree}/tests/kernels/*.cu")

# A kernel takes the branches written for the GPU, and traps on a misaligned word, as it would there.
set_source_files_properties(${device} PROPERTIES LANGUAGE CXX COMPILE_OPTIONS
  "-include;cuda_runtime.h;-D__CUDA_ARCH__=900;-fsanitize=alignment,shift;-fsanitize-undefined-trap-on-error")

add_executable(simulated-harness ${host} ${device})
target_include_directories(simulated-harness PRIVATE "${PROJECT_SOURCE_DIR}/include" "${tree}")
# The fortified longjmp refuses to change stacks.
target_compile_options(simulated-harness PRIVATE -O1 -fno-strict-aliasing -U_FORTIFY_SOURCE)
target_link_libraries(simulated-harness PRIVATE
  OpenSSL::Crypto OpenMP::OpenMP_CXX nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
