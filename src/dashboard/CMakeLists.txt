add_layer(dashboard USES core)

find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js NO_CMAKE_FIND_ROOT_PATH
          DOC "Chart.js 3, as one script")
if(NOT CHART_JS)
    message(FATAL_ERROR "Chart.js is missing. Install libjs-chart.js, or name its script with -DCHART_JS=PATH.")
endif()
list_files_to_embed(files ${CMAKE_CURRENT_SOURCE_DIR}/files)
embed_files(shortlink_dashboard dashboard_files ${files} vendor/chart.js=${CHART_JS})
