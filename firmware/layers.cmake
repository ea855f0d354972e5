# The import rules between the groups of components. A component sees only the headers of those that it lists in
# REQUIRES or PRIV_REQUIRES, so checking those lists holds the rules.

# Fails if a component under components/FOLDER requires one whose folder does not match ALLOWED.
function(allow_imports folder allowed)
    set(root "${CMAKE_SOURCE_DIR}/components")
    idf_build_get_property(components BUILD_COMPONENTS)
    foreach(component IN LISTS components)
        idf_component_get_property(dir ${component} COMPONENT_DIR)
        file(RELATIVE_PATH dir "${root}" "${dir}")
        if(NOT dir MATCHES "^${folder}(/|$)")
            continue()
        endif()
        idf_component_get_property(public ${component} REQUIRES)
        idf_component_get_property(private ${component} PRIV_REQUIRES)
        foreach(required IN LISTS public private)
            idf_component_get_property(required_dir ${required} COMPONENT_DIR)
            file(RELATIVE_PATH required_dir "${root}" "${required_dir}")
            if(NOT required_dir MATCHES "${allowed}")
                message(FATAL_ERROR "${dir} must not require ${required}. See firmware/layers.cmake.")
            endif()
        endforeach()
    endforeach()
endfunction()

# Lua's own component, wherever the component manager has put it.
set(lua_library "[/_]lua$")
allow_imports(core "^core/")
allow_imports(agent "^(core|agent)/|${lua_library}")
allow_imports(board/chips "^(core/base|board/board)$")
allow_imports("agent/(shell|lua_script)" "^core/|^agent/(runtime|shell)$|${lua_library}")
allow_imports(agent/runtime "^core/")
