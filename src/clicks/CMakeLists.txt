add_layer(clicks USES core LIBRARIES re2 yaml)

find_file(UAP_REGEXES regexes.yaml PATHS /usr/share/uap-core /usr/local/share/uap-core DOC "uap-core's regexes.yaml")
if(NOT UAP_REGEXES)
    message(FATAL_ERROR "uap-core's regexes.yaml is missing. Install uap-core, or set -DUAP_REGEXES=PATH.")
endif()
embed_files(shortlink_clicks uap_files regexes.yaml=${UAP_REGEXES})
