cmake_minimum_required(VERSION 3.16)

set(BOARD stopwatch CACHE STRING "Which of components/board/board_* to build for")
if(NOT IS_DIRECTORY "${CMAKE_CURRENT_LIST_DIR}/components/board/board_${BOARD}")
    message(FATAL_ERROR "There is no board '${BOARD}'. Choose one of components/board/board_*, such as -DBOARD=stopwatch.")
endif()

set(SDKCONFIG_DEFAULTS sdkconfig.defaults)
if(BOARD STREQUAL "linux")
    set(IDF_TARGET linux CACHE STRING "")
else()
    set(IDF_TARGET esp32s3 CACHE STRING "")
    if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/sdkconfig.defaults.${BOARD}")
        list(APPEND SDKCONFIG_DEFAULTS sdkconfig.defaults.${BOARD})
    endif()
endif()

# Each build folder has its own configuration, so that boards can be built side by side.
set(SDKCONFIG "${CMAKE_BINARY_DIR}/sdkconfig")

# The radio changes the defaults of other components, so turning it on or off starts the configuration afresh.
option(RADIO "Build with Wi-Fi" ON)
if(RADIO)
    list(APPEND SDKCONFIG_DEFAULTS sdkconfig.defaults.radio)
    set(radio_component port_wifi)
endif()
if(EXISTS "${SDKCONFIG}")
    file(STRINGS "${SDKCONFIG}" radio_was_on REGEX "^CONFIG_AGENT_DIAL_RADIO=y")
    if((RADIO AND NOT radio_was_on) OR (radio_was_on AND NOT RADIO))
        file(RENAME "${SDKCONFIG}" "${SDKCONFIG}.before")
    endif()
endif()

# The firmware and the hub are released together, under one version.
set(version_file "${CMAKE_CURRENT_LIST_DIR}/../hostgo/internal/sys/version/version.go")
file(STRINGS "${version_file}" release REGEX "^var Release = ")
string(REGEX REPLACE ".*\"(.*)\"" "\\1" PROJECT_VER "${release}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${version_file}")

# Components name folders and not files, so a new source has to make CMake look again.
# Every component inherits the variable, so it must not have a name that they use, such as `sources`.
file(GLOB agent_dial_sources CONFIGURE_DEPENDS components/*/*/*.c components/*/*/*/*.c)

list(APPEND EXTRA_COMPONENT_DIRS components/core components/agent components/port components/board)
set(COMPONENTS main ${radio_component})
include($ENV{IDF_PATH}/tools/cmake/project.cmake)
idf_build_set_property(BOARD ${BOARD})
idf_build_set_property(DEPENDENCIES_LOCK "${CMAKE_BINARY_DIR}/dependencies.lock")
project(agent-dial)

include(layers.cmake)
